import type { Fact } from '#contracts';
import type { Git } from '#git';
import type { Definitions } from '#hooks';
import type { PathPatterns } from './watched-paths.js';

export interface FileState {
  /** Differs after any write, so a file that keeps it need not be read. */
  stamp: string;
}

export interface Change<State> {
  path: string;
  /** None when the file is new, and empty when it was there but unwatched. */
  before?: State;
  /** None when the file is gone. */
  after?: State;
}

/** One kind of file that is watched: what to remember of each, and which events a change gives. */
export interface Watch<Content extends object> {
  name: 'file-watch' | 'spec-watch';
  choose(definitions: Definitions): PathPatterns;
  /** `undefined` leaves the file as it was last seen. */
  read(path: string, before?: Content): Promise<Content | undefined>;
  /** What is gone is remembered, so that its return is judged against it. */
  remembersGone?: true;
  /** What the events about a path are about. */
  subjectOf(path: string, definitions: Definitions): string;
  factsOf(
    change: Change<Content>,
    scene: { subject: string; user?: string; git: Git },
  ): Fact[] | Promise<Fact[]>;
}
