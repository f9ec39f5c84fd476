import { stripVTControlCharacters } from 'node:util';
import { hasStatus, PAGE } from '#actions/github';
import type { GithubClient } from '#actions/github';
import { lastCharacters } from '#contracts';
import type { OpenCheck } from '../reads.js';

interface Check {
  name: string;
  state: OpenCheck['state'] | 'passed';
  url?: string | null;
  summary?: string | null;
  jobId?: number;
}

const STATES: Partial<Record<string, Check['state']>> = {
  success: 'passed',
  neutral: 'passed',
  skipped: 'passed',
  pending: 'pending',
  cancelled: 'stopped',
  stale: 'stopped',
  action_required: 'stopped',
};
const LOG_CHARACTERS = 4000;
const MAX_LOGS = 5;

export async function openChecks(
  client: GithubClient,
  commit: string,
  base?: string,
): Promise<{ hasChecks: boolean; checks: OpenCheck[] }> {
  const all = await checksOf(client, commit);
  const failed = all.filter(({ state }) => state === 'failed');
  const onTarget = failed.length > 0 && base !== undefined ? await checksOf(client, base) : [];
  const checks: OpenCheck[] = [];
  for (const check of all) {
    const { name, state } = check;
    if (state === 'passed') continue;
    const failsOnTarget = onTarget.some((each) => each.name === name && each.state === 'failed');
    const isShown = !failsOnTarget && failed.slice(0, MAX_LOGS).includes(check);
    checks.push({
      name,
      state,
      failsOnTarget,
      details: isShown ? await detailsOf(client, check) : undefined,
    });
  }
  return { hasChecks: all.length > 0, checks };
}

async function checksOf({ octokit, repo }: GithubClient, ref: string): Promise<Check[]> {
  // A job that needs another has no check run until that one ends, so its workflow run stands for it. Those are read
  // first: one that has ended has all of its check runs.
  const workflows = await octokit.paginate(octokit.actions.listWorkflowRunsForRepo, {
    ...repo,
    ...PAGE,
    head_sha: ref,
  });
  const runs = await octokit.paginate(octokit.checks.listForRef, { ...repo, ...PAGE, ref });
  const statuses = await octokit.paginate(octokit.repos.listCommitStatusesForRef, { ...repo, ...PAGE, ref });
  const isReplaced = ({ id, name, conclusion }: (typeof runs)[number]): boolean =>
    conclusion === 'cancelled' && runs.some((other) => other.name === name && other.id > id);
  return [
    ...workflows
      .filter(({ conclusion }) => [null, 'action_required', 'startup_failure'].includes(conclusion))
      .map((run) => ({ name: run.name ?? run.path, state: stateOf(run.conclusion), url: run.html_url })),
    ...runs
      .filter((run) => !isReplaced(run))
      .map(({ id, name, conclusion, html_url: url, output, app }) => ({
        ...{ name, state: stateOf(conclusion), url },
        summary: [output.title, output.summary, output.text].filter(Boolean).join('\n'),
        jobId: app?.slug === 'github-actions' ? id : undefined,
      })),
    // Statuses come newest first, and only the newest of each context counts.
    ...statuses
      .filter((status) => statuses.find(({ context }) => context === status.context) === status)
      .map(({ context: name, state, target_url: url, description: summary }) => ({
        name,
        state: stateOf(state),
        url,
        summary,
      })),
  ];
}

function stateOf(conclusion: string | null): Check['state'] {
  return STATES[conclusion ?? 'pending'] ?? 'failed';
}

async function detailsOf(client: GithubClient, { url, summary, jobId }: Check): Promise<string> {
  const log = jobId === undefined ? undefined : await logOf(client, jobId);
  return [lastCharacters((log ?? summary ?? '').trim(), LOG_CHARACTERS), url].filter(Boolean).join('\n');
}

async function logOf({ octokit, repo }: GithubClient, jobId: number): Promise<string | undefined> {
  try {
    const { data } = await octokit.actions.downloadJobLogsForWorkflowRun({ ...repo, job_id: jobId });
    const log = typeof data === 'string' ? data : new TextDecoder().decode(data as ArrayBuffer);
    const lastError = log.lastIndexOf('##[error]');
    const lineEnd = lastError < 0 ? -1 : log.indexOf('\n', lastError);
    const end = log.slice(0, lineEnd < 0 ? undefined : lineEnd).slice(-4 * LOG_CHARACTERS);
    return stripVTControlCharacters(end).replace(/^\uFEFF?\d{4}-\S+Z |[\r\0]/gm, '');
  } catch (error) {
    // The log has expired, or the check run is not a job.
    if (hasStatus(error, 404, 410)) return undefined;
    throw error;
  }
}
