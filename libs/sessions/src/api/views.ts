import { z } from 'zod';
import { RUNNER_TROUBLES, SESSION_STATUSES } from '#contracts';
import { object, time } from '#engine/api';

const openQuestion = z.object({
  questionId: z.string(),
  text: z.string(),
  options: z.array(z.string()).optional(),
  askedAt: time,
});

export const session = z.object({
  sessionId: z.string(),
  role: z.string(),
  status: z.enum(SESSION_STATUSES),
  waiting: z.string().optional().describe('Why it is not running.'),
  cause: z
    .enum([...RUNNER_TROUBLES, 'checkout'])
    .optional()
    .describe('Why it is parked: its runner, or its checkout.'),
  question: openQuestion.optional().describe('What it has asked, until that is answered.'),
  until: time.optional().describe('When a parked session, or one that the daily limit holds, goes on.'),
  retryOf: z.string().optional().describe('The session whose work it takes over.'),
  taskId: z.string().optional(),
  chainId: z.string().optional(),
  workflowId: z.string().optional(),
  abandoned: z.literal(true).optional().describe('It ended without moving its task.'),
  context: object,
  prompt: z.string().optional(),
  runner: z.string().optional(),
  output: object
    .optional()
    .describe('Its answer as `stdout`, with `usage`, `denials` and `warnings` where there are any.'),
  error: z.string().optional(),
  createdAt: time,
  startedAt: time.optional(),
  completedAt: time.optional(),
});
export type Session = z.infer<typeof session>;

export const sessionDetail = session.extend({
  allowed: z.array(z.enum(['cancel', 'release'])).describe('The commands that it would take now.'),
});
export type SessionDetail = z.infer<typeof sessionDetail>;

export const question = openQuestion.extend({
  ...session.pick({ sessionId: true, role: true, taskId: true, chainId: true, workflowId: true }).shape,
  answer: z.string().optional(),
});
export type Question = z.infer<typeof question>;

export const transcriptEntry = z.object({
  time,
  kind: z.enum(['prompt', 'text', 'tool', 'result', 'denial', 'error', 'stdout', 'stderr', 'note']),
  text: z.string(),
});
export type TranscriptEntry = z.infer<typeof transcriptEntry>;

export const transcript = z.object({
  items: z.array(transcriptEntry),
  next: z.string().nullable().describe('Null once the session has ended and nothing is left.'),
});

export const agent = z.object({
  id: z.string().describe('`source:name`'),
  type: z.enum(['local', 'background']),
  name: z.string(),
  displayName: z.string().optional(),
  description: z.string().optional(),
  file: z.string().optional(),
  available: z.boolean(),
  reason: z.string().optional().describe('Why it is not available.'),
});
export type Agent = z.infer<typeof agent>;

export const message = z.object({
  messageId: z.string(),
  target: z.string(),
  content: z.string(),
  metadata: object,
  from: z.string().optional(),
  meantFor: z
    .string()
    .optional()
    .describe('The workflow, chain, task or session whose agent alone may take it, as `KIND:ID`.'),
  sentFrom: z
    .array(z.string())
    .optional()
    .describe('The work that it came from, in the same form. No agent on unrelated work may take it.'),
  forAuthor: z.literal(true).optional().describe('Its task was not in review, so no reviewer may take it.'),
  readBy: z.string().optional().describe('The session or role that took it from the inbox.'),
  postedAt: time,
  position: z.int(),
});
export type Message = z.infer<typeof message>;
