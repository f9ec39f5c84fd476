import { z } from 'zod';
import type { RouteTable } from '../../../engine/src/api/definition.js';
import { FORMATS } from '../../../engine/src/api/formats.js';
import { withEvents } from '../../../engine/src/api/json-fields.js';
import { Flag, Matching } from '../../../engine/src/api/query-parameters.js';
import { landingTask, planGraph, taskDiff } from './views.js';

export class DiffQuery {
  @Flag() stat?: boolean;
}

export class PlanQuery {
  @Matching(FORMATS.name) chain?: string;
}

const pauseState = withEvents(z.object({ paused: z.boolean() }));

export const PLAN_ROUTES = {
  'POST /v1/pause': {
    summary: 'Let no task start by itself, and none land',
    allow: 'work',
    answer: pauseState,
  },
  'POST /v1/resume': { summary: 'Let tasks start and land again', allow: 'work', answer: pauseState },
  'GET /v1/plan': {
    summary: 'Read the tasks of unfinished chains, or of one chain, as a graph of dependencies',
    allow: 'any-token',
    query: PlanQuery,
    answer: planGraph,
  },
  'GET /v1/landing': {
    summary: 'List the tasks in the merge queues, in the order of their approval',
    allow: 'any-token',
    answer: z.object({ items: z.array(landingTask) }),
  },
  'GET /v1/diffs/:id': {
    summary: "Read a task's changes",
    allow: 'any-token',
    query: DiffQuery,
    answer: taskDiff,
  },
} satisfies RouteTable;
