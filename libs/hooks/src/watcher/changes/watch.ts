import type { Fact } from '#contracts';
import type { Git } from '#git';
import type { Definitions } from '../../definitions.js';
import type { PathPatterns } from './watched-paths.js';

export interface FileState {
  /** Changes with any write, so a file with the same stamp need not be read. */
  stamp: string;
}

export interface Change<State> {
  path: string;
  /** Unset when the file is new, and empty when it was there but unwatched. */
  before?: State;
  after?: State;
}

export interface Watch<Content extends object> {
  name: 'file-watch' | 'spec-watch';
  choose(definitions: Definitions): PathPatterns;
  /** `undefined` leaves the file as it was last seen. */
  read(path: string, before?: Content): Promise<Content | undefined>;
  remembersGone?: true;
  subjectOf(path: string, definitions: Definitions): string;
  factsOf(
    change: Change<Content>,
    scene: { subject: string; user?: string; git: Git },
  ): Fact[] | Promise<Fact[]>;
}
