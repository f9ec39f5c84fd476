import { isAgentEvent, messageOf, taskNamedIn } from '#contracts';
import type { JsonObject, WorktreeSettings } from '#contracts';
import { implement } from '#engine/worker';
import type { Attempt, Executor, Renderable } from '#engine/worker';
import type { Git } from '#git';
import { rootAround, worktreeVariables } from '#workspace';
import { Worktree } from '../git/worktree.js';
import { ensureWorktree, gitOf, hasWorktree } from './task-worktree.js';
import { ensureTasklessWorktree, worktreeWithWork } from './taskless-worktree.js';

const HANDOVER_MS = 60_000;

export interface CheckoutAttempt extends Attempt {
  worktree?: Worktree;
}

/** With `canUseHandover`, work that was done on another machine may need no checkout on this one. */
export function implementInCheckout<Fields, Input>(
  definition: Renderable<Fields, Input>,
  run: (input: Input, attempt: CheckoutAttempt) => Promise<JsonObject>,
  canUseHandover?: (git: Git) => Promise<boolean>,
): Executor {
  return {
    ...implement(definition, run),
    prepare: (fields, attempt) => attachWorktree(fields, attempt, canUseHandover),
  };
}

/** For a program that may use git in the worktree: it finds the base branch up to date, and its commits are handed over. */
export async function withCurrentBranches<Result>(
  attempt: CheckoutAttempt,
  run: () => Promise<Result>,
): Promise<Result> {
  const { worktree } = attempt;
  await worktree?.offerBase(gitOf(attempt));
  try {
    return await run();
  } finally {
    if (worktree?.hasNewCommits) await handOver(worktree, attempt);
  }
}

/** A failure is only logged: the work is still in the checkout, and a submit says what is wrong. */
export async function handOver(worktree: Worktree, attempt: Attempt): Promise<void> {
  // A run that was stopped has work too.
  const git = gitOf({ ...attempt, signal: AbortSignal.timeout(HANDOVER_MS) });
  await worktree
    .withWork(git, (work) => work.handOver())
    .catch((error: unknown) => {
      attempt.log.warn(
        { subject: worktree.subject },
        `cannot record the work on its branch: ${messageOf(error)}`,
      );
    });
}

/** Falling back to the main checkout would let a guard test the wrong code. */
export function workingFolderOf({ workspace, worktree, variables }: CheckoutAttempt): string {
  const { triggerType, cwd } = variables;
  if (!worktree)
    return isAgentEvent(triggerType) && typeof cwd === 'string' ? rootAround(workspace, cwd) : workspace.root;
  const { problem } = worktree;
  if (problem !== undefined) throw new Error(problem);
  return worktree.folder;
}

/**
 * An action that has `worktreeSettings` waits for a session that is making the worktree. If that session is still
 * queued, the action makes the worktree, since it must not run in the main checkout meanwhile.
 */
async function attachWorktree(
  fields: JsonObject,
  attempt: CheckoutAttempt,
  canUseHandover?: (git: Git) => Promise<boolean>,
): Promise<void> {
  const settings = fields.worktreeSettings as WorktreeSettings | undefined;
  const subject = taskNamedIn(attempt.variables);
  if (subject === undefined) return settings && attachWorkflowWorktree(settings, attempt);
  const worktree = new Worktree(attempt.workspace, subject);
  if (!(await hasWorktree(worktree, settings?.areInUse, attempt))) return;
  attempt.worktree = worktree;
  Object.assign(attempt.env, worktree.variables);
  if (!settings || !worktree.isPending) return;
  if (worktree.record.state === 'elsewhere' && (await canUseHandover?.(gitOf(attempt)))) return;
  await ensureWorktree(worktree, settings, attempt, (text) => {
    attempt.log.info({ subject }, text);
  });
  Object.assign(attempt.variables, worktreeVariables(attempt.variables, worktree));
}

/** The hooks on an agent's own calls run where that agent is, and nothing is merged under it. */
async function attachWorkflowWorktree(settings: WorktreeSettings, attempt: CheckoutAttempt): Promise<void> {
  const { workflowId, triggerType } = attempt.variables;
  if (typeof workflowId !== 'string' || isAgentEvent(triggerType)) return;
  attempt.worktree = await worktreeWithWork(workflowId, attempt);
  if (!attempt.worktree) return;
  await ensureTasklessWorktree(attempt.worktree, settings, attempt, (text) => {
    attempt.log.info({ workflowId }, text);
  });
}
