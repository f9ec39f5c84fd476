import { ACCESS_ROUTES } from '../../../libs/access/src/api/routes.js';
import { AGENT_EVENT_ROUTES } from '../../../libs/agent-hooks/src/api/routes.js';
import { ATTENTION_ROUTES } from '../../../libs/attention/src/api/routes.js';
import { OPENAPI_ROUTES } from '../../../libs/engine/src/api/routes.js';
import { WEBHOOK_ROUTES } from '../../../libs/github/src/api/routes.js';
import { EVENT_ROUTES } from '../../../libs/history/src/api/event-routes.js';
import { HISTORY_ROUTES } from '../../../libs/history/src/api/routes.js';
import { EXECUTION_ROUTES } from '../../../libs/hooks/src/api/execution-routes.js';
import { AUTHORING_ROUTES, HOOK_ROUTES } from '../../../libs/hooks/src/api/hook-routes.js';
import { LISTENER_ROUTES } from '../../../libs/hooks/src/api/listener-routes.js';
import { WORK_ROUTES } from '../../../libs/hooks/src/api/work-routes.js';
import { LANDING_ROUTES } from '../../../libs/landing/src/api/routes.js';
import type { AllRoutes } from '../../../libs/sdk/src/all-routes.js';
import { QUESTION_ROUTES } from '../../../libs/sessions/src/api/question-routes.js';
import { MESSAGE_ROUTES, SESSION_ROUTES } from '../../../libs/sessions/src/api/routes.js';
import { PLAN_ROUTES } from '../../../libs/tasks/src/api/plan-routes.js';
import { CHAIN_ROUTES, TASK_ROUTES } from '../../../libs/tasks/src/api/routes.js';
import { WORKFLOW_ROUTES } from '../../../libs/workflows/src/api/routes.js';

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
  ...SESSION_ROUTES,
  ...TASK_ROUTES,
  ...WEBHOOK_ROUTES,
  ...WORK_ROUTES,
  ...WORKFLOW_ROUTES,
};
