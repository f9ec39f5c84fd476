import { isJsonObject, messageOf, parseTaskName } from '#contracts';
import type { Config, JsonObject, WorktreeSettings } from '#contracts';
import { branchOfChain } from '#contracts/branch-names';
import { withheldNotes } from '#contracts/task-environment';
import { Git } from '#git';
import { Renderer } from '#templates';
import { ActionFailure } from '../../../engine/src/worker/attempt.js';
import type { Attempt } from '../../../engine/src/worker/attempt.js';
import { runProcess } from '../../../engine/src/worker/processes/run-process.js';
import { Worktree } from '../git/worktree.js';

/** Checks out a task's worktree, copies into it and runs its setup, unless that is done. */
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

/**
 * An attempt with the variables by which a setup tells worktrees apart, for a checkout that is not that of its event's
 * task. A temporary checkout has a made-up `subject`.
 */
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
 * For an action that runs in its task's worktree. If a session is making that, the action waits for it. If the
 * session is still queued, the action makes it, since it must not run in the main checkout meanwhile.
 */
export async function awaitWorktree(
  worktree: Worktree,
  settings: WorktreeSettings,
  attempt: Attempt,
): Promise<void> {
  const isWanted = worktree.isWanted || (await hasWorktreeSession(worktree.subject, settings.roles, attempt));
  if (!isWanted || !worktree.isPending) return;
  await ensureWorktree(worktree, settings, attempt, (text) => {
    attempt.log.info({ subject: worktree.subject }, text);
  });
}

/** Whether the task has ever had a session that wants a worktree, even one that has not started. */
export async function hasWorktreeSession(
  subject: string,
  roles: string[],
  attempt: Attempt,
): Promise<boolean> {
  if (roles.length === 0) return false;
  const { items } = await attempt.api(({ events }) =>
    events.list({ type: 'session:created', subject, limit: 1000 }),
  );
  return items.some(({ data }) => data.worktree ?? roles.includes(data.role as string));
}

export function worktreeVariables(variables: JsonObject, { branch, folder }: Worktree): JsonObject {
  return {
    branch: variables.branch ?? branch,
    task: { ...(isJsonObject(variables.task) && variables.task), branch, worktree: folder },
  };
}
