import { LRUCache } from 'lru-cache';

const MOST_STREAMS = 10_000;

/**
 * Where the history and its streams end, as far as this process has seen. Only an embedded store has these, since no other
 * process writes it. Most reads ask for what is new, and they then need no query.
 */
export class KnownEnds {
  head?: number;
  private readonly versions = new LRUCache<string, number>({ max: MOST_STREAMS });

  versionOf(stream: string): number | undefined {
    return this.versions.get(stream);
  }

  /** A read may end after a later commit, so a version never goes down. */
  note(stream: string, version: number): void {
    this.versions.set(stream, Math.max(version, this.versions.get(stream) ?? 0));
  }

  /** For when events have been removed. */
  forget(): void {
    this.head = undefined;
    this.versions.clear();
  }
}
