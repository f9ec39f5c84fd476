import { z } from 'zod';
import { ATTEMPT_STATUSES, handlerQueue, isHandlerQueue, jsonBytes, LIMITS } from '#contracts';
import type { DispatcherAnswer } from '#contracts';
import { data, Matching } from '#engine/api';
import type { RouteTable } from '#engine/api';

const name = z.string().regex(/^[\x20-\x7e]{1,300}$/);
const queue = name.refine(isHandlerQueue);
const attempt = z.object({ job: name.startsWith('execution/'), action: z.int(), attempt: z.int() });
const output = data.refine((value) => jsonBytes(value) <= LIMITS.eventBytes, 'must fit in an event');
const outcome = z.object({
  status: z.enum(ATTEMPT_STATUSES),
  output: output.optional(),
  error: z.string().max(LIMITS.eventBytes).optional(),
  permanent: z.boolean().optional(),
});

const HANDLER_QUEUE = {
  pattern: new RegExp(`^(?=${handlerQueue('')})[ -~]{1,300}$`),
  rule: `a handler's queue, such as ${handlerQueue('deploy')}`,
};

export class SignalsQuery {
  @Matching(HANDLER_QUEUE, { required: true }) queue!: string;
}

/** The dispatcher's answer is passed on as it is, so only its type is stated. */
const passedOn = data as z.ZodType as z.ZodType<DispatcherAnswer<'work'>>;

export const WORK_ROUTES = {
  'POST /v1/work': {
    operation: 'Work.work',
    summary: "Internal: report a handler's results and free slots, and take its next actions",
    allow: 'admin',
    largeBody: true,
    status: 201,
    body: z.object({
      worker: name,
      nonce: name,
      free: z.record(queue, z.int()),
      running: z.array(attempt),
      results: z.array(attempt.extend({ outcome })),
    }),
    answer: passedOn,
  },
  'GET /v1/work/signals': {
    operation: 'Work.signals',
    summary: "Internal: hear when a handler's queue has new work",
    allow: 'admin',
    query: SignalsQuery,
    stream: {
      contentType: 'text/event-stream',
      description: 'A line break at the start, and another each time that the queue has new work',
    },
  },
} satisfies RouteTable;
