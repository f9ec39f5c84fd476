import { validate } from 'uuid';
import { canonicalRole, HooklineError, NAME, NAME_RULE, streamName } from '#contracts';
import type { HooklineEvent } from '#contracts';
import { foldSession } from '#lifecycle';
import type { SessionFact, SessionState } from '#lifecycle';
import type { EventStore } from '#store';

/** A message's target is a session's id, or else a role. */
export function readTarget(written: string): { target: string; isSession: boolean } {
  const target = canonicalRole(written);
  if (!NAME.test(target))
    throw new HooklineError('invalid-request', `a target is a session's id or a role: ${NAME_RULE}`);
  return { target, isSession: validate(target) };
}

export async function readSession(
  store: EventStore,
  id: string,
): Promise<SessionState & { created: HooklineEvent<SessionFact> }> {
  const history = await store.readStreams<SessionFact>(streamName('session', id));
  const [state, created] = [foldSession(history), history[0]];
  if (!state || !created)
    throw new HooklineError('not-found', `there is no session ${id}; "hookline sessions list" shows them`);
  return { ...state, created };
}
