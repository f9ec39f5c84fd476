import { statistics } from '#contracts/history-views';
import { status } from '#contracts/views';
import type { RouteTable } from '../definition.js';
import { FORMATS } from '../formats.js';
import { data } from '../json-fields.js';
import { Matching } from '../query-parameters.js';

export class StatisticsQuery {
  @Matching(FORMATS.label) hook?: string;
  /** Default: a day before `until`. */
  @Matching(FORMATS.time) since?: string;
  @Matching(FORMATS.time) until?: string;
}

export const STATUS_ROUTES = {
  'GET /v1/status': {
    summary: 'See what is running, what waits, and what needs a person',
    allow: 'any-token',
    answer: status,
  },
  'GET /v1/statistics': {
    summary: 'Count executions by status, with their latency, over time and by hook',
    allow: 'any-token',
    query: StatisticsQuery,
    answer: statistics,
  },
  'GET /v1/openapi.json': { summary: 'Read this document', allow: 'any-token', answer: data },
} satisfies RouteTable;
