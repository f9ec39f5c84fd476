import type { HOOKS } from '../../../hooks/src/event-store/read-models.js';
import type { MESSAGES, SESSIONS } from '../../../sessions/src/event-store/read-models.js';
import type { CHAINS, TASKS } from '../../../tasks/src/event-store/read-models.js';
import type { WORKFLOWS } from '../../../workflows/src/event-store/read-models.js';
import type { EXECUTIONS } from '../event-store/read-models.js';

export type { HookRow } from '../../../hooks/src/event-store/read-models.js';
export type { MessageRow, SessionRow } from '../../../sessions/src/event-store/read-models.js';

/** For the queries that have yet to import their feature's read model. It goes with the last of them. */
export const READ_MODELS = {
  executions: { name: 'executions' } as typeof EXECUTIONS,
  hooks: { name: 'hooks' } as typeof HOOKS,
  tasks: { name: 'tasks' } as typeof TASKS,
  chains: { name: 'chains' } as typeof CHAINS,
  sessions: { name: 'sessions' } as typeof SESSIONS,
  messages: { name: 'messages' } as typeof MESSAGES,
  workflows: { name: 'workflows' } as typeof WORKFLOWS,
};
