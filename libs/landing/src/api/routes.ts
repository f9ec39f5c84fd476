import { z } from 'zod';
import { Flag, FORMATS, Matching, ifVersion, withEvents } from '#engine/api';
import type { RouteTable } from '#engine/api';
import { landingTask, revert, taskDiff, taskFiles } from './views.js';

export class ChangedFilesQuery {
  /** One that the task submitted. Default: its latest, or its work as it is now. */
  @Matching(FORMATS.commit) commit?: string;
  /** Only what has changed since the task submitted this commit. */
  @Matching(FORMATS.commit) since?: string;
  @Matching(FORMATS.page) after?: string;
}

export class DiffQuery extends ChangedFilesQuery {
  @Flag() stat?: boolean;
  @Matching({
    pattern: /^(?!\/|(.*\/)?\.\.(\/|$))[^\0]{1,4096}$/,
    rule: 'a path from the top of the repository',
  })
  path?: string;
}

const taskRevert = {
  allow: 'work',
  body: z.strictObject({ reason: z.string().optional(), ifVersion }).meta({ id: 'RevertTaskBody' }),
  answer: withEvents(revert),
} as const;

export const LANDING_ROUTES = {
  'POST /v1/tasks/:id/revert': {
    operation: 'Tasks.revert',
    summary: "Take a task's work off its target, through the merge queue",
    ...taskRevert,
  },
  'POST /v1/tasks/:chain/:id/revert': {
    operation: 'Tasks.revertInChain',
    summary: "Take the work of a chain's task off its target, through the merge queue",
    ...taskRevert,
  },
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
  'GET /v1/diffs/:id/files': {
    operation: 'Plan.changedFiles',
    summary: 'List the files that a task changes, with generated files last',
    allow: 'any-token',
    query: ChangedFilesQuery,
    answer: taskFiles,
  },
} satisfies RouteTable;
