import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { MIB } from '#contracts';
import type { Fact } from '#contracts';
import { EventStore } from '#engine/store';
import type { StreamEvent, StreamFold } from '../decider.js';
import { StreamVersions } from './stream-versions.js';

/** A snapshot never changes, so it may be held across an `await`. */
export interface Snapshot<State> {
  state: State;
  version: number;
}

type AnyFact = Fact<string, unknown>;

const MAX_STREAMS = 2000;
const MAX_BYTES = 64 * MIB;

/** States that have a `sizeOf` are cached, so that the next read takes only the new events. */
@Injectable()
export class Snapshots {
  private readonly cache = new LRUCache<string, Snapshot<unknown>>({ max: MAX_STREAMS, maxSize: MAX_BYTES });

  constructor(
    private readonly store: EventStore,
    private readonly versions: StreamVersions,
  ) {}

  /** The state with every commit before this call, whichever orchestrator made it. */
  async read<State, F extends AnyFact>(fold: StreamFold<State, F>, stream: string): Promise<Snapshot<State>> {
    if (!fold.sizeOf)
      return evolved(fold, { state: fold.initialState, version: 0 }, await this.store.readStreams<F>(stream));
    const cachedVersion = this.cached(fold, stream).version;
    const version = await this.versions.of(stream);
    // A database that has failed over to a replica may have lost events, and an append must not leave a gap.
    if (version < cachedVersion) this.cache.delete(stream);
    const known = this.cached(fold, stream);
    if (known.version >= version) return known;
    const snapshot = evolved(fold, known, await this.store.readStreamAfter<F>(stream, known.version));
    this.keep(fold, stream, snapshot);
    return snapshot;
  }

  cached<State, F extends AnyFact>({ initialState }: StreamFold<State, F>, stream: string): Snapshot<State> {
    return (this.cache.get(stream) as Snapshot<State> | undefined) ?? { state: initialState, version: 0 };
  }

  /** All of the snapshot's events must be committed. */
  keep<State, F extends AnyFact>(
    fold: StreamFold<State, F>,
    stream: string,
    snapshot: Snapshot<State>,
  ): void {
    if (fold.sizeOf && snapshot.version > this.cached(fold, stream).version)
      this.cache.set(stream, snapshot, { size: fold.sizeOf(snapshot.state) });
  }
}

export function evolved<State, F extends AnyFact>(
  { evolve }: StreamFold<State, F>,
  before: Snapshot<State>,
  events: StreamEvent<F>[],
): Snapshot<State> {
  return events.length === 0
    ? before
    : { state: evolve(before.state, events), version: before.version + events.length };
}
