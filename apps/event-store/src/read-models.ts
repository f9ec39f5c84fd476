import type { ReadModel } from '#engine/store';
import { EXECUTIONS } from '../../../libs/engine/src/event-store/read-models.js';
import { HOOKS } from '../../../libs/hooks/src/event-store/read-models.js';
import { MESSAGES, SESSIONS } from '../../../libs/sessions/src/event-store/read-models.js';
import { CHAINS, TASKS } from '../../../libs/tasks/src/event-store/read-models.js';
import { WORKFLOWS } from '../../../libs/workflows/src/event-store/read-models.js';

export const READ_MODELS: ReadModel[] = [EXECUTIONS, HOOKS, TASKS, CHAINS, SESSIONS, MESSAGES, WORKFLOWS];
