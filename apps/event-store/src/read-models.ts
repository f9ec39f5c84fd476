import { EXECUTIONS } from '#engine/event-store';
import type { ReadModel } from '#engine/store';
import { HOOKS } from '#hooks/event-store';
import { MESSAGES, SESSIONS } from '#sessions/event-store';
import { CHAINS, TASKS } from '#tasks/event-store';
import { WORKFLOWS } from '#workflows/event-store';

export const READ_MODELS: ReadModel[] = [EXECUTIONS, HOOKS, TASKS, CHAINS, SESSIONS, MESSAGES, WORKFLOWS];
