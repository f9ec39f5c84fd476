import { HooklineError } from '#contracts';
import type { HooklineEvent } from '#contracts';
import { EventStore } from '#engine/store';
import { uniqueIdAmong } from './id-prefixes.js';

/** A number with a leading zero is not taken as a position, since many ids start with a zero. */
export async function findExactEvent(store: EventStore, id: string): Promise<HooklineEvent | undefined> {
  const event = (await store.byIds([id])).get(id);
  return event ?? (/^[1-9]\d{0,14}$/.test(id) ? (await store.atPositions([Number(id)]))[0] : undefined);
}

export async function requireEvent(store: EventStore, written: string): Promise<HooklineEvent> {
  const event = (await findExactEvent(store, written)) ?? (await findByPrefix(store, written));
  if (event) return event;
  throw new HooklineError(
    'not-found',
    (await store.pruned.find(written))
      ? `event ${written} was pruned`
      : `there is no event ${written}; "hookline events" shows their ids and positions${await store.pruned.hint()}`,
  );
}

async function findByPrefix(store: EventStore, prefix: string): Promise<HooklineEvent | undefined> {
  const id = uniqueIdAmong(prefix, 'event', await store.idsStartingWith('event', prefix));
  return id === undefined ? undefined : findExactEvent(store, id);
}
