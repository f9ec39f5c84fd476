import { once } from 'node:events';
import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import { messageOf } from '#contracts';
import { Leaders } from '#engine/store';
import type { Term } from '#engine/store';

/**
 * Rebuilds and prunes run one at a time, since a rebuild must not read an execution that is half removed. Maintenance
 * has its own lease, so that it works even when damaged read models stop the projector.
 */
@Injectable()
export class Maintenance implements OnApplicationBootstrap {
  /** Unset while this process stands by. */
  term?: Term;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly leaders: Leaders) {}

  onApplicationBootstrap(): void {
    this.leaders.contend('rebuilder', async (term, ready) => {
      this.term = term;
      ready();
      await once(term.signal, 'abort');
      this.term = undefined;
      await this.queue;
    });
  }

  async run(state: { status: string; error?: string }, work: () => Promise<void>): Promise<void> {
    this.queue = this.queue.then(work).then(
      () => Object.assign(state, { status: 'done' }),
      (error: unknown) => Object.assign(state, { status: 'failed', error: messageOf(error) }),
    );
    await this.queue;
  }
}
