import type { ParameterOf } from '#engine/api';
import type { BodyOf, QueryOf, RouteName } from './all-routes.js';

export interface CommandOptions {
  /** Repeating a command under the same key does nothing, and answers as the first time. */
  idempotencyKey?: string;
}

/** What a route is called with. Each parameter of its path is a field of its own. */
export type RouteRequest<Name extends RouteName> = Record<ParameterOf<Name>, string> &
  CommandOptions & { query?: QueryOf<Name>; body?: BodyOf<Name>; signal?: AbortSignal };

export interface Call {
  method: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  /** The segments after `/v1`, each of which is escaped. */
  path: string[];
  query?: object;
  body?: object;
  idempotencyKey?: string;
  signal?: AbortSignal;
}

/** A route's name holds its method and path, so a client needs nothing else of its definition at run time. */
export function callTo<Name extends RouteName>(name: Name, request: RouteRequest<Name>): Call {
  const [method, path] = name.split(' /v1/') as [Call['method'], string];
  const parameters: Record<string, unknown> = request;
  const { query, body, idempotencyKey, signal } = request as Partial<Call>;
  const segments = path
    .split('/')
    .map((part) => (part.startsWith(':') ? String(parameters[part.slice(1)]) : part));
  return { method, path: segments, query, body, idempotencyKey, signal };
}

export function urlOf(server: string, { path, query = {} }: Call): URL {
  const url = new URL(`${server.replace(/\/+$/, '')}/v1/${path.map(encodeURIComponent).join('/')}`);
  for (const [name, value] of Object.entries(query))
    if (value !== undefined) url.searchParams.set(name, String(value));
  return url;
}
