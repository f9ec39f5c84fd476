import { trialExecutor } from '#landing/git-worker';
import type { RemoteExecutors } from '#remote/worker';

export const executors: RemoteExecutors = { trials: [trialExecutor] };
