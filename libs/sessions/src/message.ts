import type { Fact, HooklineEvent, JsonObject } from '#contracts';
import type { Message } from './api/views.js';
import type { Workplace } from './workplace.js';

export type MessageFact = Fact<
  'message:posted',
  {
    messageId: string;
    target: string;
    /** The message's target itself, or the role of the session that the target names. */
    role: string;
    content: string;
    metadata: JsonObject;
    from?: string;
    /** Only an agent of this workplace may take the message. */
    meantFor?: Workplace;
    /** For a message to a role that its sender's own work does not have: only an agent on related work may take it. */
    sentFrom?: Workplace[];
    /** For a message to a task that was not in review: no reviewer may take it. */
    forAuthor?: true;
  }
>;

/** A message is read once: this event ends its stream. `receipt` lets the same reader ask again after a lost answer. */
export type ReadFact = Fact<'@message:read', { readBy: string; receipt?: string }>;

/** Only a role's own inbox has no colon in its name. */
export function inboxOf({ role, meantFor }: Pick<MessageFact['data'], 'role' | 'meantFor'>): string {
  return meantFor === undefined ? role : `${meantFor} ${role}`;
}

export function parseInbox(inbox: string): { workplace: Workplace; role?: string } {
  const [workplace, role] = inbox.split(' ');
  return { workplace: workplace as Workplace, role };
}

export function messageFrom({
  data: { role: _, ...data },
  time,
  position,
}: HooklineEvent<MessageFact>): Message {
  return { ...data, postedAt: time, position };
}

export type StrandedMessage = { message: Message; workplace: Workplace; role?: string; status: string };
