import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { MIB, streamOfTask } from '#contracts';
import type { Draft, HookRequest } from '#contracts';
import { EventStore } from '#engine/store';
import { StreamVersions } from '../../../engine/src/commands/stream-versions.js';
import { EMPTY_BOARD, foldBoard, isTaskFact } from '../board.js';
import type { Board, BoardFact, GuardedTransition } from '../board.js';

/** An event with its place in a board's stream, which it has before it is committed. */
export type BoardEvent<F extends BoardFact = BoardFact> = Draft<F> & {
  stream?: string;
  streamversion?: number;
};
export type GuardRequest = BoardEvent<HookRequest<{ guarding: GuardedTransition }>>;

/** A board as of one version of its stream. It never changes, so it may be held across an `await`. */
export interface Snapshot {
  board: Board;
  version: number;
  /** The event behind each of the board's pending transitions, by subject. */
  requests: ReadonlyMap<string, GuardRequest>;
  /** The length of the board's tasks as JSON, which stands for their size in memory. */
  taskBytes: number;
}

const EMPTY: Snapshot = { board: EMPTY_BOARD, version: 0, requests: new Map(), taskBytes: 0 };
const MAX_BOARDS = 2000;
const MAX_BYTES = 64 * MIB;

/** Keeps the boards that were used last, so that a command or query reads only the events that are new. */
@Injectable()
export class Boards {
  private readonly cache = new LRUCache<string, Snapshot>({
    max: MAX_BOARDS,
    maxSize: MAX_BYTES,
    sizeCalculation: ({ board, taskBytes }) => taskBytes + lengthOf([board.chain, board.hooks]),
  });

  constructor(
    private readonly store: EventStore,
    private readonly versions: StreamVersions,
  ) {}

  /** The board with every commit before this call, whichever orchestrator made it. */
  async read(stream: string): Promise<Snapshot> {
    const cachedVersion = this.cached(stream).version;
    const version = await this.versions.of(stream);
    // A database that has failed over to a replica may have lost events, and an append must not leave a gap.
    if (version < cachedVersion) this.cache.delete(stream);
    const known = this.cached(stream);
    if (known.version >= version) return known;
    const snapshot = applyEvents(known, await this.store.readStreamAfter<BoardFact>(stream, known.version));
    this.keep(stream, snapshot);
    return snapshot;
  }

  /** The board of the task with this subject. */
  ofTask(subject: string): Promise<Snapshot> {
    return this.read(streamOfTask(subject));
  }

  /** The later of `known` and what is in the cache. It may be behind the store. */
  cached(stream: string, known = EMPTY): Snapshot {
    const cached = this.cache.get(stream);
    return cached && cached.version > known.version ? cached : known;
  }

  /** Caches a snapshot. All of its events must be committed. */
  keep(stream: string, snapshot: Snapshot): void {
    if (snapshot.version > this.cached(stream).version) this.cache.set(stream, snapshot);
  }
}

/** The snapshot after the events that directly follow it. */
export function applyEvents(before: Snapshot, events: BoardEvent[]): Snapshot {
  if (events.length === 0) return before;
  const board = foldBoard(events, before.board);
  const requests = new Map(before.requests);
  const changed = new Set<string>();
  for (const event of events) {
    if (isTaskFact(event)) changed.add(event.data.task.id);
    if (event.type === 'hook:requested') requests.set(event.data.guarding.move.subject, event);
  }
  for (const subject of requests.keys()) if (!board.pending.has(subject)) requests.delete(subject);

  let { taskBytes } = before;
  for (const id of changed) taskBytes += lengthOf(board.tasks.get(id)) - lengthOf(before.board.tasks.get(id));
  return { board, requests, taskBytes, version: before.version + events.length };
}

function lengthOf(value: object | undefined): number {
  return value ? JSON.stringify(value).length : 0;
}
