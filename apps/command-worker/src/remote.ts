import { commandExecutor } from '#actions/command';
import { customExecutor } from '#actions/custom';
import type { RemoteExecutors } from '#remote/worker';

export const executors: RemoteExecutors = { inWorktree: [commandExecutor], others: [customExecutor()] };
