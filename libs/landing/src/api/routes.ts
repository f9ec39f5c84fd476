import { z } from 'zod';
import { Flag } from '#engine/api';
import type { RouteTable } from '#engine/api';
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
