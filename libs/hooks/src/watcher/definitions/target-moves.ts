import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { DEFINITION_FOLDERS, LIMITS } from '#contracts';
import type { FileContent, SeenTarget } from '#contracts';
import { tipOf } from '#git';
import type { Git } from '#git';
import { contentOf } from '../../files/bytes.js';
import { isDefinitionPath } from '../../files/definition-paths.js';
import type { Move } from '../../person-changes.js';
import type { Period, Runs } from './runs.js';

interface Entry {
  commit: string;
  /** In epoch seconds. */
  time: number;
  message: string;
}

/** Blobs by path. A link has no blob, as its content is elsewhere. */
type Tree = Map<string, string | undefined>;

const LINK_MODE = '120000';

/** Only the moves that changed a definition file, oldest first. */
export async function movesSince(
  git: Git,
  last: SeenTarget,
  runs: Runs,
): Promise<{ moves: Move[]; target: SeenTarget }> {
  const { branch } = last;
  const entries = await entriesSince(git, last);
  const moves: Move[] = [];
  let from = last.commit;
  for (const [index, { commit, time, message }] of entries.entries()) {
    const earlier = from === undefined ? undefined : await git.commitOf(from);
    from = commit;
    // A branch that is made from an old commit brings no change.
    if (earlier === undefined && !message.startsWith('commit (initial)')) continue;
    const [old, now]: [Tree, Tree] = [
      earlier ? await treeOf(git, earlier) : new Map(),
      await treeOf(git, commit),
    ];
    const changes: Move['changes'] = [];
    for (const path of new Set([...old.keys(), ...now.keys()])) {
      const blob = now.get(path);
      if (blob === old.get(path) || (now.has(path) && blob === undefined)) continue;
      const content = blob === undefined ? undefined : await contentAt(git, path, blob);
      changes.push({ path, content, isTasksCommit: await isTasksCommit(git, commit, path) });
    }
    if (changes.length === 0) continue;
    const period = await periodOf(git, branch, time, index === entries.length - 1);
    const isForward = earlier === undefined || (await git.contains(commit, earlier));
    moves.push({ message, isForward, changes, ...(await runs.during(period)) });
  }
  const { commit, time } = entries.at(-1) ?? last;
  return { moves, target: { branch, commit, time } };
}

export async function targetNow(git: Git, branch: string): Promise<SeenTarget> {
  const { commit, time } = (await entriesSince(git, { branch })).at(-1) ?? {};
  return { branch, commit, time };
}

export async function filesAt(git: Git, commit: string): Promise<Map<string, FileContent>> {
  const files = new Map<string, FileContent>();
  for (const [path, blob] of await treeOf(git, commit))
    if (blob !== undefined) files.set(path, await contentAt(git, path, blob));
  return files;
}

/** A move that the reflog lacks, because it is off or has expired, is one entry with no message. */
async function entriesSince(git: Git, last: SeenTarget): Promise<Entry[]> {
  const tip = await tipOf(git, last.branch);
  if (tip === undefined) return [];
  const log = await reflogOf(git, last.branch);
  const seenAt = log.findLastIndex(({ commit, time }) => commit === last.commit && time === last.time);
  const entries = seenAt < 0 ? log.filter(({ time }) => time >= (last.time ?? 0)) : log.slice(seenAt + 1);
  if ((entries.at(-1) ?? last).commit === tip) return entries;
  return [...entries, { commit: tip, time: Math.floor(Date.now() / 1000), message: '' }];
}

async function reflogOf(git: Git, branch: string): Promise<Entry[]> {
  const format = ['--date=unix', '--format=%H %gd %gs'];
  const lines = await git.lines('log', '--walk-reflogs', ...format, `refs/heads/${branch}`, '--');
  return lines.reverse().map((line) => {
    const [, commit = '', time, message = ''] = /^(\w+) \S*@\{(\d+)\} ?(.*)$/s.exec(line) ?? [];
    return { commit, time: Number(time), message };
  });
}

/** The reflog counts in seconds, but its file knows when the latest move was to the millisecond. */
async function periodOf(git: Git, branch: string, time: number, isLatest: boolean): Promise<Period> {
  const log = await stat(join(await git.sharedFolder(), 'logs/refs/heads', branch)).catch(() => undefined);
  const isExact = isLatest && log && Math.floor(log.mtimeMs / 1000) === time;
  return isExact ? [log.mtimeMs, log.mtimeMs] : [time * 1000, (time + 1) * 1000];
}

async function treeOf(git: Git, commit: string): Promise<Tree> {
  const tree: Tree = new Map();
  for (const line of await git.names('ls-tree', '-r', '-z', commit, '--', ...DEFINITION_FOLDERS)) {
    const [, mode, blob, path = ''] = /^(\d+) blob (\w+)\t(.+)$/s.exec(line) ?? [];
    if (isDefinitionPath(path)) tree.set(path, mode === LINK_MODE ? undefined : blob);
  }
  return tree;
}

async function contentAt(git: Git, path: string, blob: string): Promise<FileContent> {
  const size = Number(await git.run('cat-file', '-s', blob));
  if (size > LIMITS.definitionFileBytes) return contentOf(Buffer.alloc(LIMITS.definitionFileBytes + 1));
  // A batch ends the file with a line break of its own, so the file's last one is not trimmed from the output.
  const input = `${blob} ${await git.run('rev-parse', '--show-prefix')}${path}\n`;
  const { exitCode, stdout, stderr } = await git.attempt(['cat-file', '--batch', '--filters'], input);
  return contentOf(exitCode === 0 ? Buffer.from(stdout.slice(stdout.indexOf('\n') + 1)) : new Error(stderr));
}

/** Whether the last change to a file was made on one of Hookline's branches, and not before that branch began. */
async function isTasksCommit(git: Git, tip: string, path: string): Promise<boolean> {
  const commit = (await git.run('rev-list', '-1', tip, '--', `:(literal)${path}`)) || tip;
  const holders = ['--format=%(refname:lstrip=2)', `--contains=${commit}`, 'refs/heads/hookline'];
  for (const branch of await git.lines('for-each-ref', ...holders)) {
    const [start] = await reflogOf(git, branch);
    if (!start || !(await git.contains(start.commit, commit))) return true;
  }
  return false;
}
