import { KIB } from '#contracts';
import { mergeTree } from '#git';
import type { Git } from '#git';
import type { ChangedFile } from '../api/views.js';
import { changedFiles } from './changed-files.js';
import type { Range } from './changed-files.js';
import { patchOf } from './patch.js';

export interface ChangesRequest {
  /** Asks for the list of files, in place of the diff. */
  isList?: boolean;
  stat?: boolean;
  /** A file or a folder, from the top of the repository. */
  path?: string;
  /** An earlier commit of the same work, which is compared with in place of the start of the range. */
  since?: string;
  /** The `next` of the page before. */
  offset?: number;
  /** The names of the declared secrets. */
  secrets?: string[];
}

export type ChangesPage = ({ diff: string } | { items: ChangedFile[] }) & { next?: number };

/** A page must fit in one message of 1 MiB. */
const LIST_BYTES = 512 * KIB;

export async function readChanges(git: Git, work: Range, request: ChangesRequest): Promise<ChangesPage> {
  const { isList, stat, path, since, offset = 0, secrets = [] } = request;
  const top = await git.top();
  const range = since === undefined ? work : { ...work, from: await onSameBase(top, since, work.from) };
  if (isList) return listPage(await changedFiles(top, range), offset);
  const paths = path === undefined ? undefined : [path, ...(await formerNames(top, range, path))];
  return patchOf(top, { ...range, paths, stat, offset, secrets });
}

/** What the task has merged from its target since an earlier commit is no change of its own. */
async function onSameBase(top: Git, earlier: string, base: string): Promise<string> {
  return (await mergeTree(top, earlier, base)).tree;
}

/** git sees a rename only if it is given both names. */
async function formerNames(top: Git, { from, to }: Range, path: string): Promise<string[]> {
  const renames = await top.names(
    'diff-tree',
    '-r',
    '-z',
    '--name-status',
    '-M',
    '--diff-filter=R',
    from,
    to,
  );
  return renames.filter((_, index) => index % 3 === 1 && renames[index + 1] === path);
}

function listPage(files: ChangedFile[], offset: number): ChangesPage {
  let bytes = 0;
  const items = files
    .slice(offset)
    .filter((file) => (bytes += Buffer.byteLength(JSON.stringify(file))) <= LIST_BYTES);
  const end = offset + items.length;
  return { items, next: end < files.length ? end : undefined };
}
