import { featureOf, OPERATIONS, parseTaskName } from '#contracts';
import type { Fact, JsonObject } from '#contracts';
import { Worktree } from '#git';
import type { Git, Note } from '#git';
import type { Workspace } from '#workspace';

export interface Push {
  branch: string;
  commit: string;
  /** In epoch seconds. */
  time: number;
}

const TYPES = {
  'post-commit': 'git:committed',
  'post-merge': 'git:merged',
  'post-checkout': 'git:checked-out',
  'pre-push': 'git:pushed',
};
const MESSAGE_CHARACTERS = 10_000;
const MOST_PUSHES = 1000;

/** None for a checkout that only restored files, or that made a new worktree. */
export async function factOf(
  { hook, argument, isSwitch, commit, branch }: Note,
  git: Git,
  workspace: Workspace,
): Promise<Fact | undefined> {
  if (hook === 'post-checkout' && (!isSwitch || /^0+$/.test(argument))) return undefined;
  const type = TYPES[hook];
  const message = await git.ask(
    'log',
    '-1',
    '--no-show-signature',
    '--format=%B',
    '--end-of-options',
    commit,
    '--',
  );
  const task = (await Worktree.list(workspace)).find((worktree) => worktree.branch === branch);
  const data: JsonObject = {
    operation: OPERATIONS.get(type),
    branch,
    feature: branch && featureOf(branch) !== branch ? featureOf(branch) : undefined,
    commitHash: commit,
    commitMessage: message?.trim().slice(0, MESSAGE_CHARACTERS),
    remote: hook === 'pre-push' ? argument : undefined,
    ...(task && parseTaskName(task.subject)),
  };
  return { type, subject: task?.subject ?? (branch === undefined ? 'HEAD' : `refs/heads/${branch}`), data };
}

/** git has no hook for a push that has succeeded, but it logs one where it moves the remote-tracking branch. Oldest first. */
export async function pushesTo(remote: string, git: Git): Promise<Push[]> {
  const log = await git.ask(
    ...[
      'log',
      '--walk-reflogs',
      '--no-show-signature',
      `--remotes=${remote}`,
      '--grep-reflog=^update by push',
    ],
    ...[`--max-count=${MOST_PUSHES}`, '--date=unix', '--format=%H %gD'],
  );
  const entries = [...(log ?? '').matchAll(/^(\w+) (?:refs\/remotes\/)?(.+)@\{(\d+)\}$/gm)];
  return entries
    .map(([, commit = '', ref = '', time]) => ({
      commit,
      branch: ref.slice(remote.length + 1),
      time: Number(time),
    }))
    .filter(({ branch }) => branch !== 'HEAD' && branch !== '')
    .reverse();
}
