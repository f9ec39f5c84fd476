import { z } from 'zod';
import { FORMATS, Matching, withEvents } from '#engine/api';
import type { RouteTable } from '#engine/api';
import { activity } from './activity.js';
import { attentionItem, report, status, taskDetail } from './views.js';

export class ReportQuery {
  /** Default: a day ago. */
  @Matching(FORMATS.time) since?: string;
}

export const ATTENTION_ROUTES = {
  'GET /v1/status': {
    operation: 'Status.status',
    summary: 'See what is running, what waits, and what needs a person',
    allow: 'any-token',
    answer: status,
  },
  'GET /v1/activity': {
    operation: 'Status.activity',
    summary: "See each task under way with its agent's last action, and whether anything is left to do",
    allow: 'any-token',
    answer: activity,
  },
  'GET /v1/attention': {
    operation: 'Attention.list',
    summary: 'List what needs a person, the most pressing first',
    allow: 'any-token',
    answer: z.object({ items: z.array(attentionItem) }),
  },
  'POST /v1/attention/:id/dismiss': {
    operation: 'Attention.dismiss',
    summary: 'Take a failure or a message off the attention list',
    allow: 'work',
    answer: withEvents(attentionItem),
  },
  'GET /v1/report': {
    operation: 'Status.report',
    summary: 'See what has landed, what needs a person, and what it cost',
    allow: 'any-token',
    query: ReportQuery,
    answer: report,
  },
  'GET /v1/tasks/:id': {
    operation: 'Tasks.get',
    summary: 'Read a task',
    allow: 'any-token',
    answer: taskDetail,
  },
  'GET /v1/tasks/:chain/:id': {
    operation: 'Tasks.getInChain',
    summary: "Read a chain's task",
    allow: 'any-token',
    answer: taskDetail,
  },
} satisfies RouteTable;
