import { z } from 'zod';
import { attemptRun, object, time } from '#engine/api';

export const hookSummary = z.object({
  id: z.uuid(),
  name: z.string(),
  enabled: z.boolean(),
  triggers: z.array(z.string()),
  when: z.record(z.string(), z.array(z.string())),
  timing: z.string(),
  actions: z.array(object),
  debounce: z.object({ key: z.string(), wait: z.int() }).optional(),
  concurrency: z.object({ key: z.string(), limit: z.int() }).optional(),
  rateLimit: z.object({ key: z.string(), limit: z.int(), per: z.int() }).optional(),
  schedule: z.object({ cron: z.string(), timezone: z.string(), missed: z.enum(['once', 'skip']) }).optional(),
  nextTimes: z.array(time).optional().describe('When its schedule is next due; none while it is disabled.'),
  file: z.string().optional().describe('None for a hook that was made through the API.'),
  index: z.int().describe('Hooks run in order of file, then of index. Those with no file come last.'),
  layout: z
    .union([
      z.object({ form: z.enum(['json', 'mapping']) }),
      z.object({ form: z.literal('item'), indent: z.int() }),
    ])
    .optional()
    .describe('How it is set out in its file: in braces, as the whole file, or after an indented dash.'),
  definition: object.describe('As it was written.'),
  version: z.int(),
  createdAt: time,
  modifiedAt: time,
  executionCount: z.int().describe('Successful runs.'),
  lastExecutedAt: time.optional().describe('When its latest run ended, well or not.'),
});
export type HookSummary = z.infer<typeof hookSummary>;

export const hookDetail = hookSummary.extend({
  fileText: z.string().optional().describe('The whole of its file, as that is in force.'),
});
export type HookDetail = z.infer<typeof hookDetail>;

export const savedHook = hookSummary.extend({ warnings: z.array(z.string()) });
export type SavedHook = z.infer<typeof savedHook>;

export const hookChange = z.object({
  change: z.enum(['defined', 'removed', 'disabled', 'enabled']),
  time,
  user: z.string().optional(),
  version: z.int().optional(),
  switched: z.enum(['disabled', 'enabled']).optional().describe('If this version changed `enabled`.'),
  file: z.string().optional(),
  definition: object.optional(),
});
export type HookChange = z.infer<typeof hookChange>;

export const importedHook = z.object({
  index: z.int().describe('Its place among the entries, from 0.'),
  name: z.string().optional(),
  id: z.uuid().optional(),
  result: z.enum(['created', 'updated', 'unchanged', 'refused']),
  errors: z.array(z.string()),
  warnings: z.array(z.string()),
});
export type ImportedHook = z.infer<typeof importedHook>;

export const timeline = z.object({
  actions: z.array(
    z.object({
      input: object.describe('Rendered, with `<name>` for a secret or a value that only its worker has.'),
      attempts: z.array(attemptRun),
      sessionId: z
        .string()
        .optional()
        .describe('The session that it spawned last, from when that is created.'),
    }),
  ),
});
export type Timeline = z.infer<typeof timeline>;
