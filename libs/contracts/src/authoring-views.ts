import { z } from 'zod';
import { object } from './schemas.js';

/** What the API answers to someone who is writing a hook. */

export const validation = z.object({
  diagnostics: z.array(
    z.object({ severity: z.enum(['error', 'warning']), line: z.int(), column: z.int(), message: z.string() }),
  ),
  entries: z.array(z.unknown()).describe('Its hooks as JSON, sound or not, which an import takes.'),
  triggers: z.array(z.string()).describe('The event types and patterns that they answer.'),
});
export type Validation = z.infer<typeof validation>;

export const variable = z.object({
  name: z.string(),
  example: z.unknown().optional().describe("Its value in the trigger's latest event."),
});
export type Variable = z.infer<typeof variable>;

export const toolServer = z.object({
  server: z.string().describe("A server's name, or that of a file which could not be read."),
  tools: z.array(z.object({ name: z.string(), description: z.string().optional(), inputSchema: object })),
  error: z.string().optional().describe('Why its tools could not be listed.'),
});
export type ToolServer = z.infer<typeof toolServer>;
