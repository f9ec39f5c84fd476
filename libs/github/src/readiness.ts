import type { MergeReadiness, OpenCheck } from './reads.js';
import type { PullRequestWait } from './pull-request-state.js';

/** Checks appear some time after a push, so a commit counts as having none only after this long. */
const CHECKS_APPEAR_MS = 60_000;
/** GitHub's time limit for a job. */
const LONGEST_CHECK_MS = 6 * 3_600_000;
const NAMED_CHECKS = 5;

export function describeFaults(
  { checks, changeRequests, mergeState }: MergeReadiness,
  target: string,
): string[] {
  return [
    ...(mergeState === 'dirty' ? [`It has a merge conflict with ${target}.`] : []),
    ...describeFailedChecks(checks),
    ...changeRequests.flatMap(({ reviewer, comments }) =>
      comments === undefined ? [] : `${reviewer} has requested changes:\n${comments}`,
    ),
  ];
}

export function describeFailedChecks(checks: OpenCheck[]): string[] {
  return checks
    .filter(({ state, failsOnTarget }) => state === 'failed' && !failsOnTarget)
    .map(({ name, details }) => `The check "${name}" has failed${details ? `:\n${details}` : '.'}`);
}

export function waitOnGithub(
  readiness: MergeReadiness,
  target: string,
  age: number,
): PullRequestWait | undefined {
  const { checks, hasChecks, changeRequests, reviewers, mergeState } = readiness;
  const named = (state: OpenCheck['state']): string => {
    const names = [
      ...new Set(checks.filter((check) => check.state === state).map(({ name }) => name)),
    ].sort();
    return `${names.slice(0, NAMED_CHECKS).join(', ')}${names.length > NAMED_CHECKS ? ' and others' : ''}`;
  };
  const onPerson = (text: string): PullRequestWait => ({ text, person: 'github' });

  if (named('failed'))
    return onPerson(
      `fails checks that ${target} fails too (${named('failed')}); it goes on when ${target} is mended`,
    );
  if (named('stopped'))
    return onPerson(`has checks that were cancelled or need approval to run: ${named('stopped')}`);
  if (named('pending'))
    return age < LONGEST_CHECK_MS
      ? { text: `waits for its checks: ${named('pending')}` }
      : onPerson(`has waited over six hours for its checks: ${named('pending')}`);
  if (!hasChecks && age < CHECKS_APPEAR_MS) return { text: 'waits for its checks to appear' };

  const awaited = [...new Set([...changeRequests.map(({ reviewer }) => reviewer), ...reviewers])];
  if (awaited.length > 0) return onPerson(`waits for a review by ${awaited.join(', ')}`);
  if (mergeState === 'draft') return onPerson('is a draft');
  if (mergeState === 'blocked')
    return onPerson(`waits for a review, or for something else that the rules of ${target} require`);
  return undefined;
}
