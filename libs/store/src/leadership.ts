import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '#contracts';
import { throttled } from '#service';
import type { Log, Startup } from '#service';
import type { Database } from './database.js';

/** One unbroken time as leader. */
export interface Term {
  name: string;
  /** Every write of the leader checks it, so one that was frozen and replaced can do no harm. */
  epoch: number;
  /** The checkpoint that the last leader left. */
  position: number;
  signal: AbortSignal;
}

/** Leads until the term's signal aborts. It calls `ready` once it is serving. */
export type Lead = (term: Term, ready: () => void) => Promise<void>;

/** The roles that have one leader, each with its own lease and checkpoint. */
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

const LEASE_SECONDS = 6;
const RENEW_MS = 2000;
const CONTEND_MS = 1000;

/** Enters this process for the roles that have one leader. */
export class Leaders {
  private readonly entered: Leadership[] = [];

  constructor(
    private readonly database: Database,
    private readonly log: Log,
    private readonly startup: Startup,
  ) {}

  /** The process is ready once `lead` says so, or once it is standing by. */
  contend(name: Leader, lead: Lead, phase: 'lead' | 'serve' = 'lead'): void {
    this.startup.at(
      phase,
      () =>
        new Promise((ready) => this.entered.push(new Leadership(this.database, name, lead, this.log, ready))),
    );
  }

  /** Nest calls this after the workers have drained, which needs the dispatcher. */
  async beforeApplicationShutdown(): Promise<void> {
    await Promise.all(this.entered.map((leadership) => leadership.stop()));
  }
}

/** Runs `lead` in one process at a time. When it throws, the term ends and a new one starts from the store. */
class Leadership {
  private readonly holder = randomUUID();
  private readonly stopping = new AbortController();
  private readonly consumers: string;
  private readonly contending: Promise<void>;

  constructor(
    private readonly database: Database,
    private readonly name: string,
    private readonly lead: Lead,
    private readonly log: Log,
    private readonly ready: () => void,
  ) {
    this.consumers = `${database.schema}.consumers`;
    this.contending = this.contend();
  }

  /** Gives up the lease, so that a standby need not wait for it to run out. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await this.contending;
    await this.database
      .rows(`update ${this.consumers} set expires_at = '-infinity' where name = $1 and holder = $2`, [
        this.name,
        this.holder,
      ])
      .catch((error: unknown) => {
        this.log.warn({}, `${this.name} could not give up its lease: ${messageOf(error)}`);
      });
  }

  private async contend(): Promise<void> {
    const { signal } = this.stopping;
    const warn = throttled(this.log);
    let standingBy = false;
    while (!signal.aborted) {
      try {
        const [won] = await this.database.rows<{ epoch: number; position: string }>(
          `insert into ${this.consumers} as c values ($1, $2, 1, now() + make_interval(secs => $3))
           on conflict (name) do update set holder = $2, epoch = c.epoch + 1, expires_at = excluded.expires_at
           where c.holder = $2 or c.expires_at < now()
           returning epoch, position`,
          [this.name, this.holder, LEASE_SECONDS],
        );
        if (standingBy !== !won)
          this.log.info({}, `${this.name} ${won ? 'has taken over' : 'is standing by'}`);
        standingBy = !won;
        if (won) await this.serve(won.epoch, Number(won.position));
        else this.ready();
      } catch (error) {
        if (!this.stopping.signal.aborted)
          warn(`${this.name} stopped, and will start again: ${messageOf(error)}`);
      }
      await sleep(CONTEND_MS, undefined, { signal }).catch(() => undefined);
    }
  }

  private async serve(epoch: number, position: number): Promise<void> {
    const ended = new AbortController();
    const end = (): void => {
      ended.abort();
    };
    this.stopping.signal.addEventListener('abort', end, { signal: ended.signal });
    if (this.stopping.signal.aborted) return;

    const renewing = setInterval(() => {
      this.database
        .rows(
          `update ${this.consumers} set expires_at = now() + make_interval(secs => $3)
           where name = $1 and epoch = $2 returning true`,
          [this.name, epoch, LEASE_SECONDS],
        )
        .then((renewed) => {
          if (renewed.length === 0) end();
        }, end);
    }, RENEW_MS);
    try {
      await this.lead({ name: this.name, epoch, position, signal: ended.signal }, this.ready);
    } finally {
      clearInterval(renewing);
      end();
    }
  }
}
