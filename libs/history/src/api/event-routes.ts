import { z } from 'zod';
import {
  data,
  eventProgress,
  Flag,
  FORMATS,
  label,
  matching,
  Matching,
  pageOf,
  PageQuery,
  receipt,
  storedEvent,
} from '#engine/api';
import type { RouteTable } from '#engine/api';

export const eventBody = z
  .strictObject({
    type: matching(FORMATS.eventType),
    id: label.optional(),
    subject: label.optional(),
    data: data.optional(),
    specversion: z.enum(['1.0']).optional(),
    source: label.optional(),
    time: matching(FORMATS.time).optional(),
  })
  .meta({ id: 'EventBody' });
export type EventBody = z.infer<typeof eventBody>;

export class ListEventsQuery extends PageQuery {
  @Matching(FORMATS.typePattern) type?: string;
  @Matching(FORMATS.label) subject?: string;
  /** `false` leaves out Hookline's own record. */
  @Flag() records?: boolean;
  @Matching(FORMATS.label) correlationId?: string;
  /** Part of the subject, in any letter case. */
  @Matching(FORMATS.label) search?: string;
}

export class StreamQuery {
  @Matching(FORMATS.typePattern) type?: string;
  @Matching(FORMATS.label) subject?: string;
  /** `false` leaves out Hookline's own record. */
  @Flag() records?: boolean;
  @Matching({ pattern: /^\d{1,15}$/, rule: 'a position' }, { convert: Number }) after?: number;
}

export class ProgressQuery {
  /** The `revision` of an earlier answer. The request then waits for a change, for two seconds at most. */
  @Matching(FORMATS.label) after?: string;
}

export const EVENT_ROUTES = {
  'POST /v1/events': {
    operation: 'Events.emit',
    summary: 'Emit an event, or a batch of them',
    allow: 'admin-or-scoped',
    // `readEvents` checks each event against `eventBody`, for this route and for events that arrive over NATS.
    uncheckedBody: z.xor([eventBody, z.array(eventBody)]),
    status: 201,
    answer: z.union([receipt, z.object({ items: z.array(receipt) })]),
  },
  'GET /v1/events': {
    operation: 'Events.list',
    summary: 'Read the history',
    allow: 'any-token',
    query: ListEventsQuery,
    answer: pageOf(storedEvent),
  },
  'GET /v1/events/stream': {
    operation: 'Events.stream',
    summary: 'Follow the history as Server-Sent Events, whose ids are positions',
    allow: 'any-token',
    query: StreamQuery,
    headers: ['last-event-id'],
    stream: { contentType: 'text/event-stream', description: 'One event in each message' },
  },
  'GET /v1/events/:id': {
    operation: 'Events.get',
    summary: 'Read one event',
    allow: 'any-token',
    answer: storedEvent,
  },
  'GET /v1/events/:id/executions': {
    operation: 'Events.progress',
    summary: "See how far an event's hooks have come",
    allow: 'any-token',
    query: ProgressQuery,
    answer: eventProgress.extend({ revision: z.string().describe('Changes whenever the rest does.') }),
  },
} satisfies RouteTable;
