import type { z } from 'zod';
import type { ACCESS_ROUTES } from '#access/api';
import type { AGENT_EVENT_ROUTES } from '#agent-hooks/api';
import type { ATTENTION_ROUTES } from '#attention/api';
import type { OPENAPI_ROUTES } from '#engine/api';
import type { WEBHOOK_ROUTES } from '#github/api';
import type { EVENT_ROUTES, HISTORY_ROUTES } from '#history/api';
import type {
  AUTHORING_ROUTES,
  EXECUTION_ROUTES,
  HOOK_ROUTES,
  LISTENER_ROUTES,
  WORK_ROUTES,
} from '#hooks/api';
import type { LANDING_ROUTES } from '#landing/api';
import type { REMOTE_ROUTES } from '#remote/api';
import type { MESSAGE_ROUTES, QUESTION_ROUTES, SESSION_ROUTES } from '#sessions/api';
import type { CHAIN_ROUTES, PLAN_ROUTES, TASK_ROUTES } from '#tasks/api';
import type { WORKFLOW_ROUTES } from '#workflows/api';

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
  typeof REMOTE_ROUTES &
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
