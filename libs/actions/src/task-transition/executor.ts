import { implement } from '#engine/worker';
import { taskTransition } from './definition.js';

export const taskTransitionExecutor = implement(
  taskTransition,
  async ({ task, transition, reason }, attempt) => {
    const { id, chainId, status } = await attempt.api(({ tasks }, once) =>
      tasks.transition(task, transition, reason, once),
    );
    return id === undefined
      ? { note: 'no task is left in the chain' }
      : { taskId: id, chainId, taskStatus: status };
  },
);
