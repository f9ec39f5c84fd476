import type { Fact, HooklineEvent, JsonObject, Message } from '#contracts';

export type MessageFact = Fact<
  'message:posted',
  {
    messageId: string;
    target: string;
    /** The target itself, or the role of the session that it names. */
    role: string;
    content: string;
    metadata: JsonObject;
    from?: string;
  }
>;

/** A message is read once: this event ends its stream. `receipt` lets the same reader ask again after a lost answer. */
export type ReadFact = Fact<'action:read', { readBy: string; receipt?: string }>;

export function messageFrom({
  data: { role: _, ...data },
  time,
  position,
}: HooklineEvent<MessageFact>): Message {
  return { ...data, postedAt: time, position };
}
