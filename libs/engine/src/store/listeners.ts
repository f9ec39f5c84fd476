import { briefOf, LISTENER_LEASE_MS } from '#contracts';
import type { Acknowledgement, HooklineEvent, Pull, Pulled } from '#contracts';
import type { Listener } from '../api/views.js';
import type { EventStore } from './event-store.js';

const BATCH = 100;
/** A redelivery has no size until it is read, so few are read at once. */
const REPLAY_BATCH = 25;
const PARKED_SHOWN = 10;
const LEASE_END = `now() + interval '${LISTENER_LEASE_MS} milliseconds'`;
/** A request that a copy abandoned may be served after the copy has left. For this long, it cannot take the lease again. */
const LATE_REQUESTS = `interval '2 seconds'`;
const departedHolder = (holder: string): string => `'left ' || ${holder}`;

export class Listeners {
  private readonly listeners: string;
  private readonly redeliveries: string;

  constructor(private readonly store: EventStore) {
    this.listeners = `${store.database.schema}.listeners`;
    this.redeliveries = `${store.database.schema}.redeliveries`;
  }

  /** Registers the listener if it is new, and takes or renews its lease. `undefined` while another copy holds that. */
  async next(name: string, { holder, types, from }: Pull): Promise<Pulled | undefined> {
    const { store } = this;
    const head = await store.head();
    const [held] = await store.database.rows<{ position: string; again: string[] }>(
      `insert into ${this.listeners} as l values ($1, $2, $3, $4, ${LEASE_END})
       on conflict (name) do update set types = $2, holder = $4, expires_at = excluded.expires_at
       where l.holder = $4 or l.expires_at + case when l.holder = ${departedHolder('$4')} then ${LATE_REQUESTS} else '0' end <= now()
       returning position, array(
         select r.position::text from ${this.redeliveries} r
         where listener = $1 and error is null order by r.position limit ${REPLAY_BATCH}) as again`,
      [name, types, from === 'beginning' ? 0 : head, holder],
    );
    if (!held) return undefined;
    if (held.again.length > 0) {
      const again = held.again.map(Number);
      const events = await store.atPositions(again);
      if (events.length > 0) return { events, replayed: true };
      // The events were pruned just as the replay asked for them.
      await this.acknowledge(name, { holder, replayed: again });
    }

    const after = Number(held.position);
    if (after >= head) return { events: [], replayed: false };
    const { events } = await store.read({ triggers: types, after, through: head, limit: BATCH });
    // The checkpoint moves past events that did not match, so that they are not searched again.
    if (events.length === 0) await this.acknowledge(name, { holder, position: head });
    return { events, replayed: false };
  }

  /** Saves a copy's progress and renews its lease. Returns false, and changes nothing, if it has lost the lease. */
  async acknowledge(
    name: string,
    { holder, position = 0, replayed = [], parked, leaving }: Acknowledgement,
  ): Promise<boolean> {
    const held = await this.store.database.rows(
      `with held as (
         update ${this.listeners} set
           position = greatest(position, least($3, (select max(position) from ${this.store.database.schema}.events))),
           ${leaving ? `expires_at = now(), holder = ${departedHolder('$2')}` : `expires_at = ${LEASE_END}`}
         where name = $1 and holder = $2 returning true
       ), done as (
         delete from ${this.redeliveries}
         where listener = $1 and position = any($4) and position is distinct from $5::bigint and exists (table held)
       ), parked as (
         insert into ${this.redeliveries} select $1, $5::bigint, $6::text from held where $5::bigint is not null
         on conflict (listener, position) do update set error = excluded.error
       ) table held`,
      [
        name,
        holder,
        position,
        replayed,
        parked?.position ?? null,
        parked?.error.replaceAll('\0', '') ?? null,
      ],
    );
    return held.length > 0;
  }

  async find(name: string): Promise<{ types: string[]; position: number } | undefined> {
    const [row] = await this.store.database.rows<{ types: string[]; position: string }>(
      `select types, position from ${this.listeners} where name = $1`,
      [name],
    );
    return row && { types: row.types, position: Number(row.position) };
  }

  async sendAgain(name: string, events: HooklineEvent[], which: 'all' | 'parked'): Promise<HooklineEvent[]> {
    const rows = await this.store.database.rows<{ position: string }>(
      which === 'parked'
        ? `update ${this.redeliveries} set error = null where listener = $1 and position = any($2) and error is not null returning position`
        : `insert into ${this.redeliveries} select $1, unnest($2::bigint[])
           on conflict (listener, position) do update set error = null returning position`,
      [name, events.map(({ position }) => position)],
    );
    const queued = new Set(rows.map(({ position }) => Number(position)));
    return events.filter(({ position }) => queued.has(position));
  }

  async remove(name: string): Promise<void> {
    await this.store.database.rows(`delete from ${this.listeners} where name = $1`, [name]);
  }

  async list(): Promise<Listener[]> {
    const { store, redeliveries } = this;
    const rows = await store.database.rows<
      Pick<Listener, 'name' | 'types' | 'connected'> & {
        position: string;
        again: string;
        parked: string;
        errors: Record<string, string> | null;
      }
    >(
      `select name, types, position, expires_at > now() as connected,
         (select count(*) from ${redeliveries} where listener = name and error is null) as again,
         (select count(error) from ${redeliveries} where listener = name) as parked,
         (select json_object_agg(position, error) from (
           select position, error from ${redeliveries} r
           where listener = name and error is not null order by r.position limit ${PARKED_SHOWN}) as oldest) as errors
       from ${this.listeners} order by name`,
    );
    return Promise.all(
      rows.map(async ({ name, types, connected, position, again, parked, errors }) => ({
        ...{ name, types, connected, position: Number(position), parkedCount: Number(parked) },
        lag: Number(again) + (await store.count({ triggers: types, after: Number(position) })),
        parked: (await store.atPositions(Object.keys(errors ?? {}).map(Number))).map((event) => ({
          ...briefOf(event),
          error: errors?.[event.position] ?? '',
        })),
      })),
    );
  }
}
