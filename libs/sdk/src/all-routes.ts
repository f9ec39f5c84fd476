import type { z } from 'zod';
import type { ACCESS_ROUTES } from '../../access/src/api/routes.js';
import type { AGENT_EVENT_ROUTES } from '../../agent-hooks/src/api/routes.js';
import type { ATTENTION_ROUTES } from '../../attention/src/api/routes.js';
import type { OPENAPI_ROUTES } from '../../engine/src/api/routes.js';
import type { WEBHOOK_ROUTES } from '../../github/src/api/routes.js';
import type { EVENT_ROUTES } from '../../history/src/api/event-routes.js';
import type { HISTORY_ROUTES } from '../../history/src/api/routes.js';
import type { EXECUTION_ROUTES } from '../../hooks/src/api/execution-routes.js';
import type { AUTHORING_ROUTES, HOOK_ROUTES } from '../../hooks/src/api/hook-routes.js';
import type { LISTENER_ROUTES } from '../../hooks/src/api/listener-routes.js';
import type { WORK_ROUTES } from '../../hooks/src/api/work-routes.js';
import type { LANDING_ROUTES } from '../../landing/src/api/routes.js';
import type { QUESTION_ROUTES } from '../../sessions/src/api/question-routes.js';
import type { MESSAGE_ROUTES, SESSION_ROUTES } from '../../sessions/src/api/routes.js';
import type { PLAN_ROUTES } from '../../tasks/src/api/plan-routes.js';
import type { CHAIN_ROUTES, TASK_ROUTES } from '../../tasks/src/api/routes.js';
import type { WORKFLOW_ROUTES } from '../../workflows/src/api/routes.js';

/** Every feature's routes. Only their types are imported, since their schemas are slow to load. */
export type AllRoutes = typeof ACCESS_ROUTES &
  typeof AGENT_EVENT_ROUTES &
  typeof ATTENTION_ROUTES &
  typeof AUTHORING_ROUTES &
  typeof CHAIN_ROUTES &
  typeof EVENT_ROUTES &
  typeof EXECUTION_ROUTES &
  typeof HISTORY_ROUTES &
  typeof HOOK_ROUTES &
  typeof LANDING_ROUTES &
  typeof LISTENER_ROUTES &
  typeof MESSAGE_ROUTES &
  typeof OPENAPI_ROUTES &
  typeof PLAN_ROUTES &
  typeof QUESTION_ROUTES &
  typeof SESSION_ROUTES &
  typeof TASK_ROUTES &
  typeof WEBHOOK_ROUTES &
  typeof WORK_ROUTES &
  typeof WORKFLOW_ROUTES;

/** A method and a path, such as `GET /v1/tasks/:id`. */
export type RouteName = keyof AllRoutes;

/** The fields of the route's query class, as a plain object. */
export type QueryOf<Name extends RouteName> = AllRoutes[Name] extends { query: new () => infer Query }
  ? { [Key in keyof Query]: Query[Key] }
  : never;

/** The body as a client sends it. */
export type BodyOf<Name extends RouteName> = AllRoutes[Name] extends
  | { body: infer Schema }
  | { uncheckedBody: infer Schema }
  ? z.input<Schema>
  : never;

export type AnswerOf<Name extends RouteName> = AllRoutes[Name] extends { answer: infer Schema }
  ? z.output<Schema>
  : unknown;
