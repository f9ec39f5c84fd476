import { hasCode, parseTaskName } from '#contracts';
import { implement } from '#engine/worker';
import { createTask } from './definition.js';

export const createTaskExecutor = implement(createTask, async ({ taskId: name, ...task }, attempt) => {
  const { taskId, chainId = task.chainId } = parseTaskName(name);
  try {
    await attempt.api(({ tasks }, once) => tasks.add({ ...task, id: taskId, chainId }, once));
    return { taskId, chainId, created: true };
  } catch (error) {
    if (!hasCode(error, 'already-exists')) throw error;
    return { taskId, chainId, created: false };
  }
});
