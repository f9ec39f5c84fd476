import { stripVTControlCharacters } from 'node:util';
import { isForbidden, isRateLimit, PAGE } from '#actions/github';
import type { GithubClient } from '#actions/github';
import { lastCharacters } from '#contracts';
import { latestChecks } from '../latest-checks.js';
import type { Check, ReportedCheck } from '../latest-checks.js';
import type { MergeReadiness, OpenCheck } from '../reads.js';

type CommitChecks = Pick<MergeReadiness, 'hasChecks' | 'hasHiddenChecks' | 'checks'> & { reported: string[] };

const LOG_CHARACTERS = 4000;
const MAX_LOGS = 5;
const NO_JOB = 'No job has failed in this run, so the workflow file may be invalid.';

export async function openChecks(client: GithubClient, commit: string, base?: string): Promise<CommitChecks> {
  const { all, hasHiddenChecks } = await checksOf(client, commit);
  const failed = all.filter(({ state }) => state === 'failed');
  const onTarget = failed.length > 0 && base !== undefined ? (await checksOf(client, base)).all : [];
  const checks: OpenCheck[] = [];
  for (const check of all) {
    const { name, state, source } = check;
    if (state === 'passed') continue;
    const ofSource = state === 'failed' ? onTarget.filter((each) => each.source === source) : [];
    // A job that the target's run has not made yet is known by that run.
    const same =
      ofSource.find((each) => each.name === name) ??
      ofSource.find((each) => each.state === 'pending' && each.suite !== undefined);
    const [failsOnTarget, isRunningOnTarget] = [same?.state === 'failed', same?.state === 'pending'];
    const isShown = !failsOnTarget && !isRunningOnTarget && failed.slice(0, MAX_LOGS).includes(check);
    const details = isShown ? await detailsOf(client, check) : undefined;
    checks.push({ name, state, failsOnTarget, isRunningOnTarget, details });
  }
  return { hasChecks: all.length > 0, hasHiddenChecks, checks, reported: all.map(({ name }) => name) };
}

async function checksOf(
  client: GithubClient,
  ref: string,
): Promise<{ all: Check[]; hasHiddenChecks: boolean }> {
  const { octokit, repo } = client;
  // Workflow runs are read first: one that has ended has all of its check runs.
  const runs = (
    await octokit.paginate(octokit.actions.listWorkflowRunsForRepo, { ...repo, ...PAGE, head_sha: ref })
  ).map(({ id, name, path, conclusion, workflow_id: workflow, check_suite_id: suite, html_url: url }) => ({
    ...{ id, name: name ?? path, conclusion, source: `workflow ${workflow}`, suite, url, summary: NO_JOB },
  }));
  const checkRuns = await checkRunsOf(client, ref, runs);
  const statuses = await octokit.paginate(octokit.repos.listCommitStatusesForRef, { ...repo, ...PAGE, ref });
  const others = [
    ...(checkRuns ?? (await jobsOf(client, runs))),
    // Statuses come newest first.
    ...statuses.toReversed().map(({ id, context: name, state, target_url: url, description: summary }) => ({
      ...{ id, name, conclusion: state, source: 'status', url, summary },
    })),
  ];
  return { all: latestChecks(runs, others), hasHiddenChecks: checkRuns === undefined };
}

/** None for a fine-grained token, which may have no way to be given the Checks API. */
async function checkRunsOf(
  { octokit, repo }: GithubClient,
  ref: string,
  runs: ReportedCheck[],
): Promise<ReportedCheck[] | undefined> {
  try {
    const checkRuns = await octokit.paginate(octokit.checks.listForRef, { ...repo, ...PAGE, ref });
    return checkRuns.map(({ id, name, conclusion, html_url: url, output, app, check_suite: suite }) => {
      const run = runs.find((each) => each.suite === suite?.id);
      return {
        ...{ id, name, conclusion, url, suite: run?.suite, source: run?.source ?? `app ${app?.id}` },
        summary: [output.title, output.summary, output.text].filter(Boolean).join('\n'),
        jobId: app?.slug === 'github-actions' ? id : undefined,
      };
    });
  } catch (error) {
    if (isForbidden(error)) return undefined;
    throw error;
  }
}

async function jobsOf({ octokit, repo }: GithubClient, runs: ReportedCheck[]): Promise<ReportedCheck[]> {
  const jobs: ReportedCheck[] = [];
  for (const { id: run_id, source, suite } of runs) {
    const listed = await octokit.paginate(octokit.actions.listJobsForWorkflowRun, {
      ...repo,
      ...PAGE,
      run_id,
    });
    for (const { id, name, conclusion, html_url: url } of listed)
      jobs.push({ id, name, conclusion, url, source, suite, jobId: id });
  }
  return jobs;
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
    // A log may have expired, or be on a host that this machine cannot reach. The check's summary serves then.
    if (isRateLimit(error)) throw error;
    return undefined;
  }
}
