import type { Json, JsonObject } from '#contracts';

/** What a worker and the process that hosts a handler say to each other. */
export type HostRequest =
  { id: number; params: JsonObject; context: JsonObject } | { id: number; abort: true };
export type HostReply = { id: number; value?: Json; error?: string; stack?: string };
