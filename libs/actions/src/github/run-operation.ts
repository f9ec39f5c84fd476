import { gitOf } from '#checkouts/worker';
import type { CheckoutAttempt } from '#checkouts/worker';
import { parseTaskName, pullRequestCreated } from '#contracts';
import { TemplateError } from '#templates';
import { currentBranch } from '../git/checks.js';
import { githubClient } from './client.js';
import { NUMBER } from './definition.js';
import type { GithubRequest } from './definition.js';
import { retryUnanswered } from './failures.js';
import { OPERATIONS } from './operations.js';
import type { OperationResult } from './operations.js';

/** How far this machine's clock may be from GitHub's. */
const SKEW_MS = 3_600_000;

/** The operation takes effect once. `task` is the task that a new pull request is for. */
export async function runOperation(
  request: Partial<GithubRequest> & Pick<GithubRequest, 'operation'>,
  attempt: CheckoutAttempt,
  task?: string,
): Promise<OperationResult> {
  const { key, variables, log } = attempt;
  if (request.number !== undefined && !NUMBER.test(request.number))
    throw new TemplateError(`the issue or pull request must be a number, not "${request.number}"`);
  const git = gitOf(attempt);
  const client = await githubClient(request, git);
  const since = new Date(Math.min(Date.parse(variables.timestamp as string), Date.now()) - SKEW_MS);

  const { opened, ...output } = await retryUnanswered(attempt, (isRepeat) =>
    OPERATIONS[request.operation]({
      ...request,
      ...client,
      number: Number(request.number?.replace('#', '')),
      marker: `<!-- hookline:${key} -->`,
      since: isRepeat ? since.toISOString() : undefined,
      currentBranch: () =>
        attempt.worktree?.withWork(git, ({ inside }) => currentBranch(inside)) ?? currentBranch(git),
    }),
  );
  if (typeof output.warning === 'string') log.warn({}, output.warning);
  if (opened) {
    const pull = { repository: client.repository, ...opened, ...(task !== undefined && parseTaskName(task)) };
    await attempt.api((hookline) => hookline.emit(pullRequestCreated(pull)));
  }
  return output;
}
