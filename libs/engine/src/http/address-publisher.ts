import { hostname } from 'node:os';
import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap, OnApplicationShutdown } from '@nestjs/common';
import { messageOf } from '#contracts';
import { Bus } from '#engine/bus';
import { Log, Startup, throttled } from '#engine/service';
import { EventStore } from '#engine/store';
import { publishAddress, Settings, withdrawAddress, Workspace } from '#workspace';

/** Repeated, so that when one of several orchestrators dies another's address soon replaces it. */
const ANNOUNCE_MS = 2000;
const EVERY_INTERFACE = /0\.0\.0\.0|\[::\]/;

@Injectable()
export class AddressPublisher implements OnApplicationBootstrap, OnApplicationShutdown {
  private withdraw?: () => void;

  constructor(
    private readonly store: EventStore,
    private readonly bus: Bus,
    private readonly workspace: Workspace,
    private readonly settings: Settings,
    private readonly startup: Startup,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    const { store, bus, workspace, settings } = this;
    // Without NATS every worker is in this process, so a HOOKLINE_URL left in the shell must be for another server.
    const configured = settings.natsUrl === undefined ? undefined : settings.apiUrl;
    const forWorkers = (url: string): string => configured ?? url.replace(EVERY_INTERFACE, hostname());
    const warn = throttled(this.log);

    // The stored address is for a dispatcher that starts between two signals.
    this.startup.at('announce', async (url) => {
      await store.database.setSetting('api-url', forWorkers(url));
      bus.signal('api-url', forWorkers(url));
    });
    this.startup.at('ready', (url) => {
      const local = url.replace(EVERY_INTERFACE, '127.0.0.1');
      const tellClients = (): void => {
        if (workspace.isInitialised) publishAddress(workspace, local);
      };
      tellClients();
      const timer = setInterval(() => {
        bus.signal('api-url', forWorkers(url));
        try {
          tellClients();
        } catch (error) {
          warn(`cannot announce the API's address: ${messageOf(error)}`);
        }
      }, ANNOUNCE_MS);
      this.withdraw = () => {
        clearInterval(timer);
        withdrawAddress(workspace, local);
      };
    });
  }

  onApplicationShutdown(): void {
    this.withdraw?.();
  }
}
