import { messageOf, parseTaskName, WORKTREE_REQUESTED } from '#contracts';
import type { Config } from '#contracts';
import { branchOfChain } from '#contracts/branch-names';
import { withheldNotes } from '#contracts/task-environment';
import { ActionFailure, runProcess } from '#engine/worker';
import type { Attempt } from '#engine/worker';
import { Git } from '#git';
import { Renderer } from '#templates';
import type { Worktree } from '../git/worktree.js';

export async function ensureWorktree(
  worktree: Worktree,
  { root, copy, setup, base: target }: Config['worktree'],
  attempt: Attempt,
  note: (text: string) => void,
): Promise<void> {
  const { chainId } = parseTaskName(worktree.subject);
  const chain = chainId === undefined ? undefined : await attempt.api(({ chains }) => chains.get(chainId));
  // With `landing`, a chain has a branch of its own only if it names one.
  const hasBranch = chain && (target === undefined || typeof chain.metadata.branch === 'string');
  await worktree.ensure(new Git(attempt.workspace.root, attempt.signal, attempt.env), {
    root,
    copy,
    target,
    note,
    base: hasBranch ? branchOfChain(chain) : undefined,
    setup: (folder) => runSetup(setup, folder, attempt),
    describe: (error) => attempt.secrets.redact(messageOf(error)),
  });
}

export async function runSetup(setup: string | undefined, cwd: string, attempt: Attempt): Promise<void> {
  if (setup === undefined) return;
  const { script, env } = new Renderer({ ...attempt.variables, secrets: attempt.secrets.values }).command(
    setup,
  );
  await runProcess({ argv: ['/bin/sh', '-c', script], cwd, env, input: '' }, attempt).catch(
    (error: unknown) => {
      const output = error instanceof ActionFailure ? error.output : undefined;
      const message = [`worktree.setup ${messageOf(error)}`, ...withheldNotes(output?.withheldEnv)].join(
        '. ',
      );
      throw new ActionFailure(message, output);
    },
  );
}

/** Sets the variables by which a setup tells worktrees apart. A temporary checkout has a made-up `subject`. */
export function asTask(
  attempt: Attempt,
  subject: string,
  { branch, folder }: Pick<Worktree, 'branch' | 'folder'>,
): Attempt {
  const { taskId, chainId } = parseTaskName(subject);
  const task = { id: taskId, chainId, branch, worktree: folder };
  return { ...attempt, variables: { ...attempt.variables, taskId, chainId, branch, task } };
}

/**
 * The history is asked only if the configuration gives sessions worktrees, since an action that asks for a worktree by
 * itself writes the record at once.
 */
export async function hasWorktree(
  { hasRecord, subject }: Worktree,
  areWorktreesInUse: boolean | undefined,
  attempt: Attempt,
): Promise<boolean> {
  if (hasRecord || !areWorktreesInUse) return hasRecord;
  const { items } = await attempt.api(({ events }) =>
    events.list({ type: WORKTREE_REQUESTED, subject, limit: 1 }),
  );
  return items.length > 0;
}
