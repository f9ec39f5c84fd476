import type { Json, JsonObject } from '#contracts';

export type HostRequest =
  | { sources: Record<string, string> }
  | { id: number; params: JsonObject; context: JsonObject }
  | { id: number; abort: true };
export type HostReply = { id: number; value?: Json; error?: string; stack?: string };

/** Sends the messages of one turn of the event loop together, which wakes the other process once. */
export function batched<Message>(send: (messages: Message[]) => void): (message: Message) => void {
  const waiting: Message[] = [];
  return (message) => {
    if (waiting.push(message) > 1) return;
    setImmediate(() => {
      send(waiting.splice(0));
    });
  };
}
