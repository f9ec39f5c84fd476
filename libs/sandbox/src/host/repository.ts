import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { ancestors, commonFolderOf, gitFolderOf } from '#workspace';
import type { Workspace } from '#workspace';

/** All of this is read in the user's repository, since a task can write anything in its own. */
export interface Repository {
  /** The user's checkout and its git folder. */
  folders: string[];
  /** What a task's checkout borrows. */
  objects: string[];
  /** The top of the checkout whose workspace is in this folder. */
  topOf(folder: string): string;
}

export function repositoryOf({ root }: Workspace): Repository {
  const top = ancestors(root).find(gitFolderOf) ?? root;
  const own = gitFolderOf(top) ?? join(top, '.git');
  const common = commonFolderOf(own) ?? own;
  const suffix = `/${relative(top, root)}`;
  const stores = [...new Set([common, own])].flatMap((folder) => [folder, ...submodulesIn(folder)]);
  return {
    folders: [top, common],
    objects: stores.flatMap((folder) => [
      ...withAlternates(join(folder, 'objects')),
      join(folder, 'lfs/objects'),
    ]),
    topOf: (folder) => (folder.endsWith(suffix) ? folder.slice(0, -suffix.length) : folder),
  };
}

function submodulesIn(gitFolder: string): string[] {
  const cwd = join(gitFolder, 'modules');
  if (!existsSync(cwd)) return [];
  const heads = globSync('**/HEAD', {
    cwd,
    absolute: true,
    dot: true,
    ignore: ['**/{objects,refs,logs}/*/**'],
  });
  return heads.map((head) => dirname(head));
}

function withAlternates(objects: string, known: string[] = []): string[] {
  if (known.includes(objects)) return [];
  const file = join(objects, 'info/alternates');
  const lines = existsSync(file) ? (readFileSync(file, 'utf8').match(/^[^#\n].*/gm) ?? []) : [];
  return [objects, ...lines.flatMap((line) => withAlternates(resolve(objects, line), [...known, objects]))];
}
