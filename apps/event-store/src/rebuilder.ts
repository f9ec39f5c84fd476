import { once } from 'node:events';
import { Controller } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { messageOf, REBUILD_PATTERN } from '#contracts';
import type { Rebuild } from '#contracts';
import { EventStore, Leaders, newId } from '#store';
import type { Term } from '#store';
import { rebuild } from './rebuild.js';

/** Runs rebuilds. It has its own lease, so that it works even when damaged read models stop the projector. */
@Controller()
export class Rebuilder implements OnApplicationBootstrap {
  private term?: Term;
  private latest?: Rebuild;
  private working?: Promise<void>;

  constructor(
    private readonly store: EventStore,
    private readonly leaders: Leaders,
  ) {}

  onApplicationBootstrap(): void {
    this.leaders.contend('rebuilder', async (term, ready) => {
      this.term = term;
      ready();
      await once(term.signal, 'abort');
      this.term = undefined;
      await this.working;
    });
  }

  /** A request to start joins a rebuild that is running. A standby has no answer. */
  @MessagePattern(REBUILD_PATTERN)
  ask({ start }: { start: boolean }): { latest?: Rebuild } | undefined {
    if (!this.term) return undefined;
    if (start && this.latest?.status !== 'running') this.working = this.run(this.term);
    return { latest: this.latest };
  }

  private async run(term: Term): Promise<void> {
    const state: Rebuild = (this.latest = { id: newId(), status: 'running', position: 0, head: 0 });
    try {
      await rebuild(this.store, term, (position, head) => Object.assign(state, { position, head }));
      state.status = 'done';
    } catch (error) {
      Object.assign(state, { status: 'failed', error: messageOf(error) });
    }
  }
}
