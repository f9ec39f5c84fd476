import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { pullRequestCreated } from '#contracts';
import { Git, githubToken, repositoryOf } from '#git';
import { TemplateError } from '#templates';
import { implement, workingFolderOf } from '#worker';
import type { Attempt } from '#worker';
import { VERSION } from '#workspace';
import { currentBranch } from '../git/checks.js';
import { github, NUMBER } from './definition.js';
import { failureOf, isUncertain } from './failures.js';
import { OPERATIONS } from './operations.js';
import type { Call, OperationResult } from './operations.js';

const PAUSES_MS = [1000, 4000];
/** Our clock and GitHub's may differ. */
const SKEW_MS = 3_600_000;
const SILENT = { debug: String, info: String, warn: String, error: String };

/** GitHub's secondary limits punish requests that are sent at once. */
const inTurn = pLimit(1);

export const githubExecutor = implement(github, async (request, attempt) => {
  const { signal, workspace, key } = attempt;
  if (request.number !== undefined && !NUMBER.test(request.number))
    throw new TemplateError(`the issue or pull request must be a number, not "${request.number}"`);
  const auth = githubToken();
  const git = new Git(workspace.root, signal);
  const repository = await repositoryOf(request.repository, git);
  const [owner = '', repo = ''] = repository.split('/');
  // This Octokit has no retry plugin, which would repeat a POST without checking whether it had worked.
  const { Octokit } = await import('@octokit/rest');
  const octokit = new Octokit({
    auth,
    baseUrl: (request.baseUrl ?? process.env.GITHUB_API_URL)?.replace(/\/+$/, '') || undefined,
    userAgent: `hookline/${VERSION}`,
    request: { signal },
    log: SILENT,
  });
  octokit.hook.wrap('request', (send, options) => {
    options.headers['x-github-api-version'] = '2022-11-28';
    return inTurn(() => send(options));
  });

  const { opened, ...output } = await persist(
    {
      ...request,
      number: Number(request.number?.replace('#', '')),
      octokit,
      repo: { owner, repo },
      marker: `<!-- hookline:${key} -->`,
      currentBranch: () => currentBranch(git.in(workingFolderOf(attempt))),
    },
    attempt,
  );
  if (opened) await attempt.api((hookline) => hookline.emit(pullRequestCreated({ repository, ...opened })));
  return output;
});

/** After a 5xx or no answer it tries again, and each operation then first looks for what it may have made. */
async function persist(call: Call, { number, variables, signal }: Attempt): Promise<OperationResult> {
  const since = new Date(
    Math.min(Date.parse(variables.timestamp as string), Date.now()) - SKEW_MS,
  ).toISOString();
  for (let tries = 0; ; tries++) {
    try {
      return await OPERATIONS[call.operation]({
        ...call,
        since: number > 1 || tries > 0 ? since : undefined,
      });
    } catch (error) {
      const pause = PAUSES_MS[tries];
      if (pause === undefined || !isUncertain(error)) throw failureOf(error, number);
      await sleep(pause, undefined, { signal });
    }
  }
}
