import { HooklineError, streamName } from '#contracts';
import type { HooklineEvent } from '#contracts';
import { uniqueIdAmong } from '#engine/http';
import type { EventStore } from '#engine/store';
import type { SessionFact, SessionStart } from '../session-facts.js';
import { foldSession } from '../session.js';
import type { SessionState } from '../session.js';

export type StoredSession = SessionState & { created: HooklineEvent<SessionStart> };

export async function findSession(store: EventStore, written: string): Promise<StoredSession | undefined> {
  const id = uniqueIdAmong(written, 'session', await store.idsStartingWith('session', written));
  const history = id === undefined ? [] : await store.readStreams<SessionFact>(streamName('session', id));
  const [state, created] = [foldSession(history), history[0]];
  return state && created?.type === 'session:created' ? { ...state, created } : undefined;
}

export async function readSession(store: EventStore, written: string): Promise<StoredSession> {
  const found = await findSession(store, written);
  if (found) return found;
  throw new HooklineError('not-found', `there is no session ${written}; "hookline sessions list" shows them`);
}
