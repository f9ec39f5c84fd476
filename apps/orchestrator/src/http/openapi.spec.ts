import 'reflect-metadata';
import { expect, it } from '@jest/globals';
import { RequestMethod } from '@nestjs/common';
import type { Type } from '@nestjs/common';
import { valueAt } from '#contracts';
import { openApiDocument } from '../../../../libs/engine/src/http/openapi.js';
import { service } from '../index.js';
import { ROUTES } from '../routes.js';

const document = openApiDocument(ROUTES);
const paths = document.paths as Record<string, object>;

function controllersOf(module: object): Type[] {
  const listed = (key: string) => (Reflect.getMetadata(key, module) ?? []) as Type[];
  return [...listed('controllers'), ...listed('imports').flatMap(controllersOf)];
}

/** Read from the metadata that Nest routes by, so a controller that bypasses the table is found too. */
function servedRoutes(): string[] {
  return [...new Set(controllersOf(service.module))].flatMap((controller) =>
    Object.values(Object.getOwnPropertyDescriptors(controller.prototype)).flatMap(({ value }) => {
      const method = Reflect.getMetadata('method', value as object) as RequestMethod | undefined;
      if (method === undefined) return [];
      const parts = [controller, value as object].map(
        (target) => Reflect.getMetadata('path', target) as string,
      );
      return `${RequestMethod[method]} ${['', ...parts].join('/').replace(/\/+/g, '/')}`;
    }),
  );
}

it('serves each defined route once, and no other', () => {
  expect(servedRoutes().sort()).toEqual(Object.keys(ROUTES).sort());
});

it('documents every served route', () => {
  const documented = Object.entries(paths).flatMap(([path, operations]) =>
    Object.keys(operations).map((method) => `${method.toUpperCase()} ${path.replace(/\{(\w+)\}/g, ':$1')}`),
  );
  expect(documented.sort()).toEqual(servedRoutes().sort());
});

it('refers only to schemas that it holds', () => {
  const references = [...JSON.stringify(document).matchAll(/"\$ref":"#\/([^"]+)"/g)].map(
    ([, path = '']) => path,
  );
  expect(references).toContain('components/schemas/EventBody');
  expect(references.filter((path) => !valueAt(document, path.replaceAll('/', '.')))).toEqual([]);
});

it("takes a route's parameters, body, status and need of a token from its definition", () => {
  expect(paths).toMatchObject({
    '/v1/chains/{id}/{verb}': {
      post: {
        operationId: 'ChainsController_transition',
        parameters: [
          { name: 'id', in: 'path' },
          { name: 'verb', schema: { enum: ['start', 'approve', 'reject'] } },
        ],
        requestBody: {
          content: { 'application/json': { schema: { $ref: '#/components/schemas/TransitionBody' } } },
        },
      },
    },
    '/v1/workflows': {
      get: {
        parameters: ['limit', 'after', 'order', 'status'].map((name) => ({
          name,
          in: 'query',
          required: false,
        })),
      },
    },
    '/v1/webhooks/github': { post: { security: [{}], responses: { 202: {} } } },
  });
});
