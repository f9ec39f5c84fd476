import { z } from 'zod';
import { time } from '#engine/api';
import { transcriptEntry } from '#sessions/api';
import { attentionItem, report } from './views.js';

const agentAtWork = z.object({
  sessionId: z.string(),
  role: z.string(),
  lastAction: transcriptEntry.optional().describe('The latest thing that it did or said, in one line.'),
});

export const activity = z.object({
  position: z.int(),
  paused: z.boolean(),
  underWay: z
    .array(
      z.object({
        subject: z.string().describe('A task, or a workflow whose own agent is at work.'),
        kind: z.enum(['task', 'workflow']),
        title: z.string(),
        status: z.string().describe("A task's status, or a workflow's stage."),
        since: time,
        ...report.pick({ cost: true, costIsPartial: true }).shape,
        waiting: z.string().describe('What it waits for.'),
        agent: agentAtWork.optional(),
      }),
    )
    .describe('The tasks whose status is `landing` are the merge queue, and come last, in its order.'),
  notStarted: z.int().describe('How many tasks are `todo`.'),
  needsYou: z.array(attentionItem),
  isIdle: z.boolean().describe('Nothing is at work, and nothing will go on without a person.'),
});
export type Activity = z.infer<typeof activity>;
