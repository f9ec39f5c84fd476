import type { Fact, HooklineEvent, JsonObject, Message } from '#contracts';

export type MessageFact = Fact<
  'message:posted',
  { messageId: string; target: string; content: string; metadata: JsonObject; from?: string }
>;

export function messageFrom({ data, time, position }: HooklineEvent<MessageFact>): Message {
  return { ...data, postedAt: time, position };
}
