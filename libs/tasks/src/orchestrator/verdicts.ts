import { Injectable } from '@nestjs/common';
import type { BeforeApplicationShutdown } from '@nestjs/common';
import { HooklineError } from '#contracts';
import type { HooklineEvent } from '#contracts';
import { Bus } from '#engine/bus';
import { EventStore } from '#engine/store';
import type { GuardRequest } from '../board-decider.js';
import type { BoardFact, Verdict } from '../board.js';

type StoredEvent = HooklineEvent<BoardFact>;

export interface GuardResult {
  verdict: HooklineEvent<Verdict>;
  outcome: StoredEvent[];
  wasWaitedFor: boolean;
}

interface Waiter {
  request: GuardRequest;
  /** The commit that holds the verdict, when this process made it. */
  commit?: StoredEvent[];
  isReadDue: boolean;
  wake?: () => void;
}

/** The bus may lose a notice, so a caller that has heard nothing for this long reads the store. */
const QUIET_MS = 2000;

@Injectable()
export class Verdicts implements BeforeApplicationShutdown {
  private readonly waiters = new Set<Waiter>();
  private readonly unsubscribe: () => void;
  private isStopping = false;

  constructor(
    private readonly store: EventStore,
    bus: Bus,
  ) {
    // A commit by this process may be announced on the bus before `tell` is called. Whichever comes first wakes the
    // caller.
    this.unsubscribe = bus.onSignal('committed', ({ events }) => {
      const told = events?.flatMap((event) => this.waitersFor(event as StoredEvent)) ?? this.waiters;
      for (const waiter of told) setImmediate(nudge, waiter);
    });
  }

  tell(commit: StoredEvent[]): void {
    for (const waiter of commit.flatMap((event) => this.waitersFor(event))) {
      waiter.commit = commit;
      nudge(waiter);
    }
  }

  /** `isNew` says that the request has just been committed, and so has no verdict yet. */
  async waitFor(request: GuardRequest, isNew: boolean, hasHungUp?: () => boolean): Promise<GuardResult> {
    const waiter: Waiter = { request, isReadDue: !isNew };
    this.waiters.add(waiter);
    try {
      for (let version = request.streamversion ?? 0, wasWaitedFor = false; ; wasWaitedFor = true) {
        const events = await this.newEventsFor(waiter, version);
        const verdict = events.find((event) => isVerdictOn(request, event));
        if (verdict) {
          const outcome = events.filter(
            ({ causationid, executionid }) =>
              causationid === verdict.id && executionid === verdict.executionid,
          );
          return { verdict, outcome, wasWaitedFor };
        }
        if (this.isStopping || hasHungUp?.()) {
          throw new HooklineError(
            'unavailable',
            'the server is stopping; the guards still count, and the same request joins them',
          );
        }
        version += events.length;
        await untilNudged(waiter);
      }
    } finally {
      this.waiters.delete(waiter);
    }
  }

  beforeApplicationShutdown(): void {
    this.isStopping = true;
    this.unsubscribe();
    for (const waiter of this.waiters) nudge(waiter);
  }

  private async newEventsFor(waiter: Waiter, version: number): Promise<StoredEvent[]> {
    if (waiter.commit || !waiter.isReadDue) return waiter.commit ?? [];
    waiter.isReadDue = false;
    return this.store.readStreamAfter<BoardFact>(waiter.request.stream ?? '', version);
  }

  private waitersFor(event: StoredEvent): Waiter[] {
    return isVerdict(event) ? [...this.waiters].filter(({ request }) => isVerdictOn(request, event)) : [];
  }
}

function isVerdict(event: StoredEvent): event is HooklineEvent<Verdict> {
  return event.type === 'hook:passed' || event.type === 'hook:refused';
}

function isVerdictOn({ stream, data }: GuardRequest, event: StoredEvent): event is HooklineEvent<Verdict> {
  return isVerdict(event) && event.stream === stream && event.data.ticket === data.guarding.ticket;
}

function nudge(waiter: Waiter): void {
  waiter.isReadDue = true;
  waiter.wake?.();
}

async function untilNudged(waiter: Waiter): Promise<void> {
  if (waiter.isReadDue) return;
  const quiet = setTimeout(nudge, QUIET_MS, waiter);
  await new Promise<void>((resolve) => (waiter.wake = resolve));
  clearTimeout(quiet);
}
