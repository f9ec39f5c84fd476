import { Injectable } from '@nestjs/common';
import { HooklineError } from '#contracts';
import { EventStore } from '#engine/store';
import type { Definitions } from '#hooks';
import type { Receipt } from '../../../engine/src/api/views.js';
import { Decisions, draftsBy, MAX_TRIES, tooManyConflicts } from '../../../engine/src/commands/decisions.js';
import type { Decided } from '../../../engine/src/commands/decisions.js';
import type { Caller } from '../../../engine/src/http/caller.js';
import { CurrentDefinitions } from '../../../hooks/src/orchestrator/current-definitions.js';
import type { BoardFact } from '../board.js';
import { Boards, applyEvents } from './boards.js';
import type { BoardEvent, Snapshot } from './boards.js';

export interface BoardDecision {
  stream: () => string | Promise<string>;
  /** Decides the command's facts. It is called again after a conflict. For a repeated command its facts are dropped. */
  decide: (snapshot: Snapshot, now: string, definitions: Definitions) => BoardFact[] | Promise<BoardFact[]>;
}

interface Queued {
  caller: Caller;
  decide: (snapshot: Snapshot, now: string) => BoardFact[] | Promise<BoardFact[]>;
  /** The board when the command arrived. None after a conflict, when the command is run alone on a fresh read. */
  known?: Snapshot;
  /** `undefined` is a conflict. */
  resolve: (decided: Decided<BoardFact> | undefined) => void;
  reject: (error: unknown) => void;
}

const MAX_IN_A_COMMIT = 32;

/**
 * Runs the commands of tasks and chains, each with one read and one commit. Those that queue for one board are decided
 * in order and share their commit, so a busy chain is not limited to one command for each round trip.
 */
@Injectable()
export class BoardDecisions {
  private readonly queues = new Map<string, Queued[]>();

  constructor(
    private readonly store: EventStore,
    private readonly boards: Boards,
    private readonly definitions: CurrentDefinitions,
    private readonly decisions: Decisions,
  ) {}

  /** The append refuses an id that is taken, so a repeat is looked for only when the command has appended nothing. */
  async make(caller: Caller, decision: BoardDecision): Promise<Decided<BoardFact>> {
    try {
      const decided = await this.untilNoConflict(caller, decision);
      return decided.events.length > 0 ? decided : ((await this.decisions.earlier(caller)) ?? decided);
    } catch (error) {
      const earlier = error instanceof HooklineError && (await this.decisions.earlier<BoardFact>(caller));
      if (earlier) return earlier;
      throw error;
    }
  }

  private async untilNoConflict(caller: Caller, decision: BoardDecision): Promise<Decided<BoardFact>> {
    const stream = await decision.stream();
    const [onArrival, definitions] = await Promise.all([this.boards.read(stream), this.definitions.read()]);
    const decide: Queued['decide'] = (snapshot, now) => decision.decide(snapshot, now, definitions);
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const decided =
        (await this.enqueue(stream, { caller, decide, known: tries === 0 ? onArrival : undefined })) ??
        (await this.decisions.earlier<BoardFact>(caller));
      if (decided) return decided;
    }
    throw tooManyConflicts(stream);
  }

  private enqueue(
    stream: string,
    command: Omit<Queued, 'resolve' | 'reject'>,
  ): Promise<Decided<BoardFact> | undefined> {
    return new Promise((resolve, reject) => {
      const queued = { ...command, resolve, reject };
      const queue = this.queues.get(stream);
      if (queue) queue.push(queued);
      else void this.drain(stream, [queued]);
    });
  }

  private async drain(stream: string, queue: Queued[]): Promise<void> {
    this.queues.set(stream, queue);
    while (queue.length > 0) {
      const batch = takeBatch(queue);
      await this.commit(stream, batch).catch((error: unknown) => {
        for (const { reject } of batch) reject(error);
      });
    }
    this.queues.delete(stream);
  }

  /** No command is answered before the commit, since even a refusal may rest on the facts of one before it. */
  private async commit(stream: string, batch: Queued[]): Promise<void> {
    const [latest] = batch.flatMap(({ known }) => known ?? []).sort((a, b) => b.version - a.version);
    let snapshot = latest ? this.boards.cached(stream, latest) : await this.boards.read(stream);
    const { version } = snapshot;
    const results: { command: Queued; events: BoardEvent[]; failure?: { error: unknown } }[] = [];
    for (const command of batch) {
      try {
        const now = new Date().toISOString();
        const drafted = draftsBy(command.caller, await command.decide(snapshot, now), now);
        const events = drafted.map((each, index) => ({
          ...each,
          stream,
          streamversion: snapshot.version + index + 1,
        }));
        snapshot = applyEvents(snapshot, events);
        results.push({ command, events });
      } catch (error) {
        results.push({ command, events: [], failure: { error } });
      }
    }

    const drafts = results.flatMap(({ events }) =>
      events.map(({ stream: _, streamversion: __, ...draft }) => draft),
    );
    const stored =
      drafts.length === 0
        ? []
        : await this.store.append({ events: drafts, stream: { name: stream, version } });
    if (stored) this.boards.keep(stream, snapshot);
    for (const { command, events, failure } of results) {
      const receipts = stored?.splice(0, events.length);
      if (!receipts) command.resolve(undefined);
      else if (failure) command.reject(failure.error);
      else
        command.resolve({
          receipts,
          events: events.map((event, index) => ({
            ...event,
            position: (receipts[index] as Receipt).position,
          })),
        });
    }
  }
}

/**
 * A command that has had a conflict is committed alone, as it may have caused it. Commands with the same id go in
 * separate commits.
 */
function takeBatch(queue: Queued[]): Queued[] {
  const keys = new Set<string | undefined>();
  let length = 0;
  for (const { known, caller } of queue.slice(0, MAX_IN_A_COMMIT)) {
    if (!known || (caller.commandId !== undefined && keys.has(caller.commandId))) break;
    keys.add(caller.commandId);
    length++;
  }
  return queue.splice(0, Math.max(length, 1));
}
