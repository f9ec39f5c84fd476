import { z } from 'zod';
import { SESSION_STATUSES } from '#contracts';
import type { AgentCall, JsonObject } from '#contracts';
import { data, Flag, FORMATS, Matching, name, OneOf, pageOf, PageQuery, withEvents } from '#engine/api';
import type { RouteTable } from '#engine/api';
import { agent, message, session, sessionDetail, transcript, transcriptEntry } from './views.js';

const createSessionBody = z
  .strictObject({
    role: name,
    context: data.optional(),
    prompt: z.string().optional(),
    taskId: name.optional(),
    chainId: name.optional(),
    worktree: z.boolean().optional(),
    wait: z.boolean().optional().describe("Says that the calling action waits for the session's end."),
    // The handler checks `call` against the `agent` action's schema, once it knows that the caller may send one.
    call: (data as z.ZodType as z.ZodType<JsonObject, AgentCall>).optional(),
  })
  .meta({ id: 'CreateSessionBody' });
export type CreateSessionBody = z.infer<typeof createSessionBody>;

const postMessageBody = z
  .strictObject({ content: z.string(), metadata: data.optional() })
  .meta({ id: 'PostMessageBody' });
export type PostMessageBody = z.infer<typeof postMessageBody>;

const transcriptPart = z.strictObject({
  part: z.int().min(0).max(1e9).describe('Counts from 0. A part that is sent twice is stored once.'),
  entries: z.array(transcriptEntry),
});

export class ListSessionsQuery extends PageQuery {
  @Matching(FORMATS.name) role?: string;
  /** Part of the role, in any letter case. */
  @Matching(FORMATS.label) search?: string;
  @OneOf(SESSION_STATUSES) status?: string;
}

export class TranscriptQuery {
  @Matching({ pattern: /^\d{1,9}$/, rule: 'the "next" of an earlier page' }) after?: string;
  /** `true` waits for an entry or the session's end, for two seconds at most. */
  @Flag() wait?: boolean;
}

export const SESSION_ROUTES = {
  'POST /v1/sessions': {
    operation: 'Sessions.create',
    summary: 'Create a session, which runs once its role has a runner',
    allow: 'admin-or-scoped',
    body: createSessionBody,
    status: 201,
    answer: withEvents(session),
  },
  'GET /v1/sessions': {
    operation: 'Sessions.list',
    summary: 'List sessions',
    allow: 'any-token',
    query: ListSessionsQuery,
    answer: pageOf(session),
  },
  'GET /v1/sessions/:id': {
    operation: 'Sessions.get',
    summary: 'Read a session',
    allow: 'any-token',
    answer: sessionDetail,
  },
  'POST /v1/sessions/:id/cancel': {
    operation: 'Sessions.cancel',
    summary: 'Cancel a session; a running agent is stopped first',
    allow: 'work-or-scoped',
    answer: session,
  },
  'POST /v1/sessions/:id/release': {
    operation: 'Sessions.release',
    summary: "Release the sessions that one budget holds and reset it, or end a parked session's usage limit",
    allow: 'admin',
    answer: session,
  },
  'GET /v1/sessions/:id/transcript': {
    operation: 'Sessions.transcript',
    summary: "Read what a session's agent has said and done so far",
    allow: 'any-token',
    query: TranscriptQuery,
    answer: transcript,
  },
  'POST /v1/sessions/:id/transcript': {
    operation: 'Sessions.transcribe',
    summary: "Internal: add to a session's transcript, with that session's own token",
    allow: 'admin-or-scoped',
    body: transcriptPart,
    largeBody: true,
    status: 201,
    answer: z.custom<object>().meta({ type: 'object' }),
  },

  'GET /v1/agents': {
    operation: 'Agents.list',
    summary: 'List the agents that files and runners define, and whether each can run now',
    allow: 'any-token',
    query: PageQuery,
    answer: pageOf(agent),
  },
} satisfies RouteTable;

export const MESSAGE_ROUTES = {
  'POST /v1/sessions/:target/messages': {
    operation: 'Sessions.post',
    summary: 'Post a message to a role, a session, task:ID or workflow:ID/ROLE',
    allow: 'work-or-scoped',
    body: postMessageBody,
    status: 201,
    answer: withEvents(message),
  },
  'GET /v1/sessions/:target/messages': {
    operation: 'Sessions.messages',
    summary: "Read a role's or task's inbox, or a session's conversation",
    allow: 'any-token',
    query: PageQuery,
    answer: pageOf(message),
  },
  'POST /v1/sessions/:target/inbox': {
    operation: 'Sessions.inbox',
    summary: "Take a session's or role's unread messages, up to 100, which marks them as read",
    allow: 'admin-or-scoped',
    answer: pageOf(message),
  },
  'GET /v1/inboxes': {
    operation: 'Sessions.inboxes',
    summary: 'List the roles that have had a session or a message',
    allow: 'any-token',
    answer: z.object({ items: z.array(z.string()) }),
  },
} satisfies RouteTable;
