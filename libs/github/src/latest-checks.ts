import type { OpenCheck } from './reads.js';

/** A workflow run, a check run or a commit status. Of two of one kind, the one with the greater `id` is newer. */
export interface ReportedCheck {
  id: number;
  name: string;
  /** `null` while it runs. */
  conclusion: string | null;
  /** The workflow or the app that reports it. */
  source: string;
  suite?: number;
  url?: string | null;
  summary?: string | null;
  jobId?: number;
}

export type Check = ReportedCheck & { state: OpenCheck['state'] | 'passed' };

const STATES: Partial<Record<string, Check['state']>> = {
  success: 'passed',
  neutral: 'passed',
  skipped: 'passed',
  pending: 'pending',
  cancelled: 'stopped',
  stale: 'stopped',
  action_required: 'stopped',
};

/**
 * The checks of one commit that count. An edited title or a label can start a workflow again, and GitHub goes on listing
 * the earlier run with its jobs.
 */
export function latestChecks(workflowRuns: ReportedCheck[], others: ReportedCheck[]): Check[] {
  const runs = newest(workflowRuns, ({ source }) => source);
  const isOutdated = ({ source, suite, conclusion }: ReportedCheck): boolean => {
    const later = runs.find((run) => run.source === source && run.suite !== suite);
    return later !== undefined && (later.conclusion === null || conclusion === 'cancelled');
  };
  const checks = newest(
    others.filter((check) => !isOutdated(check)),
    ({ source, name }) => JSON.stringify([source, name]),
  );
  // A run stands for the jobs that it has not made: those that wait for another, and all of an invalid workflow's.
  const isExplained = ({ source, state }: Check): boolean =>
    state !== 'pending' && checks.some((check) => check.source === source && check.state === state);
  return [...runs.filter((run) => run.state !== 'passed' && !isExplained(run)), ...checks];
}

/** A check that was skipped has tested nothing, so it does not replace one that has failed. */
function newest(checks: ReportedCheck[], keyOf: (check: ReportedCheck) => string): Check[] {
  const latest = new Map<string, ReportedCheck>();
  for (const check of checks.toSorted((a, b) => a.id - b.id)) {
    const earlier = latest.get(keyOf(check));
    if (check.conclusion !== 'skipped' || !earlier || stateOf(earlier) !== 'failed')
      latest.set(keyOf(check), check);
  }
  return checks.flatMap((check) =>
    latest.get(keyOf(check)) === check ? { ...check, state: stateOf(check) } : [],
  );
}

function stateOf({ conclusion }: ReportedCheck): Check['state'] {
  return STATES[conclusion ?? 'pending'] ?? 'failed';
}
