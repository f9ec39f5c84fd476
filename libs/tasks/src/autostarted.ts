import type { Config } from '#contracts';
import { conditionVariables, failedCondition } from '#hooks';
import type { Chain, Task } from './api/views.js';

/** `autostart.when` sees what a hook on `task:started` would. */
export function isAutostarted({ autostart }: Config, task: Task, chain: Chain | undefined): boolean {
  if (!autostart || autostart.limit === 0) return false;
  const { requestId, workflowId } = chain ?? {};
  const data = { taskId: task.id, chainId: task.chainId, requestId, workflowId, task, chain };
  return failedCondition(autostart.when, conditionVariables({ type: 'task:started', data })) === undefined;
}
