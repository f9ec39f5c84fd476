import type { LandingStep, WaitReason } from '#contracts';
import { onApproval, UNTESTED_ADVICE } from '../../landing/src/holds.js';
import type { WaitingFor } from '../../tasks/src/api/views.js';
import { subjectOf } from '../../tasks/src/board.js';
import type { TaskEntry } from '../../tasks/src/board.js';
import { ON_RESUME, onJob } from '../../tasks/src/waits.js';
import type { PullRequestState } from './pull-request-state.js';

/** A task's pull request as Hookline last saw it. */
export interface PullRequestView {
  state: PullRequestState;
  /** The execution of the latest step, if nothing has been learnt since. */
  executionId?: string;
  /** That step, until it has ended. */
  running?: LandingStep;
  /** Why that step is not running. */
  reason?: WaitReason;
}

/** Fewer failures in a row than this are likely to pass by themselves. */
const ERRORS_FOR_A_PERSON = 3;

export function waitOnPullRequest(
  { task, movedAt }: TaskEntry,
  { state, running, executionId, reason }: PullRequestView,
  isPaused: boolean,
): WaitingFor {
  const { pull, approval, merged, obstacle, errors = 0, unreadable } = state;
  const its = `its pull request${pull ? ` ${pull.url}` : ''}`;
  const base = { kind: 'pull-request', url: pull?.url } as const;
  const retry = `hookline task retry ${subjectOf(task)}`;

  if (obstacle && state.latest?.movedAt === movedAt) {
    const needsPerson = obstacle.kind !== 'error' || errors >= ERRORS_FOR_A_PERSON;
    const text = `${its} ${merged ? 'is merged, but the merge cannot be pulled' : 'cannot go on'}: ${obstacle.reason}`;
    return { ...base, text, needsPerson, command: retry, until: obstacle.retryAt, executionId };
  }
  if (running) return onJob({ ...base, text: `${its} ${describeStep(running)}`, executionId }, reason);
  if (unreadable !== undefined)
    return {
      ...base,
      text: `${its} cannot be read: ${unreadable}`,
      needsPerson: true,
      command: 'hookline doctor',
    };

  const wait = approval?.entry.queuedAt === movedAt && !merged ? approval.wait : undefined;
  if (wait?.person === 'approve')
    return { ...onApproval(task, `${its} ${wait.text}; ${UNTESTED_ADVICE}`), url: pull?.url };
  if (wait) {
    const command = wait.person && { retry, github: `gh pr view --web ${pull?.url}` }[wait.person];
    return { ...base, text: `${its} ${wait.text}`, needsPerson: command !== undefined, command };
  }
  if (isPaused && !merged) return { ...ON_RESUME, url: pull?.url };
  return { ...base, text: `${its} is about to be ${pull ? 'looked at' : 'opened'}`, needsPerson: false };
}

function describeStep({ step, target }: LandingStep): string {
  if (step === 'publish') return 'is being pushed';
  if (step === 'verify') return `is being verified on ${target}`;
  if (step === 'update') return 'cannot be merged, and the task is being sent back';
  if (step === 'pull') return `is merged, and ${target} is being pulled`;
  return step === 'close' ? 'is being closed' : `is being merged into ${target}`;
}
