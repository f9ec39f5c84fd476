import { targetOf } from '#contracts';
import type { Fact, Landing, Step } from '#contracts';
import { chainBranchOf, findTask } from '#tasks';
import type { Board, TaskTransition } from '#tasks';
import { summaryForCommit } from './commit-message.js';
import { isTrial, LANDING_ACTION } from './steps.js';
import type { LandingStep } from './steps.js';

/** How long the git commands of one step may take, with the user's own git hooks and `worktree.setup`. */
const GIT_TIMEOUT_MS = 60 * 60_000;

/**
 * The step that commits a task's worktree and checks the commit, for a task that has a target. A task that was
 * submitted without it, such as before `landing` was set, gets it on approval, as a revert gets its commit.
 */
export function commitStep(
  board: Board,
  { subject, verb, reason: summary, noChanges, message, isElsewhere }: TaskTransition,
  landing: Landing | undefined,
): Step | undefined {
  const { task, isCommitted } = findTask(board, subject);
  const target = chainBranchOf(board)?.name ?? (landing ? targetOf(board.chain, landing) : task.target);
  if (verb === 'take' && isElsewhere) return asStep({ step: 'checkout', target: target ?? '', subject });
  if (target === undefined) return undefined;
  const rules = landing && {
    verify: landing.verify.map(({ command }) => command),
    protect: landing.protect ?? [],
  };
  // A task in progress has its checkout, and its agent must be stopped at once.
  if (verb === 'take' && task.status !== 'in-progress') return asStep({ step: 'checkout', target, subject });
  if (verb === 'approve' && task.reverts && !isCommitted && task.status === 'in-review') {
    const { landed, commits, reason } = task.reverts;
    return asStep({
      step: 'revert',
      target,
      landed,
      commits,
      message: [task.title, reason ?? []].flat().join('\n\n'),
    });
  }
  if (verb === 'submit')
    return asStep({
      step: 'commit',
      target,
      rules,
      message: message ?? task.commitMessage,
      summary: summaryForCommit(summary),
      changes: noChanges ? 'none' : task.joinedAs ? 'optional' : 'required',
    });
  const isChecked = isCommitted && task.target !== undefined;
  return verb === 'approve' && task.status === 'in-review' && !isChecked
    ? asStep({
        step: 'commit',
        target,
        rules,
        message: task.commitMessage,
        changes: 'optional',
        submitted: task.commitHash,
      })
    : undefined;
}

/** `trace` finds the request by its `tasks`. */
export function requestForRun<Run extends { step: LandingStep }>(
  run: Run,
  tasks: string[],
): { step: Step; trigger: Fact; run: Run } {
  const { step, target } = run.step;
  return { step: asStep(run.step), trigger: { type: `landing:${step}`, data: { target, tasks } }, run };
}

function asStep(step: LandingStep): Step {
  const commands = step.step === 'verify' ? step.verify : [];
  return {
    name: `landing.${isTrial(step) ? 'trial' : step.step}`,
    action: {
      type: LANDING_ACTION,
      timeout: commands.reduce((sum, { timeout, retry }) => sum + timeout * (retry + 1), GIT_TIMEOUT_MS),
      retry: { attempts: 1, backoff: 0 },
      blocking: true,
      repeatable: true,
      fields: step,
    },
  };
}
