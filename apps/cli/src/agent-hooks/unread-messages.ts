import { randomUUID } from 'node:crypto';
import { unreadMessagesText } from '#contracts';
import type { AnswerOf } from '#sdk';
import { callTo } from '#sdk/call';
import { findConnection } from '#sdk/find-connection';
import { send } from '#sdk/http';
import { inTime } from './ask-hookline.js';

const PATIENCE_SECONDS = 5;

/** A message that cannot be fetched now stays unread, so a later call delivers it, or the submit is refused with it. */
export async function takeUnreadMessages(sessionId: string, folder: string): Promise<string | undefined> {
  const call = callTo('POST /v1/sessions/:target/inbox', { target: sessionId, idempotencyKey: randomUUID() });
  try {
    const taking = send<AnswerOf<'POST /v1/sessions/:target/inbox'>>(findConnection({}, folder), call);
    const { items } = await inTime(taking, 'the server', PATIENCE_SECONDS);
    return items.length === 0 ? undefined : unreadMessagesText(items);
  } catch {
    return undefined;
  }
}
