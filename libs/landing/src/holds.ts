import { usesPullRequests } from '#contracts';
import type { Landing } from '#contracts';
import type { Task, WaitingFor } from '../../tasks/src/api/views.js';
import { subjectOf } from '../../tasks/src/board.js';
import type { IndexedTask } from '../../tasks/src/plan-index.js';
import { onPerson, onRevertedWork } from '../../tasks/src/waits.js';
import { listed } from './run-results.js';

export type Approved = Omit<Task, 'body' | 'metadata'>;

export const UNTESTED_ADVICE = 'set landing.verify, or "verify: none" to land untested work';

/** Why an approved task stays out of its merge queue, if it does. `reverted` is the work that it builds on. */
export function holdOn(
  task: Approved,
  landing: Landing | undefined,
  reverted?: IndexedTask,
): WaitingFor | undefined {
  const { commitHash = '', target = 'its target', approvedBy, protectedFiles, changedInPlace } = task;
  if (changedInPlace) {
    const why = `its agent worked in your own checkout, where nothing is verified or landed; commit or undo ${listed(changedInPlace)} first`;
    return onApproval(task, why);
  }
  if (!landing) {
    const text = `it is approved, but "landing" is no longer set; set it again, or merge ${commitHash.slice(0, 12)} into ${target} yourself`;
    return onPerson('landing', text, `task reject ${subjectOf(task)}`);
  }
  if (reverted) return onRevertedWork(reverted);
  if (approvedBy === 'agent' && protectedFiles)
    return onApproval(task, `it changes Hookline's definitions: ${listed(protectedFiles)}`);
  // A pull request may yet be tested by its checks.
  return !usesPullRequests(landing) && needsChecks(task, landing)
    ? onApproval(task, `nothing would test it; ${UNTESTED_ADVICE}`)
    : undefined;
}

/** Whether the task would land untested on an agent's word. */
export function needsChecks({ approvedBy }: Approved, { verify, allowsUntested }: Landing): boolean {
  return approvedBy === 'agent' && verify.length === 0 && !allowsUntested;
}

/** The command names the commit, so that it cannot approve a later one that nobody has looked at. */
export function onApproval(task: Approved, why: string): WaitingFor {
  const commit = task.commitHash === undefined ? '' : ` --commit ${task.commitHash.slice(0, 12)}`;
  return onPerson(
    'approval',
    `it needs your approval, as ${why}`,
    `task approve ${subjectOf(task)}${commit}`,
  );
}
