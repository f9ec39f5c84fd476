import { Worktree } from '#checkouts/git';
import { featureOf, firstCharacters, OPERATIONS, parseTaskName } from '#contracts';
import type { Fact, JsonObject } from '#contracts';
import { parseTasklessOwner } from '#contracts/checkout-owners';
import type { Git, Note } from '#git';
import type { Workspace } from '#workspace';
import type { Push } from './pushes.js';

const TYPES = {
  'post-commit': 'git:committed',
  'post-merge': 'git:merged',
  'post-checkout': 'git:checked-out',
  'pre-push': 'git:pushed',
};
const MESSAGE_CHARACTERS = 10_000;

/** A checkout that only restored files or made a worktree gives no event. A push needs `push`. */
export async function factOf(
  note: Note,
  push: Push | undefined,
  git: Git,
  workspace: Workspace,
): Promise<Fact | undefined> {
  const { hook, argument, isSwitch } = note;
  if (hook === 'post-checkout' && (!isSwitch || /^0+$/.test(argument))) return undefined;
  const type = TYPES[hook];
  const ref = push?.ref ?? (note.branch === undefined ? 'HEAD' : `refs/heads/${note.branch}`);
  const [, branch, tag] = /^refs\/(?:heads\/(.+)|tags\/(.+))$/.exec(ref) ?? [];
  const commit = push ? ((await git.commitOf(push.object)) ?? push.object) : note.commit;
  const message = await git.ask('log', '-1', '--format=%B', '--end-of-options', commit, '--');
  const task = (await Worktree.list(workspace)).find(
    (worktree) => worktree.branch === branch && !parseTasklessOwner(worktree.subject),
  );
  const data: JsonObject = {
    operation: OPERATIONS.get(type),
    branch,
    tag,
    feature: branch && featureOf(branch) !== branch ? featureOf(branch) : undefined,
    commitHash: commit,
    commitMessage: message && firstCharacters(message.trim(), MESSAGE_CHARACTERS),
    remote: push && argument,
    ...(task && parseTaskName(task.subject)),
  };
  return { type, subject: task?.subject ?? ref, data };
}
