import { commitNeedsCheckout } from '#checkouts/git';
import { implementInCheckout } from '#checkouts/worker';
import type { CheckoutAttempt } from '#checkouts/worker';
import { TRIAL_QUEUE } from '#contracts';
import type { JsonObject } from '#contracts';
import type { Executor } from '#engine/worker';
import { Git } from '#git';
import { landing } from '../step-action.js';
import { checkout } from './checkout.js';
import { commit } from './commit.js';
import { move, pull } from './move.js';
import { publish } from './publish.js';
import { close, merge } from './pull-request.js';
import { revert } from './revert.js';
import { update } from './update.js';
import { verify } from './verify.js';

export { auditTarget } from './audit.js';
export { taskDiff } from './diff.js';
export { canGoOn } from './move.js';

/** Each step goes by what it finds in git and on GitHub, so it may be run again after a crash at any point. */
export const landingExecutor = implementInCheckout(
  landing,
  runStep,
  async (git) => !(await commitNeedsCheckout(git)),
);

export const trialExecutor: Executor = { ...landingExecutor, queue: TRIAL_QUEUE };

function runStep(request: ReturnType<typeof landing.render>, attempt: CheckoutAttempt): Promise<JsonObject> {
  const git = new Git(attempt.workspace.root, attempt.signal, attempt.env);
  switch (request.step) {
    case 'commit':
      return commit(git, request, attempt);
    case 'revert':
      return revert(git, request, attempt);
    case 'checkout':
      return checkout(request, attempt);
    case 'verify':
      return verify(git, request, attempt);
    case 'move':
      return move(git, request, attempt);
    case 'update':
      return update(git, request, attempt);
    case 'publish':
      return publish(git, request, attempt);
    case 'merge':
      return merge(git, request, attempt);
    case 'pull':
      return pull(git, request, attempt);
    case 'close':
      return close(request, attempt);
  }
}
