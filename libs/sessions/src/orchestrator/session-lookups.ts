import type { HooklineEvent } from '#contracts';
import type { EventStore } from '#engine/store';
import type { SessionFact, SessionStart } from '../session-facts.js';

/** The condition of the index `events_session_subject`. */
const IS_START = `type = 'session:created' and stream is not null`;

export function sessionEventsAbout(
  store: EventStore,
  ...subjects: string[]
): Promise<HooklineEvent<SessionFact>[]> {
  return store.select(
    `where stream = any(array(select stream from ${store.database.schema}.events where ${IS_START} and subject = any($1)))
     order by position`,
    [subjects],
  );
}

export async function subjectsWithSessions({ database }: EventStore): Promise<string[]> {
  const sql = `select distinct subject from ${database.schema}.events where ${IS_START}`;
  return (await database.rows<{ subject: string }>(sql)).map(({ subject }) => subject);
}

export function openSessionStarts(store: EventStore): Promise<HooklineEvent<SessionStart>[]> {
  return store.select(
    `where position in (select position from ${store.database.schema}.open_streams where stream like 'session/%')
     order by position`,
  );
}
