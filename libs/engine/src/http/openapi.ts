import { z } from 'zod';
import { Inject, Injectable } from '@nestjs/common';
import type { JsonObject } from '#contracts';
import { VERSION } from '#workspace';
import type { RouteDefinition, RouteTable } from '../api/definition.js';
import { KINDS_ALLOWED } from '../api/permissions.js';
import { parametersOf } from '../api/query-parameters.js';
import type { OPENAPI_ROUTES } from '../api/routes.js';
import { problem } from '../api/views.js';
import type { Handlers } from './handlers.js';

export const ROUTE_TABLE = Symbol('ROUTE_TABLE');

@Injectable()
export class OpenApiHandlers {
  /** Built on first use, to keep that work out of start-up. */
  private document?: JsonObject;

  constructor(@Inject(ROUTE_TABLE) private readonly table: RouteTable) {}

  readonly routes: Handlers<typeof OPENAPI_ROUTES> = {
    'GET /v1/openapi.json': () => (this.document ??= openApiDocument(this.table)),
  };
}

export function openApiDocument(table: RouteTable): JsonObject {
  const schemas: JsonObject = {};
  const paths: Record<string, JsonObject> = {};
  for (const [name, route] of Object.entries(table)) {
    const [tag = '', method] = route.operation.split('.');
    const [httpMethod, path] = name.split(' ') as [string, string];
    const operations = (paths[path.replace(/:(\w+)/g, '{$1}')] ??= {});
    operations[httpMethod.toLowerCase()] = {
      operationId: `${tag}Controller_${method}`,
      tags: [tag],
      ...operationOf(path, route, schemas),
    };
  }
  return {
    openapi: '3.0.0',
    info: {
      title: 'Hookline',
      version: VERSION,
      description:
        'A POST that appends events honours `Idempotency-Key`. With the admin token, `Hookline-User` names who acts. `x-tokens` lists the kinds of token that may call a route.',
    },
    security: [{ bearer: [] }],
    paths,
    components: {
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer', bearerFormat: 'opaque' } },
      schemas,
    },
  };
}

function operationOf(path: string, route: RouteDefinition, schemas: JsonObject): JsonObject {
  const { summary, allow, status = 200, answer, stream } = route;
  const body = route.body ?? route.uncheckedBody;
  const content = (schema: z.ZodType, type = 'application/json'): JsonObject => ({
    [type]: { schema: jsonSchemaOf(schema, schemas) },
  });
  return {
    summary,
    ...(allow === 'signed' ? { security: [{}] } : { 'x-tokens': KINDS_ALLOWED[allow] }),
    parameters: parametersIn(path, route),
    requestBody: body && { required: true, content: content(body) },
    responses: {
      [status]: stream
        ? { description: stream.description, content: { [stream.contentType]: {} } }
        : { description: summary, content: answer && content(answer) },
      default: { description: 'An RFC 9457 problem', content: content(problem, 'application/problem+json') },
    },
  };
}

function parametersIn(path: string, { transitions, query, headers = [] }: RouteDefinition): JsonObject[] {
  const text = (choices?: readonly string[]): JsonObject => ({
    type: 'string',
    enum: choices && [...choices],
  });
  return [
    ...(path.match(/(?<=:)\w+/g) ?? []).map((name) => ({
      name,
      in: 'path',
      required: true,
      schema: text(name === 'verb' ? transitions?.verbs : undefined),
    })),
    ...parametersOf(query ?? null).map(({ name, required = false, description, choices }) => ({
      name,
      in: 'query',
      required,
      description,
      schema: text(choices),
    })),
    ...headers.map((name) => ({ name, in: 'header', required: false, schema: text() })),
  ];
}

/** A schema with an `id` is added to `named`, and referred to there. Generated clients name their types after it. */
function jsonSchemaOf(schema: z.ZodType, named: JsonObject): JsonObject {
  // The wrapper makes zod treat an `id` on the schema itself as it does one on a part.
  const generated = z.toJSONSchema(z.object({ schema }), {
    target: 'openapi-3.0',
    io: 'input',
    unrepresentable: 'any',
  });
  const { properties, definitions } = JSON.parse(
    JSON.stringify(generated).replaceAll('"#/definitions/', '"#/components/schemas/'),
  ) as { properties: { schema: JsonObject }; definitions?: JsonObject };
  Object.assign(named, definitions);
  return properties.schema;
}
