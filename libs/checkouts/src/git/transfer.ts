import { createHash, randomUUID } from 'node:crypto';
import { closeSync, createReadStream, createWriteStream, existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { globSync } from 'tinyglobby';
import { GitError, UserSettings } from '#git';
import type { Git } from '#git';
import { openLeftFile } from '#sandbox/host';

const PACK = '.git/hookline.pack';
const INDEX = '.git/hookline.index';

/** What the working files add to the index. */
export interface Staging {
  /** The paths to leave as the index has them. */
  except: string[];
  /** Lines for `git update-index --index-info`, which come first. */
  entries: string[];
}

/** Takes the entries as its first argument, and the pathspecs as its input. */
const STAGE = `[ -z "$1" ] || printf '%s' "$1" | git update-index --index-info
git add --all --sparse --pathspec-from-file=- --pathspec-file-nul`;

export async function stage(inside: Git, staging: Staging): Promise<void> {
  await inside.script(STAGE, [staging.entries.join('')], pathspecsOf(staging));
}

/**
 * Brings commits of a checkout's repository into the user's, which has `known` already. With `staging` it also brings the
 * working files, leaves the index as it is, and returns their tree. Only objects cross over, and git checks each.
 */
export async function transfer(
  inside: Git,
  main: Git,
  { commits, known, staging }: { commits: string[]; known?: string; staging?: Staging },
): Promise<string | undefined> {
  const snapshot = `export GIT_INDEX_FILE="$PWD/${INDEX}"; rm -f ${INDEX} ${INDEX}.lock; cp -p .git/index ${INDEX}
${STAGE}
tree=$(git write-tree); echo "$tree"`;
  const pack = `shift; rm -f ${PACK}; printf '%s\\n' $tree "$@" | git pack-objects --quiet --revs --local --stdout >${PACK}`;
  const tree = await inside.script(
    `tree=; ${staging ? snapshot : ''}\n${pack}`,
    [staging?.entries.join('') ?? '', ...commits, ...(known === undefined ? [] : [`^${known}`])],
    staging && pathspecsOf(staging),
  );
  const file = openLeftFile(join(inside.cwd, PACK));
  if (file === undefined || !/^[\da-f]*$/.test(tree))
    throw new GitError(`git could not pack the work in ${inside.cwd}`);
  try {
    await main.pipe({ input: file }, 'unpack-objects', '-q', '--strict');
  } finally {
    closeSync(file);
  }
  await transferLargeFiles(inside.cwd, main);
  return tree || undefined;
}

function pathspecsOf({ except }: Staging): string {
  return ['.', ...except.map((path) => `:(exclude,literal)${path}`)].join('\0');
}

/** Git LFS keeps contents outside git's objects. A file is taken only if it has the hash that it is named by. */
async function transferLargeFiles(top: string, main: Git): Promise<void> {
  const cwd = join(top, '.git/lfs/objects');
  if (!existsSync(cwd)) return;
  const store = resolve(await main.sharedFolder(), (await UserSettings.of(main)).get('lfs.storage') ?? 'lfs');
  for (const path of globSync('*/*/*', { cwd, followSymbolicLinks: false })) {
    const target = join(store, 'objects', path);
    const fd = existsSync(target) ? undefined : openLeftFile(join(cwd, path));
    if (fd === undefined) continue;
    const [draft, hash] = [join(store, randomUUID()), createHash('sha256')];
    await mkdir(dirname(target), { recursive: true });
    await pipeline(
      createReadStream('', { fd }).on('data', (chunk) => hash.update(chunk)),
      createWriteStream(draft),
    );
    await (path.endsWith(`/${hash.digest('hex')}`) ? rename(draft, target) : rm(draft));
  }
}
