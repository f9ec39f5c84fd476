import { z } from 'zod';
import type { RouteTable } from '../../../engine/src/api/definition.js';
import { Flag } from '../../../engine/src/api/query-parameters.js';
import { landingTask, taskDiff } from './views.js';

export class DiffQuery {
  @Flag() stat?: boolean;
}

export const LANDING_ROUTES = {
  'GET /v1/landing': {
    operation: 'Plan.landing',
    summary: 'List the tasks in the merge queues, in the order of their approval',
    allow: 'any-token',
    answer: z.object({ items: z.array(landingTask) }),
  },
  'GET /v1/diffs/:id': {
    operation: 'Plan.diff',
    summary: "Read a task's changes",
    allow: 'any-token',
    query: DiffQuery,
    answer: taskDiff,
  },
} satisfies RouteTable;
