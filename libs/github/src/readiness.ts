import type { Landing } from '#contracts';
import type { MergeReadiness, OpenCheck, UnmetRules } from './reads.js';
import type { PullRequestWait } from './pull-request-state.js';

interface Situation {
  target: string;
  /** How long the pull request has had its head. */
  age: number;
  strategy: Landing['strategy'];
  isApprovedByAgent: boolean;
}

type Review = { id: number | string; author: string; text: string };

/** Checks appear some time after a push, so a commit counts as having none only after this long. */
const CHECKS_APPEAR_MS = 60_000;
/** GitHub's time limit for a job. */
const LONGEST_CHECK_MS = 6 * 3_600_000;
/** Some CI services report only when they end. */
const REQUIRED_CHECK_MS = 3_600_000;
const NAMED_CHECKS = 5;

export function describeFaults(readiness: MergeReadiness, target: string): string[] {
  return [
    ...(readiness.mergeState === 'dirty' ? [`It has a merge conflict with ${target}.`] : []),
    ...describeFailedChecks(readiness.checks),
    ...unansweredReviews(readiness).map(({ text }) => text),
  ];
}

export function unansweredReviews({ changeRequests, remarks }: MergeReadiness): Review[] {
  return [
    ...changeRequests.flatMap(({ id, reviewer: author, comments }) =>
      comments === undefined ? [] : { id, author, text: `${author} has requested changes:\n${comments}` },
    ),
    ...remarks.flatMap(({ id, author, text }) =>
      text === undefined ? [] : { id, author, text: `${author} remarks:\n${text}` },
    ),
  ];
}

export function describeFailedChecks(checks: OpenCheck[]): string[] {
  return checks
    .filter(isOwnFailure)
    .map(({ name, details }) => `The check "${name}" has failed${details ? `:\n${details}` : '.'}`);
}

export function waitOnGithub(
  readiness: MergeReadiness,
  { target, age, strategy, isApprovedByAgent }: Situation,
): PullRequestWait | undefined {
  const {
    checks,
    hasChecks,
    hasHiddenChecks,
    changeRequests,
    remarks,
    reviewers,
    mergeState,
    unmet,
    forbidden,
  } = readiness;
  const named = (isWanted: (check: OpenCheck) => boolean | undefined): string =>
    nameList(checks.filter(isWanted).map(({ name }) => name));
  const [broken, stopped, pending, unjudged] = [
    named((check) => check.failsOnTarget),
    named(({ state }) => state === 'stopped'),
    named(({ state }) => state === 'pending'),
    named((check) => check.isRunningOnTarget),
  ];
  const isOverdue = age >= LONGEST_CHECK_MS;

  if (forbidden.includes(strategy) && !unmet?.hasMergeQueue)
    return onPerson(`cannot be merged: ${strategyAdvice(strategy, target)}`);
  if (broken)
    return onPerson(`fails checks that ${target} fails too (${broken}); it goes on when ${target} is mended`);
  if (stopped) return onPerson(`has checks that were cancelled or need approval to run: ${stopped}`);
  if (pending)
    return isOverdue
      ? onPerson(`has waited over six hours for its checks: ${pending}`)
      : { text: `waits for its checks: ${pending}` };
  if (unjudged)
    return {
      text: `fails ${unjudged}, and waits to see whether ${target} does too`,
      person: isOverdue ? 'github' : undefined,
    };
  if (!hasChecks && age < CHECKS_APPEAR_MS) return { text: 'waits for its checks to appear' };
  if (hasHiddenChecks && mergeState === 'unstable') {
    const text =
      'has a check that has not passed, and that this token may not read; a classic token with the repo scope may';
    return { text, person: age < REQUIRED_CHECK_MS ? undefined : 'github' };
  }

  const awaited = [...new Set([...changeRequests.map(({ reviewer }) => reviewer), ...reviewers])];
  if (awaited.length > 0) return onPerson(`waits for a review by ${awaited.join(', ')}`);
  const remarked = nameList(remarks.flatMap(({ author, isByBot }) => (isByBot ? [] : author)));
  if (remarked && isApprovedByAgent)
    return { text: `was reworked for the remarks of ${remarked}`, person: 'accept' };
  if (mergeState === 'draft') return onPerson('is a draft');
  return mergeState === 'blocked' ? waitOnRules(unmet, target, age) : undefined;
}

/** For a pull request that a person merges, by any method. Its failed checks have had their tasks by now. */
export function waitOnPerson(readiness: MergeReadiness, target: string, age: number): PullRequestWait {
  const failed = readiness.checks.filter(isOwnFailure).map(({ name }) => name);
  if (failed.length > 0) return onPerson(`still fails ${nameList(failed)}`);
  const situation = { target, age, strategy: 'merge', isApprovedByAgent: false } as const;
  return waitOnGithub({ ...readiness, forbidden: [] }, situation) ?? onPerson('is ready for you to merge');
}

export function strategyAdvice(strategy: Landing['strategy'], target: string): string {
  const other = strategy === 'merge' ? 'squash' : 'merge';
  return `GitHub allows no ${strategy} commit on ${target}; allow that, or set landing.strategy to ${other}`;
}

/** With a merge queue, `blocked` may only mean that the queue must be used. It refuses what is not ready, and says why. */
function waitOnRules(
  unmet: UnmetRules | undefined,
  target: string,
  age: number,
): PullRequestWait | undefined {
  if (unmet?.checks.length)
    return {
      text: `waits for required checks that have not reported: ${nameList(unmet.checks)}`,
      person: age < REQUIRED_CHECK_MS ? undefined : 'github',
    };
  if (unmet?.needsApproval)
    return onPerson("waits for an approving review, from another account than the token's");
  if (unmet?.hasOpenThreads) return onPerson('waits for its open threads to be resolved');
  if (unmet?.hasMergeQueue) return undefined;
  return {
    text: `waits for something that the rules of ${target} require`,
    person: age < CHECKS_APPEAR_MS ? undefined : 'github',
  };
}

function isOwnFailure({ state, failsOnTarget, isRunningOnTarget }: OpenCheck): boolean {
  return state === 'failed' && !failsOnTarget && !isRunningOnTarget;
}

function onPerson(text: string): PullRequestWait {
  return { text, person: 'github' };
}

function nameList(all: string[]): string {
  const names = [...new Set(all)].sort();
  return `${names.slice(0, NAMED_CHECKS).join(', ')}${names.length > NAMED_CHECKS ? ' and others' : ''}`;
}
