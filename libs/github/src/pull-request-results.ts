import type { MergeResult, PublishResult, PublishStep, PullResult } from '../../landing/src/steps.js';
import { branchOfTask } from '#contracts/branch-names';
import { afterError, afterRun, uncommittedWork } from '../../landing/src/run-results.js';
import type { RunEnd } from '../../landing/src/run-results.js';
import { sentBack, withApproval } from './pull-request-state.js';
import type { PullRequestRun, PullRequestState } from './pull-request-state.js';

export function afterPullRequestStep({ step, state: before }: PullRequestRun, end: RunEnd): PullRequestState {
  const state = { ...before, obstacle: undefined, errors: undefined };
  const { approval, merged } = state;
  if (step.step === 'update' && approval) {
    const run = { step: { ...step, target: step.fetch ?? step.target }, state: approval.queue };
    const { state: queue, verdicts } = afterRun(run, end);
    return withApproval(state, { queue, rejection: verdicts[0]?.reason });
  }
  if ('error' in end) return { ...before, ...afterError(before.errors ?? 0, end) };

  if (step.step === 'publish') return afterPublish(state, step, end.output as PublishResult, end.time);
  if (step.step === 'verify' && approval)
    return withApproval(state, { queue: afterRun({ step, state: approval.queue }, end).state });
  if (step.step === 'merge') return afterMerge(state, end.output as MergeResult);
  if (step.step === 'pull' && merged) {
    const pulled = end.output as PullResult;
    if (pulled.result === 'obstructed') return { ...state, obstacle: uncommittedWork(pulled, end) };
    return { ...state, merged: { ...merged, isPulled: pulled.result === 'moved' || undefined } };
  }
  return step.step === 'close' ? { pushed: state.pushed } : state;
}

function afterPublish(
  state: PullRequestState,
  { subject, target, commit: approved }: PublishStep,
  published: PublishResult,
  now: string,
): PullRequestState {
  const { pull, pushed, approval } = state;
  if (published.result === 'merged') return { ...state, merged: { commit: published.commitHash, approved } };
  if (published.result === 'published') {
    const { head, repository, number, url } = published;
    const time = pushed?.head === head && pull?.number === number ? pushed.time : now;
    const after = { ...state, pull: { repository, number, url }, pushed: { head, approved, time } };
    return withApproval(after, { isPublished: true });
  }
  if (published.result === 'conflict') return sentBack(state, `It has a merge conflict with ${target}.`);
  if (approval?.otherHead)
    return withApproval(state, { otherHead: { ...approval.otherHead, isForeign: true } });
  const foreignBranch = branchOfTask(subject);
  const reason = `Someone else has pushed to ${foreignBranch}. Their commits can land only as part of an approved commit.`;
  return sentBack(withApproval(state, { foreignBranch }), reason);
}

function afterMerge(state: PullRequestState, merge: MergeResult): PullRequestState {
  const { approval, pushed } = state;
  if (merge.result === 'merged')
    return { ...state, merged: { commit: merge.commitHash, approved: pushed?.approved } };
  if (merge.result === 'enqueued') return withApproval(state, { merging: 'enqueued' });
  return withApproval(state, {
    merging: undefined,
    ...(merge.result === 'republish' && { isPublished: undefined }),
    queue: approval && { ...approval.queue, verified: undefined },
  });
}
