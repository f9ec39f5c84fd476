import { idInStream, isInStream, isUnfinished } from '#contracts';
import { existingRow, readModel } from '#engine/store';
import type { Row } from '#engine/store';
import type { Message } from '../api/views.js';
import { inboxOf, messageFrom } from '../message.js';
import type { MessageFact, ReadFact } from '../message.js';
import type { SessionFact } from '../session-facts.js';
import { evolveSession, startSession } from '../session.js';
import type { SessionState } from '../session.js';

export type SessionRow = Row<SessionState> & {
  role: string;
  status: string;
  started_position: number | null;
  ended_position: number | null;
  is_asking: boolean;
};

export type MessageRow = Row<Message> & {
  target: string;
  role: string;
  read_by: string | null;
  receipt: string | null;
};

export const SESSIONS = readModel<SessionRow, SessionFact>({
  name: 'sessions',
  columns: {
    role: 'text',
    status: 'text',
    started_position: 'bigint',
    ended_position: 'bigint',
    is_asking: 'boolean',
  },
  keyOf: (event) => (isInStream(event, 'session') ? idInStream(event) : undefined),
  startsRow: ({ type }) => type === 'session:created',
  evolve: (row, event) => {
    const state =
      event.type === 'session:created'
        ? startSession(event)
        : evolveSession(existingRow(row, event).state, event);
    const { role, status, question } = state.session;
    return {
      state,
      role,
      status,
      is_asking: question !== undefined,
      started_position: event.type === 'session:started' ? event.position : (row?.started_position ?? null),
      ended_position: isUnfinished(status) ? null : (row?.ended_position ?? event.position),
    };
  },
});

export const MESSAGES = readModel<MessageRow, MessageFact | ReadFact>({
  name: 'messages',
  columns: { target: 'text', role: 'text', read_by: 'text', receipt: 'text' },
  keyOf: (event) => (isInStream(event, 'message') ? idInStream(event) : undefined),
  startsRow: ({ type }) => type === 'message:posted',
  evolve: (row, event) => {
    if (event.type === 'message:posted')
      return { state: messageFrom(event), target: event.data.target, role: inboxOf(event.data) };
    const { readBy, receipt = null } = event.data;
    return { state: { ...existingRow(row, event).state, readBy }, read_by: readBy, receipt };
  },
});
