import { usesPullRequests } from '#contracts';
import type { Landing } from '#contracts';
import { needsPerson } from '#contracts/findings';
import type { Finding } from '#contracts/findings';
import type { IndexedTask } from '#tasks';
import type { Task } from '#tasks/api';

export type Approved = Omit<Task, 'body' | 'metadata'>;

export type Hold =
  | { on: 'changes-in-place'; files: string[] }
  | { on: 'findings'; findings: Finding[] }
  | { on: 'reverted-work'; reverted: IndexedTask }
  | { on: 'landing-unset' | 'untested' };

/** `reverted` is the work that the task builds on. */
export function holdOn(
  task: Approved,
  landing: Landing | undefined,
  reverted?: IndexedTask,
): Hold | undefined {
  const { approvedBy, changedInPlace } = task;
  if (changedInPlace) return { on: 'changes-in-place', files: changedInPlace };
  if (!landing) return { on: 'landing-unset' };
  if (reverted) return { on: 'reverted-work', reverted };
  const findings = task.findings?.filter(needsPerson) ?? [];
  if (approvedBy === 'agent' && findings.length > 0) return { on: 'findings', findings };
  // A pull request may yet be tested by its checks.
  return !usesPullRequests(landing) && needsChecks(task, landing) ? { on: 'untested' } : undefined;
}

export function needsChecks({ approvedBy }: Approved, { verify, allowsUntested }: Landing): boolean {
  return approvedBy === 'agent' && verify.length === 0 && !allowsUntested;
}
