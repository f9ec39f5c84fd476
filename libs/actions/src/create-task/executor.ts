import { hasCode } from '#contracts';
import { implement } from '#worker';
import { createTask } from './definition.js';

export const createTaskExecutor = implement(createTask, async ({ taskId, ...task }, attempt) => {
  const output = { taskId, chainId: task.chainId };
  try {
    await attempt.api(({ tasks }, once) => tasks.add({ id: taskId, ...task }, once));
    return { ...output, created: true };
  } catch (error) {
    if (!hasCode(error, 'already-exists')) throw error;
    return { ...output, created: false };
  }
});
