import { agentExecutor } from '#actions/agent';
import { commandExecutor } from '#actions/command';
import { spawnAgentExecutor } from '#actions/spawn-agent';
import { handOverHooks } from '#agent-hooks/agent-spawner';
import type { RemoteExecutors } from '#remote/worker';
import { sessionExecutor } from '#sessions/agent-spawner';

/** It also runs its tasks' commands, which must see the files as a running agent has them. */
export const executors: RemoteExecutors = {
  inWorktree: [sessionExecutor(handOverHooks), { ...commandExecutor, service: 'command-worker' }],
  others: [spawnAgentExecutor, agentExecutor],
};
