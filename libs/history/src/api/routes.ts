import { z } from 'zod';
import { LIMITS } from '#contracts';
import { age, prune } from '#contracts/retention';
import { FORMATS, label, Matching, rebuild, typePattern } from '#engine/api';
import type { RouteTable } from '#engine/api';
import { backtest, change, replay, statistics, trace, why } from './views.js';

const time = z.iso.datetime({ offset: true }).optional();

const RANGE = {
  since: time,
  until: time,
  from: z.int().nonnegative().optional(),
  type: typePattern.optional(),
  subject: label.optional(),
};

const replayBody = z
  .strictObject({
    listener: label.optional(),
    hook: label.optional(),
    execute: z
      .boolean()
      .optional()
      .describe('Without it, a hook is not run, and the answer lists what would.'),
    parked: z.boolean().optional().describe("Only the listener's parked events."),
    after: z
      .string()
      .regex(/^\d{1,15}-\d{1,15}$/, 'must be the "next" of an earlier answer')
      .optional(),
    ...RANGE,
  })
  .refine(
    ({ listener, hook }) => (listener === undefined) !== (hook === undefined),
    'give either "listener" or "hook"',
  )
  .refine(({ hook, parked }) => hook === undefined || !parked, 'only a listener has parked events');
export type ReplayBody = z.infer<typeof replayBody>;

const backtestBody = z.strictObject({
  file: label
    .optional()
    .describe(
      'Its path from the root of the workspace. Without it, only hooks of the same name or id are replaced.',
    ),
  hook: label
    .optional()
    .describe('The name or id of the one hook that `content` replaces, whatever it is named there.'),
  isNew: z.boolean().optional().describe('The hooks are to be created, and so replace none.'),
  content: z.string().describe('The text of the edited hooks file.'),
  limit: z
    .int()
    .min(0)
    .max(LIMITS.pageItems)
    .default(20)
    .describe('How many differences to show; all are counted.'),
  ...RANGE,
});
export type BacktestBody = z.infer<typeof backtestBody>;

export class ChangesQuery {
  @Matching({ pattern: /^(task|chain|workflow)$/, rule: 'task, chain or workflow' }, { required: true })
  of!: 'task' | 'chain' | 'workflow';
  /** For a task of a chain, `CHAIN/id`. */
  @Matching(FORMATS.label, { required: true }) id!: string;
}

export class StatisticsQuery {
  @Matching(FORMATS.label) hook?: string;
  /** Default: a day before `until`. */
  @Matching(FORMATS.time) since?: string;
  @Matching(FORMATS.time) until?: string;
}

export const HISTORY_ROUTES = {
  'GET /v1/statistics': {
    operation: 'Status.statistics',
    summary: 'Count executions by status, with their latency, over time and by hook',
    allow: 'any-token',
    query: StatisticsQuery,
    answer: statistics,
  },
  'GET /v1/changes': {
    operation: 'History.changes',
    summary: 'List the changes of one task, chain or workflow, oldest first, with who made each and why',
    allow: 'any-token',
    query: ChangesQuery,
    answer: z.object({ items: z.array(change) }),
  },
  'GET /v1/events/:id/why': {
    operation: 'History.why',
    summary: 'See why each hook ran for an event, or did not',
    allow: 'any-token',
    answer: why,
  },
  'GET /v1/traces/:target': {
    operation: 'History.trace',
    summary: 'Trace the causes and effects of an event, execution, session, task or commit',
    allow: 'any-token',
    answer: trace,
  },
  'POST /v1/backtests': {
    operation: 'History.backtest',
    summary: 'Try edited hooks on the history, with no effect',
    allow: 'admin',
    body: backtestBody,
    largeBody: true,
    answer: backtest,
  },
  'POST /v1/replays': {
    operation: 'History.replay',
    summary: 'Give a page of past events to a listener or a hook again',
    allow: 'admin',
    body: replayBody,
    largeBody: true,
    answer: replay,
  },
  'POST /v1/rebuild': {
    operation: 'History.startRebuild',
    summary: 'Start making the read models again from the events',
    allow: 'admin',
    status: 202,
    answer: rebuild,
  },
  'GET /v1/rebuild': {
    operation: 'History.latestRebuild',
    summary: 'See how far the latest rebuild has come',
    allow: 'any-token',
    answer: rebuild,
  },
  'POST /v1/prunes': {
    operation: 'History.startPrune',
    summary: 'Start removing old executions and transcripts',
    allow: 'admin',
    status: 202,
    body: z.strictObject({
      olderThan: age
        .optional()
        .describe('Such as 90d. Without it, the ages of the `retention` setting, or else 90d.'),
      dryRun: z.boolean().default(false).describe('Only count.'),
    }),
    answer: prune,
  },
  'GET /v1/prunes/:id': {
    operation: 'History.getPrune',
    summary: 'See how far a prune has come',
    allow: 'any-token',
    answer: prune,
  },
  'GET /v1/backup': {
    operation: 'History.backup',
    summary: 'Stream a backup',
    allow: 'admin',
    stream: { contentType: 'application/x-ndjson', description: 'One JSON object a line' },
  },
} satisfies RouteTable;
