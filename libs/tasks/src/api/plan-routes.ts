import { z } from 'zod';
import { FORMATS, Matching, withEvents } from '#engine/api';
import type { RouteTable } from '#engine/api';
import { planGraph } from './views.js';

export class PlanQuery {
  @Matching(FORMATS.name) chain?: string;
  @Matching(FORMATS.name) workflow?: string;
}

const pauseState = withEvents(z.object({ paused: z.boolean() }));

export const PLAN_ROUTES = {
  'POST /v1/pause': {
    operation: 'Plan.pause',
    summary: 'Let no task start by itself, and none land',
    allow: 'work',
    answer: pauseState,
  },
  'POST /v1/resume': {
    operation: 'Plan.resume',
    summary: 'Let tasks start and land again',
    allow: 'work',
    answer: pauseState,
  },
  'GET /v1/plan': {
    operation: 'Plan.plan',
    summary: 'Read the tasks of unfinished chains, or of one chain or workflow, as a graph of dependencies',
    allow: 'any-token',
    query: PlanQuery,
    answer: planGraph,
  },
} satisfies RouteTable;
