import { join } from 'node:path';
import { changesIn } from '#git';
import type { Change, Git } from '#git';
import type { Prepared } from '#workspace';
import { digestOfFile } from './files.js';

/** What `setup` has changed or added where git sees it, such as a lock file, is not the task's work until the task changes it. */

export function generatedAmong(top: string, changes: Change[]): Prepared['generated'] {
  const files = changes.filter(({ isUnmerged, isInNested }) => !isUnmerged && !isInNested);
  return Object.fromEntries(
    files.map(({ path, entry }) => [path, { digest: digestOfFile(join(top, path)), entry }]),
  );
}

export async function generatedBy(inside: Git, setup: () => Promise<void>): Promise<Prepared['generated']> {
  const digestOf = ({ path }: Change): string => digestOfFile(join(inside.cwd, path));
  const before = new Map((await changesIn(inside)).map((change) => [change.path, digestOf(change)]));
  await setup();
  const isNew = (change: Change): boolean => before.get(change.path) !== digestOf(change);
  return generatedAmong(inside.cwd, (await changesIn(inside)).filter(isNew));
}

export function untouchedAmong(top: string, generated: Prepared['generated'] = {}): string[] {
  return Object.entries(generated).flatMap(([path, { digest }]) =>
    digestOfFile(join(top, path)) === digest ? path : [],
  );
}
