import { z } from 'zod';
import { EXECUTION_STATUSES } from '#contracts';
import { execution, executionDetail, FORMATS, Matching, pageOf, PageQuery, SomeOf } from '#engine/api';
import type { RouteTable } from '#engine/api';
import { timeline } from './views.js';

export class ListExecutionsQuery extends PageQuery {
  @Matching(FORMATS.label) hook?: string;
  @SomeOf(EXECUTION_STATUSES) status?: string;
  @Matching(FORMATS.label) subject?: string;
  @Matching(FORMATS.label) search?: string;
  @Matching(FORMATS.time) since?: string;
  /** Exclusive. */
  @Matching(FORMATS.time) until?: string;
}

export const EXECUTION_ROUTES = {
  'GET /v1/executions': {
    operation: 'Executions.list',
    summary: 'List executions',
    allow: 'any-token',
    query: ListExecutionsQuery,
    answer: pageOf(execution),
  },
  'GET /v1/executions/:id': {
    operation: 'Executions.get',
    summary: 'Read an execution',
    allow: 'any-token',
    answer: executionDetail,
  },
  'GET /v1/hook-names': {
    operation: 'Executions.hookNames',
    summary: 'List the names that executions can be found by, which include those of removed hooks',
    allow: 'any-token',
    answer: z.object({ items: z.array(z.string()) }),
  },
  'GET /v1/executions/:id/timeline': {
    operation: 'Executions.timeline',
    summary: "Read each action's rendered input, and every attempt at it",
    allow: 'any-token',
    answer: timeline,
  },
  'POST /v1/executions/:id/cancel': {
    operation: 'Executions.cancel',
    summary: 'Cancel an execution; a running action is stopped first',
    allow: 'admin',
    answer: execution,
  },
  'POST /v1/executions/:id/retry': {
    operation: 'Executions.retry',
    summary: 'Resume an execution at the action where it stopped',
    allow: 'admin',
    body: z.object({
      latest: z.boolean().optional().describe('Use the hook as it is now, and not the version that ran.'),
    }),
    answer: execution,
  },
} satisfies RouteTable;
