import { followUpOn } from './chain-pull-request.js';
import type { ChainStanding } from './chain-pull-request.js';
import { amend, notingTargetFailure, publish, verify, wait } from './pull-request-moves.js';
import type { Published, PullRequestContext, PullRequestDecision } from './pull-request-moves.js';
import { digestOfShown } from './pull-request-state.js';
import { describeFailedChecks, waitOnPerson } from './readiness.js';
import type { MergeReadiness } from './reads.js';

/** A person merges a chain's pull request. It is a draft until the chain has ended, and its branch has passed verify. */
export function onChainReadiness(
  state: Published,
  readiness: MergeReadiness,
  context: PullRequestContext,
  chain: ChainStanding,
): PullRequestDecision {
  const { phase, pull, pushed } = state;
  const { target, now, isPaused } = context;
  const { base, checks, mergeState } = readiness;
  if (isPaused) return wait(state);
  const updateBranch = (): PullRequestDecision =>
    publish(amend(state, { updatedTo: base, failedWithTarget: undefined }), phase.entry, context, true);
  if (phase.failedWithTarget && describeFailedChecks(checks).length > 0) return updateBranch();
  const followUp = followUpOn(readiness, { url: pull.url, head: pushed.head }, chain);
  if (followUp) return { ...wait(state), followUp };
  const verifying = chain.isComplete && !phase.queue.verified ? verify(state, base, context) : undefined;
  if (verifying && 'decision' in verifying) return verifying.decision;

  const refreshed = publish(state, phase.entry, context);
  if (refreshed.step?.step === 'publish' && digestOfShown(refreshed.step) !== state.shown) return refreshed;
  if (!chain.isComplete) return wait(state, { text: 'is a draft until its chain has ended' });
  if (mergeState === 'dirty' && phase.updatedTo !== base) return updateBranch();
  const age = Date.parse(now) - Date.parse(pushed.time);
  return wait(notingTargetFailure(state, checks), waitOnPerson(readiness, target, age));
}
