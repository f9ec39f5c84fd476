import type { z } from 'zod';
import { ACCESS_ROUTES } from '../../access/src/api/routes.js';
import { AGENT_EVENT_ROUTES } from '../../agent-hooks/src/api/routes.js';
import { STATUS_ROUTES } from '../../attention/src/api/routes.js';
import { EVENT_ROUTES } from '../../history/src/api/event-routes.js';
import { HISTORY_ROUTES } from '../../history/src/api/routes.js';
import { EXECUTION_ROUTES } from '../../hooks/src/api/execution-routes.js';
import { HOOK_ROUTES } from '../../hooks/src/api/hook-routes.js';
import { LISTENER_ROUTES } from '../../hooks/src/api/listener-routes.js';
import { WORK_ROUTES } from '../../hooks/src/api/work-routes.js';
import { QUESTION_ROUTES } from '../../sessions/src/api/question-routes.js';
import { SESSION_ROUTES } from '../../sessions/src/api/routes.js';
import { PLAN_ROUTES } from '../../tasks/src/api/plan-routes.js';
import { TASK_ROUTES } from '../../tasks/src/api/routes.js';
import { WORKFLOW_ROUTES } from '../../workflows/src/api/routes.js';

/** Every route. The controllers, the OpenAPI document, the SDK and the dashboard all follow this table. */
export const ROUTES = {
  ...ACCESS_ROUTES,
  ...AGENT_EVENT_ROUTES,
  ...EVENT_ROUTES,
  ...EXECUTION_ROUTES,
  ...HISTORY_ROUTES,
  ...HOOK_ROUTES,
  ...LISTENER_ROUTES,
  ...PLAN_ROUTES,
  ...QUESTION_ROUTES,
  ...SESSION_ROUTES,
  ...STATUS_ROUTES,
  ...TASK_ROUTES,
  ...WORK_ROUTES,
  ...WORKFLOW_ROUTES,
};

type Routes = typeof ROUTES;

/** A method and a path, such as `GET /v1/tasks/:id`. */
export type RouteName = keyof Routes;

/** The names of a path's parameters: `'id' | 'verb'` for `/v1/tasks/:id/:verb`. */
export type ParameterOf<Path extends string> = Path extends `${infer First}/${infer Rest}`
  ? ParameterOf<First> | ParameterOf<Rest>
  : Path extends `:${infer Name}`
    ? Name
    : never;

export type VerbOf<Name extends RouteName> = Routes[Name] extends {
  transitions: { verbs: readonly (infer Verb)[] };
}
  ? Verb
  : never;

/** The fields of the route's query class, as a plain object. */
export type QueryOf<Name extends RouteName> = Routes[Name] extends { query: new () => infer Query }
  ? { [Key in keyof Query]: Query[Key] }
  : never;

/** The body as a client sends it. */
export type BodyOf<Name extends RouteName> = Routes[Name] extends
  | { body: infer Schema }
  | { uncheckedBody: infer Schema }
  ? z.input<Schema>
  : never;

/** The body as its controller gets it, with defaults filled in. */
export type CheckedBodyOf<Name extends RouteName> = Routes[Name] extends { body: infer Schema }
  ? z.output<Schema>
  : unknown;

export type AnswerOf<Name extends RouteName> = Routes[Name] extends { answer: infer Schema }
  ? z.output<Schema>
  : unknown;
