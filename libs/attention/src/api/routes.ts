import { z } from 'zod';
import type { RouteTable } from '../../../engine/src/api/definition.js';
import { FORMATS } from '../../../engine/src/api/formats.js';
import { data, withEvents } from '../../../engine/src/api/json-fields.js';
import { Matching } from '../../../engine/src/api/query-parameters.js';
import { status } from '../../../engine/src/api/views.js';
import { statistics } from '../../../history/src/api/views.js';
import { attentionItem, report } from './views.js';

export class StatisticsQuery {
  @Matching(FORMATS.label) hook?: string;
  /** Default: a day before `until`. */
  @Matching(FORMATS.time) since?: string;
  @Matching(FORMATS.time) until?: string;
}

export class ReportQuery {
  /** Default: a day ago. */
  @Matching(FORMATS.time) since?: string;
}

export const STATUS_ROUTES = {
  'GET /v1/status': {
    summary: 'See what is running, what waits, and what needs a person',
    allow: 'any-token',
    answer: status,
  },
  'GET /v1/attention': {
    summary: 'List what needs a person, the most pressing first',
    allow: 'any-token',
    answer: z.object({ items: z.array(attentionItem) }),
  },
  'POST /v1/attention/:id/dismiss': {
    summary: 'Take a failure or a message off the attention list',
    allow: 'work',
    answer: withEvents(attentionItem),
  },
  'GET /v1/report': {
    summary: 'See what has landed, what needs a person, and what it cost',
    allow: 'any-token',
    query: ReportQuery,
    answer: report,
  },
  'GET /v1/statistics': {
    summary: 'Count executions by status, with their latency, over time and by hook',
    allow: 'any-token',
    query: StatisticsQuery,
    answer: statistics,
  },
  'GET /v1/openapi.json': { summary: 'Read this document', allow: 'any-token', answer: data },
} satisfies RouteTable;
