import { Injectable } from '@nestjs/common';
import type { BeforeApplicationShutdown, OnApplicationBootstrap } from '@nestjs/common';
import { messageOf } from '#contracts';
import { Bus } from '#engine/bus';
import { Log, Startup, throttled } from '#engine/service';
import { listenedAgentEvents } from '#hooks';
import { CurrentDefinitions } from '#hooks/orchestrator';
import {
  publishListenedEvents,
  setDenialMark,
  Settings,
  withdrawListenedEvents,
  Workspace,
} from '#workspace';

/** NATS may lose the notice of a change, and another orchestrator's exit takes the file away. */
const RENEW_MS = 2000;

@Injectable()
export class ListenedEventsPublisher implements OnApplicationBootstrap, BeforeApplicationShutdown {
  /** Only the latest read of the definitions may write the file. */
  private reads = 0;
  private stop?: () => void;
  private readonly warn: (message: string) => void;

  constructor(
    private readonly bus: Bus,
    private readonly definitions: CurrentDefinitions,
    private readonly workspace: Workspace,
    private readonly settings: Settings,
    private readonly startup: Startup,
    log: Log,
  ) {
    this.warn = throttled(log);
  }

  onApplicationBootstrap(): void {
    if (!this.workspace.isInitialised) return;
    this.startup.at('ready', (url) => {
      const unsubscribe = this.bus.onSignal('definitions-changed', () => void this.publish(url, true));
      const timer = this.settings.natsUrl && setInterval(() => void this.publish(url, false), RENEW_MS);
      this.stop = () => {
        unsubscribe();
        clearInterval(timer);
        this.reads++;
        withdrawListenedEvents(this.workspace);
      };
      return this.publish(url, true);
    });
  }

  beforeApplicationShutdown(): void {
    this.stop?.();
  }

  /** After a change the file goes at once, so that no call misses a guard that was just added. */
  private async publish(url: string, hasChanged: boolean): Promise<void> {
    const read = ++this.reads;
    try {
      if (hasChanged) withdrawListenedEvents(this.workspace);
      const { index, config } = await this.definitions.read();
      if (read !== this.reads) return;
      publishListenedEvents(this.workspace, url, listenedAgentEvents(index));
      setDenialMark(this.workspace, config.agentHooks?.whenDown === 'deny');
    } catch (error) {
      this.warn(`cannot tell agents' hooks which events are wanted: ${messageOf(error)}`);
    }
  }
}
