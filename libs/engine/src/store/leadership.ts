import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '#contracts';
import { throttled } from '#engine/service';
import type { Log, Startup } from '#engine/service';
import type { Database } from './database.js';
import { Leases } from './leases.js';
import type { Lease } from './leases.js';

export interface Term extends Lease {
  signal: AbortSignal;
}

export type Lead = (term: Term, ready: () => void) => Promise<void>;

export type Leader =
  | 'projector'
  | 'rebuilder'
  | 'relay'
  | 'dispatcher'
  | 'watcher'
  | 'process-manager'
  | 'worktree-sweeper'
  | 'file-watch'
  | 'spec-watch'
  | 'git-watch';

const CONTEND_MS = 1000;

export class Leaders {
  private readonly entered: Leadership[] = [];
  private readonly leases: Leases;

  constructor(
    database: Database,
    private readonly log: Log,
    private readonly startup: Startup,
  ) {
    this.leases = new Leases(database);
  }

  contend(name: Leader, lead: Lead, phase: 'lead' | 'serve' = 'lead'): void {
    this.startup.at(
      phase,
      () =>
        new Promise((ready) => this.entered.push(new Leadership(this.leases, name, lead, this.log, ready))),
    );
  }

  /** Nest calls this after the workers have drained, which needs the dispatcher. */
  async beforeApplicationShutdown(): Promise<void> {
    await Promise.all(this.entered.map((leadership) => leadership.stop()));
  }
}

class Leadership {
  private readonly holder = randomUUID();
  private readonly stopping = new AbortController();
  private readonly contending: Promise<void>;

  constructor(
    private readonly leases: Leases,
    private readonly name: string,
    private readonly lead: Lead,
    private readonly log: Log,
    private readonly ready: () => void,
  ) {
    this.contending = this.contend();
  }

  /** Gives up the lease, so that a standby need not wait for it to expire. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await this.contending;
    await this.leases.giveUp(this.name, this.holder).catch((error: unknown) => {
      this.log.warn({}, `${this.name} could not give up its lease: ${messageOf(error)}`);
    });
  }

  private async contend(): Promise<void> {
    const { signal } = this.stopping;
    const warn = throttled(this.log);
    let standingBy = false;
    while (!signal.aborted) {
      try {
        const won = await this.leases.take(this.name, this.holder);
        if (standingBy !== !won)
          this.log.info({}, `${this.name} ${won ? 'has taken over' : 'is standing by'}`);
        standingBy = !won;
        if (won) await this.serve(won);
        else this.ready();
      } catch (error) {
        if (!this.stopping.signal.aborted)
          warn(`${this.name} stopped, and will start again: ${messageOf(error)}`);
      }
      await sleep(CONTEND_MS, undefined, { signal }).catch(() => undefined);
    }
  }

  private async serve(lease: Lease): Promise<void> {
    const ended = new AbortController();
    const end = (): void => {
      ended.abort();
    };
    this.stopping.signal.addEventListener('abort', end, { signal: ended.signal });
    if (this.stopping.signal.aborted) return;

    const stopRenewing = this.leases.keep(lease, end);
    try {
      await this.lead({ ...lease, signal: ended.signal }, this.ready);
    } finally {
      stopRenewing();
      end();
    }
  }
}
