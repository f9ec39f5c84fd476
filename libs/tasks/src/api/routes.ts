import { z } from 'zod';
import { CHAIN_VERBS, LIMITS, TASK_STATUSES, TASK_VERBS } from '#contracts';
import {
  data,
  FORMATS,
  ifVersion,
  label,
  matching,
  Matching,
  name,
  OneOf,
  pageOf,
  PageQuery,
  withEvents,
} from '#engine/api';
import type { RouteTable } from '#engine/api';
import { chain, chainDetail, task } from './views.js';

const MAX_DEPENDENCIES = 100;
const MAX_TASK_DEPENDENCIES = 1000;
const MAX_COMMENTS = 200;
const LINE_RULE = 'must be a whole number from 1';
const PRIORITY_RULE = 'must be a whole number from -1000000 to 1000000';

const editFields = {
  title: label.optional(),
  body: z.string().optional(),
  metadata: data.optional(),
  dependsOn: z
    .array(label)
    .max(MAX_TASK_DEPENDENCIES, `must be a list of up to ${MAX_TASK_DEPENDENCIES} tasks`)
    .optional(),
  priority: z.int(PRIORITY_RULE).min(-1e6, PRIORITY_RULE).max(1e6, PRIORITY_RULE).optional(),
  testsFirst: z.boolean().optional(),
};

const taskFields = {
  id: name,
  chainId: name.optional(),
  ...editFields,
  file: label.optional(),
  hooks: data.optional(),
};

const importedTask = z.strictObject({
  ...taskFields,
  status: z.enum(TASK_STATUSES).exclude(['landing', 'reverted']),
});

const addChainBody = z
  .strictObject({
    id: name,
    title: label.optional(),
    requestId: name.optional(),
    workflowId: name.optional(),
    dependsOn: z
      .array(name)
      .max(MAX_DEPENDENCIES, `must be a list of up to ${MAX_DEPENDENCIES} names`)
      .optional(),
    metadata: data.optional(),
    hooks: data.optional(),
  })
  .meta({ id: 'AddChainBody' });

const transitionBody = z
  .strictObject({ reason: z.string().optional(), ifVersion })
  .meta({ id: 'TransitionBody' });

const lineComment = z.strictObject({
  file: z.string().min(1, 'must name a file'),
  line: z.int(LINE_RULE).min(1, LINE_RULE).optional(),
  text: z.string().trim().min(1, 'must not be empty'),
});
export type LineComment = z.infer<typeof lineComment>;

const taskTransition = {
  allow: 'work-or-scoped',
  transitions: { of: 'task', verbs: TASK_VERBS },
  body: transitionBody
    .extend({
      commit: matching(FORMATS.commit)
        .transform((hash) => hash.toLowerCase())
        .optional(),
      noChanges: z.boolean().optional(),
      message: z
        .string()
        .trim()
        .min(1, 'must not be empty')
        .max(LIMITS.commitMessageLength, `is over the limit of ${LIMITS.commitMessageLength} characters`)
        .optional()
        .describe("For `submit`: the commit's message."),
      comments: z
        .array(lineComment)
        .max(MAX_COMMENTS, `must be a list of up to ${MAX_COMMENTS} comments`)
        .optional()
        .describe('For `reject`. Each joins the reason as `FILE:LINE: TEXT`.'),
      asAgent: z.boolean().optional().describe("The caller is an agent that uses a person's token."),
    })
    .meta({ id: 'TaskTransitionBody' }),
  answer: withEvents(task.partial()),
} as const;

const taskEdit = {
  allow: 'work-or-scoped',
  body: z.strictObject({ ...editFields, ifVersion }).meta({ id: 'EditTaskBody' }),
  answer: withEvents(task),
} as const;

export class ListTasksQuery extends PageQuery {
  @Matching(FORMATS.name) chain?: string;
  /** Part of `CHAIN/id` or of the title, in any letter case. */
  @Matching(FORMATS.label) search?: string;
  @OneOf(TASK_STATUSES) status?: string;
}

export class ListChainsQuery extends PageQuery {
  @Matching(FORMATS.name) workflow?: string;
  @OneOf(TASK_STATUSES) status?: string;
}

export const TASK_ROUTES = {
  'POST /v1/tasks': {
    operation: 'Tasks.add',
    summary: 'Add a task, and its chain if that is new',
    allow: 'work-or-scoped',
    body: z
      .strictObject({
        ...taskFields,
        id: name.optional().describe('Default: from the title.'),
        status: z.enum(['backlog', 'todo']).optional(),
      })
      .meta({ id: 'AddTaskBody' }),
    status: 201,
    answer: withEvents(task),
  },
  'POST /v1/tasks/import': {
    operation: 'Tasks.import',
    summary: 'Add a task in any status, and fire no hook',
    allow: 'admin',
    body: importedTask.meta({ id: 'ImportTaskBody' }),
    status: 201,
    answer: withEvents(task),
  },
  'GET /v1/tasks': {
    operation: 'Tasks.list',
    summary: 'List tasks',
    allow: 'any-token',
    query: ListTasksQuery,
    answer: pageOf(task),
  },
  'PATCH /v1/tasks/:id': { operation: 'Tasks.edit', summary: 'Edit a task', ...taskEdit },
  'PATCH /v1/tasks/:chain/:id': {
    operation: 'Tasks.editInChain',
    summary: "Edit a chain's task",
    ...taskEdit,
  },
  'POST /v1/tasks/:id/:verb': {
    operation: 'Tasks.transition',
    summary: 'Transition a task; the answer waits for its guards',
    ...taskTransition,
  },
  'POST /v1/tasks/:chain/:id/:verb': {
    operation: 'Tasks.transitionInChain',
    summary: "Transition a chain's task; the id `next` does nothing when no task is left",
    ...taskTransition,
  },
} satisfies RouteTable;

export const CHAIN_ROUTES = {
  'POST /v1/chains': {
    operation: 'Chains.add',
    summary: 'Add a chain',
    allow: 'work-or-scoped',
    body: addChainBody,
    status: 201,
    answer: withEvents(chain),
  },
  'POST /v1/chains/import': {
    operation: 'Chains.import',
    summary: 'Add a chain, and fire no hook',
    allow: 'admin',
    body: addChainBody,
    status: 201,
    answer: withEvents(chain),
  },
  'POST /v1/chains/:id/tasks/import': {
    operation: 'Chains.importTasks',
    summary: 'Add the tasks that a chain lacks, all or none, and fire no hook',
    allow: 'admin',
    body: z
      .strictObject({
        tasks: z
          .array(importedTask.omit({ chainId: true }))
          .max(LIMITS.batchEvents, `must be a list of up to ${LIMITS.batchEvents} tasks`),
      })
      .meta({ id: 'ImportTasksBody' }),
    largeBody: true,
    answer: z.object({ added: z.array(z.string()).describe('The ids of the new tasks.') }),
  },
  'GET /v1/chains': {
    operation: 'Chains.list',
    summary: 'List chains',
    allow: 'any-token',
    query: ListChainsQuery,
    answer: pageOf(chain),
  },
  'GET /v1/chains/:id': {
    operation: 'Chains.get',
    summary: 'Read a chain, with its tasks in order',
    allow: 'any-token',
    answer: chainDetail,
  },
  'POST /v1/chains/:id/:verb': {
    operation: 'Chains.transition',
    summary: 'Start, approve or reject a chain; the answer waits for its guards',
    allow: 'work-or-scoped',
    transitions: { of: 'chain', verbs: CHAIN_VERBS },
    body: transitionBody,
    answer: withEvents(chainDetail),
  },
} satisfies RouteTable;
