import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { SeenFile } from '#contracts';
import { operationInProgress } from '#git';
import type { Git } from '#git';
import { ancestors } from '#workspace';
import type { Write } from '../../person-changes.js';

type Files = Record<string, SeenFile | undefined>;
type Traces = NonNullable<Write['git']>;

/** How long a git that holds the index, and may be writing files, is waited for. */
const LOCK_PATIENCE_MS = 3000;

/**
 * Tells git's changes to files from a person's. git writes only what its objects hold, it replaces a file and never
 * writes into one, and it removes a folder that it has emptied.
 */
export async function tracesOf(
  git: Git,
  paths: string[],
  before: Files,
  now: Files,
): Promise<Map<string, Traces>> {
  const isBusy = (await operationInProgress(git, { patienceMs: LOCK_PATIENCE_MS })) !== undefined;
  const lastMove = await git.ask('log', '--walk-reflogs', '-1', '--format=%gs', 'HEAD', '--');
  const hasSwitched = /^(checkout|rebase)\b/.test(lastMove ?? '');
  const traces = new Map<string, Traces>();

  for (const path of paths) {
    const [old, file] = [before[path], now[path]];
    const inHead = await blobAt(git, 'HEAD', path);
    const isSwitched = hasSwitched && inHead === file?.blob && (await isKnown(git, file ?? old));
    const isMoved = paths.some((other) =>
      file ? isSameFile(file, before[other]) : isSameFile(old, now[other]),
    );
    traces.set(path, {
      isSwitched,
      handTrace: isMoved ? 'moved' : file && (await traceOfSave(git, path, old, file)),
    });
  }

  // A file that went while git wrote another went by the same command.
  if (isBusy || [...traces].some(([path, { handTrace }]) => now[path] && !handTrace)) return traces;
  for (const [path, trace] of traces)
    if (!now[path] && !trace.handTrace && (await isRemovedAlone(git, path, before, now)))
      trace.handTrace = 'removed-alone';
  return traces;
}

function isSameFile(a: SeenFile | undefined, b: SeenFile | undefined): boolean {
  return a !== undefined && a.bornAt > 0 && a.bornAt === b?.bornAt && a.digest === b.digest;
}

async function traceOfSave(
  git: Git,
  path: string,
  old: SeenFile | undefined,
  file: SeenFile,
): Promise<Traces['handTrace']> {
  if (file.bornAt > 0 && file.bornAt === old?.bornAt) return 'edited-in-place';
  // The folder may be a submodule, with objects of its own.
  if ((await isKnown(git, file)) || (await isKnown(git.in(join(git.cwd, dirname(path))), file)))
    return undefined;
  // A file that was committed before a filter or a rule for line endings was set comes out as it went in.
  if (await isKnown(git, { ...file, blob: await git.ask('hash-object', '--no-filters', '--', path) }))
    return undefined;
  return (await listed(git, path, '--unmerged')) ? undefined : 'new-content';
}

async function isRemovedAlone(git: Git, path: string, before: Files, now: Files): Promise<boolean> {
  const folder = join(git.cwd, dirname(path));
  if (await listed(git, path, '--cached')) return existsSync(folder) && !(await isRemovedByStash(git, path));
  // A switch, a reset or a stash removes only what git has a copy of.
  if (await isKnown(git, before[path])) return false;
  if (readdirSync(ancestors(folder).find(existsSync) ?? folder).length === 0) return true;

  // What is left to rule out is `git clean`, which would have taken the untracked files around this one too.
  const [top] = path.split('/');
  const isIgnored = async (each: string): Promise<boolean> =>
    (await git.ask('check-ignore', '--quiet', '--', each)) !== undefined;
  for (const [other, file] of Object.entries(now)) {
    if (!other.startsWith(`${top}/`) || !file || !before[other]) continue;
    if (!(await listed(git, other, '--cached')) && (await isIgnored(other)) === (await isIgnored(path)))
      return true;
  }
  return false;
}

/** A stash that was just popped is gone, and cannot be asked. */
async function isRemovedByStash(git: Git, path: string): Promise<boolean> {
  for (const stash of await git.lines('stash', 'list', '--format=%H'))
    if ((await blobAt(git, `${stash}^`, path)) && !(await blobAt(git, stash, path))) return true;
  return false;
}

/** A file that git could not hash counts as known, so that it proves nothing. */
async function isKnown(git: Git, file: SeenFile | undefined): Promise<boolean> {
  return file?.blob === undefined || (await git.ask('cat-file', '-e', file.blob)) !== undefined;
}

function blobAt(git: Git, commit: string, path: string): Promise<string | undefined> {
  return git.ask('rev-parse', '--verify', '--quiet', `${commit}:./${path}`);
}

async function listed(git: Git, path: string, kind: '--cached' | '--unmerged'): Promise<boolean> {
  return Boolean(await git.ask('ls-files', kind, '--', `:(literal)${path}`));
}
