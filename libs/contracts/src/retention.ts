import parseDuration from 'parse-duration';
import { z } from 'zod';

const AGE = /^(\d+(\.\d+)?\s*(ms|s|h|d|w|y|secs?|mins?|hrs?|(second|minute|hour|day|week|year)s?)\s*)+$/i;
const AGE_RULE = 'must be an age with a unit, such as 90d, 12w, 36h or 30min';

/** In milliseconds. "90" and "6m" are refused: someone who means days or months would lose their history. */
export const age = z
  .string({ error: AGE_RULE })
  .trim()
  .max(100, { error: AGE_RULE, abort: true })
  .regex(AGE, AGE_RULE)
  .transform((text) => Math.round(parseDuration(text.toLowerCase()) as number));

export const KEEP_REASONS = [
  'unfinished',
  'unread',
  'listener',
  'latest',
  'rate-limit',
  'attention',
] as const;
export type KeepReason = (typeof KEEP_REASONS)[number];

export const prune = z.object({
  id: z.string(),
  status: z.enum(['running', 'done', 'failed']),
  dryRun: z.boolean(),
  executionsBefore: z.iso.datetime().optional(),
  transcriptsBefore: z.iso.datetime().optional(),
  executions: z.int().describe('How many were removed so far, or would be.'),
  transcripts: z.int(),
  events: z.int().describe('Their records, with the events that set those executions off.'),
  kept: z
    .partialRecord(z.enum(KEEP_REASONS), z.int())
    .describe('How many executions and transcripts were old enough and stay, by the reason.'),
  error: z.string().optional(),
});
export type Prune = z.infer<typeof prune>;

export type PruneRequest = { id: string } | { olderThan?: number; dryRun: boolean; user?: string };
