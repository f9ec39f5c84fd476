import type { RouteTable } from './definition.js';
import { data } from './json-fields.js';

export const OPENAPI_ROUTES = {
  'GET /v1/openapi.json': {
    operation: 'Status.document',
    summary: 'Read this document',
    allow: 'any-token',
    answer: data,
  },
} satisfies RouteTable;
