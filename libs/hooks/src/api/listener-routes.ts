import { z } from 'zod';
import { listener, pageOf, PageQuery, storedEvent, typePattern } from '#engine/api';
import type { RouteTable } from '#engine/api';

const holder = z
  .string()
  .regex(/^[\w-]{1,100}$/)
  .describe('Names one running copy of the listener.');
const position = z.int().nonnegative();

const pull = z.strictObject({
  holder,
  types: z.array(typePattern).min(1).max(100),
  from: z.enum(['now', 'beginning']).optional(),
  wait: z.boolean().default(true),
});

const acknowledgement = z.strictObject({
  holder,
  position: position.optional(),
  replayed: z.array(position).max(1000).optional(),
  parked: z.strictObject({ position, error: z.string().max(2000) }).optional(),
  leaving: z.boolean().optional(),
});

export const LISTENER_ROUTES = {
  'GET /v1/listeners': {
    operation: 'Listeners.list',
    summary: 'List the named listeners',
    allow: 'any-token',
    query: PageQuery,
    answer: pageOf(listener),
  },
  'POST /v1/listeners/:name/pull': {
    operation: 'Listeners.pull',
    summary:
      "Wait up to two seconds for a listener's next events, which come again until they are acknowledged",
    allow: 'admin',
    body: pull,
    largeBody: true,
    answer: z.object({ events: z.array(storedEvent), replayed: z.boolean() }),
  },
  'POST /v1/listeners/:name/acknowledge': {
    operation: 'Listeners.acknowledge',
    summary: 'Say what a listener has dealt with, and renew its lease of six seconds',
    allow: 'admin',
    body: acknowledgement,
    largeBody: true,
    answer: z.object({ active: z.boolean() }),
  },
  'DELETE /v1/listeners/:name': {
    operation: 'Listeners.remove',
    summary: "Forget a listener's place and its parked events",
    allow: 'admin',
    answer: z.object({ name: z.string() }),
  },
} satisfies RouteTable;
