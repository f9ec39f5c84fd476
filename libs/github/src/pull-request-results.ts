import { branchOfTask } from '#contracts/branch-names';
import type { StepEnd } from '#engine';
import { afterRun, backOffAfterError, flakesOf, listed, uncommittedWork, withReworkAdvice } from '#landing';
import type { MergeResult, PublishResult, PublishStep, PullResult } from '#landing';
import {
  digestOfShown,
  endedState,
  inPhase,
  isMerged,
  isPublished,
  openPhase,
} from './pull-request-state.js';
import type { PublishedPhase, PullRequestRun, PullRequestState } from './pull-request-state.js';

export function afterPullRequestStep(
  { step, state: before }: PullRequestRun,
  end: StepEnd,
): PullRequestState {
  const { phase, attempt } = before;
  const state = { ...before, attempt: undefined };
  if (phase.name === 'updating-worktree' && step.step === 'update') {
    const reason = withReworkAdvice(phase.reason, phase.branch ?? step.target, end);
    return inPhase(state, {
      name: 'rejecting',
      entry: phase.entry,
      reason,
      conflict: 'error' in end ? undefined : phase.conflict,
    });
  }
  if ('error' in end)
    return { ...state, attempt: attempt && { ...attempt, ...backOffAfterError(attempt.errors, end) } };

  if (step.step === 'close') return endedState(state);
  if (step.step === 'publish') return afterPublish(state, step, end.output as PublishResult, end.time);
  if (isMerged(phase)) {
    const pulled = end.output as PullResult;
    if (pulled.result === 'obstructed')
      return {
        ...state,
        attempt: attempt && { ...attempt, errors: 0, obstacle: uncommittedWork(pulled, end) },
      };
    return pulled.result === 'moved' ? inPhase(state, { ...phase, name: 'pulled' }) : state;
  }
  if (!isPublished(phase)) return state;
  if (step.step === 'merge') return afterMerge(state, phase, end.output as MergeResult);
  const queue = afterRun({ step, state: phase.queue }, end).state;
  const [rejected] = queue.rejected;
  return rejected
    ? inPhase(state, { name: 'updating-worktree', ...rejected })
    : { ...state, phase: { ...phase, queue } };
}

function afterPublish(
  state: PullRequestState,
  step: PublishStep,
  published: PublishResult,
  now: string,
): PullRequestState {
  const { phase, pull, pushed } = state;
  const { subject, target, commit: approved, ofChain } = step;
  if (published.result === 'merged')
    return inPhase(state, { name: 'merged', commit: published.commitHash, approved });
  if (!('entry' in phase) || published.result === 'ended') return state;
  const { entry } = phase;
  if (published.result === 'published') {
    const { head, own, repository, number, url } = published;
    const time = pushed?.head === head && pull?.number === number ? pushed.time : now;
    return {
      ...state,
      phase: isPublished(phase) ? phase : openPhase(entry),
      pull: { repository, number, url },
      pushed: { head, approved, time, own },
      shown: ofChain && digestOfShown(step),
    };
  }
  if (published.result === 'conflict')
    return inPhase(state, {
      name: 'updating-worktree',
      entry,
      reason: `It has a merge conflict with ${target}${published.files?.length ? ` in ${listed(published.files)}` : ''}.`,
      conflict: published.files ?? [],
    });
  if (ofChain) return inPhase(state, { name: 'diverged', entry });
  if (isPublished(phase) && phase.otherHead)
    return { ...state, phase: { ...phase, otherHead: { ...phase.otherHead, isForeign: true } } };
  const branch = branchOfTask(subject);
  const reason = `Someone else has pushed to ${branch}. Their commits can land only as part of an approved commit.`;
  return inPhase(state, { name: 'updating-worktree', entry, reason, branch });
}

function afterMerge(state: PullRequestState, phase: PublishedPhase, merge: MergeResult): PullRequestState {
  switch (merge.result) {
    case 'merged':
      return inPhase(state, {
        name: 'merged',
        commit: merge.commitHash,
        approved: state.pushed?.approved,
        findings: flakesOf(phase.queue),
      });
    case 'enqueued':
      return { ...state, phase: { ...phase, name: 'enqueued' } };
    case 'republish':
      return { ...state, phase: { name: 'publishing', entry: phase.entry } };
    case 'outdated':
      return { ...state, phase: { ...phase, name: 'open', queue: { ...phase.queue, verified: undefined } } };
  }
}
