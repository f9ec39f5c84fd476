import type { Caller } from '#engine/http';

/** An agent must not hand in work before it has read what it was told. */
export abstract class AgentMessages {
  abstract hasUnread(sessionId: string): Promise<boolean>;
  /** Takes the calling agent's unread messages, and words them for it. */
  abstract takeAsText(caller: Caller): Promise<string | undefined>;
}
