import type { z } from 'zod';
import type { Permission } from './permissions.js';

/**
 * Keyed by its name, such as `GET /v1/tasks/:id`, in a table in its feature's `api/`. class-validator checks query
 * strings and zod describes JSON; no shape is declared in both.
 */
export interface RouteDefinition {
  /** The route's tag and name in the OpenAPI document, after which generated clients name their methods. */
  operation: `${string}.${string}`;
  summary: string;
  allow: Permission;
  /** The values of a `:verb` in its path, and the kind of thing that they act on. Another value is a 404. */
  transitions?: { of: string; verbs: readonly string[] };
  /** A class whose fields have the decorators of `query-parameters.ts`. Without one, the query string is ignored. */
  query?: new () => object;
  /** The body is checked before the handler runs. It must fit in an event, unless `largeBody` is set. */
  body?: z.ZodType;
  largeBody?: true;
  /** In place of `body`, when the handler checks the body itself. It only types the SDK and documents the route. */
  uncheckedBody?: z.ZodType;
  /** The optional request headers that the handler reads, beside those that every route takes. */
  headers?: string[];
  /** The status of a success. Default: 200. */
  status?: number;
  answer?: z.ZodType;
  /** In place of `answer`, when the answer is not one JSON value. */
  stream?: { contentType: string; description: string };
}

export type RouteTable = Record<`${'GET' | 'POST' | 'PATCH' | 'DELETE'} /v1/${string}`, RouteDefinition>;

export type ParameterOf<Path extends string> = Path extends `${infer First}/${infer Rest}`
  ? ParameterOf<First> | ParameterOf<Rest>
  : Path extends `:${infer Name}`
    ? Name
    : never;
