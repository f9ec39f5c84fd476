import { z } from 'zod';
import { AGENT_EVENTS, LIMITS, nestsDeeperThan, TOOL_KINDS } from '#contracts';
import type { AgentVerdict, Json } from '#contracts';
import { label, name } from '#engine/api';
import type { RouteTable } from '#engine/api';

const path = z.string().max(4096, 'is limited to 4096 characters');

const agentEventBody = z
  .strictObject({
    type: z.enum(AGENT_EVENTS),
    agent: name,
    agentSession: label.max(200, 'is limited to 200 characters').optional(),
    cwd: path.optional(),
    prompt: z.string().optional(),
    tool: z.enum(TOOL_KINDS).optional(),
    toolName: label.optional(),
    toolInput: z
      .custom<Json>(
        (value) => !nestsDeeperThan(value, LIMITS.toolInputDepth),
        `nests deeper than the limit of ${LIMITS.toolInputDepth}`,
      )
      .meta({ type: ['object', 'array', 'string'] })
      .optional(),
    command: z.string().optional(),
    fileName: z.union([z.string(), z.array(z.string())]).optional(),
    trimmed: z.literal(true).optional(),
  })
  .meta({ id: 'AgentEventBody' });
export type AgentEventBody = z.infer<typeof agentEventBody>;

const verdict: z.ZodType<AgentVerdict> = z.object({
  denied: z.boolean(),
  reason: z.string().optional(),
  warning: z.string().optional(),
  eventId: z.string().optional(),
});

export const AGENT_EVENT_ROUTES = {
  'GET /v1/agent-hooks': {
    operation: 'AgentEvents.listened',
    summary: "The agents' events that some hook listens to, and the names of the secrets to mask in them",
    allow: 'any-token',
    answer: z.object({ events: z.array(z.enum(AGENT_EVENTS)), secrets: z.array(z.string()) }),
  },
  'POST /v1/agent-events': {
    operation: 'AgentEvents.report',
    summary: 'Report what an agent does, and wait for the verdict of its guards',
    allow: 'admin-or-scoped',
    body: agentEventBody,
    largeBody: true,
    answer: verdict,
  },
} satisfies RouteTable;
