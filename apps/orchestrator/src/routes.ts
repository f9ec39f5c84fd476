import { ACCESS_ROUTES } from '#access/api';
import { AGENT_EVENT_ROUTES } from '#agent-hooks/api';
import { ATTENTION_ROUTES } from '#attention/api';
import { OPENAPI_ROUTES } from '#engine/api';
import { WEBHOOK_ROUTES } from '#github/api';
import { EVENT_ROUTES, HISTORY_ROUTES } from '#history/api';
import { AUTHORING_ROUTES, EXECUTION_ROUTES, HOOK_ROUTES, LISTENER_ROUTES, WORK_ROUTES } from '#hooks/api';
import { LANDING_ROUTES } from '#landing/api';
import { REMOTE_ROUTES } from '#remote/api';
import type { AllRoutes } from '#sdk';
import { MESSAGE_ROUTES, QUESTION_ROUTES, SESSION_ROUTES } from '#sessions/api';
import { CHAIN_ROUTES, PLAN_ROUTES, TASK_ROUTES } from '#tasks/api';
import { WORKFLOW_ROUTES } from '#workflows/api';

/** Every route. The type is the one that the SDK and the dashboard call by, so the two cannot differ. */
export const ROUTES: AllRoutes = {
  ...ACCESS_ROUTES,
  ...AGENT_EVENT_ROUTES,
  ...ATTENTION_ROUTES,
  ...AUTHORING_ROUTES,
  ...CHAIN_ROUTES,
  ...EVENT_ROUTES,
  ...EXECUTION_ROUTES,
  ...HISTORY_ROUTES,
  ...HOOK_ROUTES,
  ...LANDING_ROUTES,
  ...LISTENER_ROUTES,
  ...MESSAGE_ROUTES,
  ...OPENAPI_ROUTES,
  ...PLAN_ROUTES,
  ...QUESTION_ROUTES,
  ...REMOTE_ROUTES,
  ...SESSION_ROUTES,
  ...TASK_ROUTES,
  ...WEBHOOK_ROUTES,
  ...WORK_ROUTES,
  ...WORKFLOW_ROUTES,
};
