import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import { Bus } from '#bus';
import type { HooklineEvent } from '#contracts';
import { EventStore, Leaders, Reader } from '#store';
import type { Row, Term } from '#store';
import { PROJECTIONS } from './projections.js';
import type { Projection } from './projections.js';

const BATCH_EVENTS = 2000;
/** Under load this gathers an execution's records into one batch, so that its row is written once. */
const GATHER_MS = 20;

/** Keeps the read models up with the history. */
@Injectable()
export class Projector implements OnApplicationBootstrap {
  constructor(
    private readonly store: EventStore,
    private readonly bus: Bus,
    private readonly leaders: Leaders,
  ) {}

  onApplicationBootstrap(): void {
    this.leaders.contend('projector', (term, ready) => this.project(term, ready));
  }

  private async project(term: Term, ready: () => void): Promise<void> {
    const reader = new Reader(this.store, term.position, { limit: BATCH_EVENTS });
    let gathering: NodeJS.Timeout | undefined;
    const stopListening = this.bus.onSignal('committed', () => {
      gathering ??= setTimeout(() => {
        gathering = undefined;
        reader.nudge();
      }, GATHER_MS);
    });
    ready();

    try {
      for await (const events of reader.batches(term.signal)) {
        const changes = new Map<Projection, Row[]>();
        for (const projection of PROJECTIONS) {
          const rows = await this.changedRows(projection, events);
          if (rows.length > 0) changes.set(projection, rows);
        }
        await this.save(changes, term, events.at(-1)?.position);
      }
    } finally {
      stopListening();
    }
  }

  private async changedRows(projection: Projection, events: HooklineEvent[]): Promise<Row[]> {
    const keyed = events.flatMap((event) => {
      const key = projection.keyOf(event);
      return key === undefined ? [] : { key, event };
    });
    const firsts = new Map(keyed.toReversed().map(({ key, event }) => [key, event]));
    const stored = [...firsts].flatMap(([key, event]) => (projection.startsRow(event) ? [] : key));
    const found =
      stored.length === 0
        ? []
        : await this.store.database.source
            .createQueryBuilder(projection.table, 'row')
            .where('row.key = any(:stored)', { stored })
            .getMany();

    const rows = new Map(found.map((row) => [row.key, row]));
    for (const { key, event } of keyed) {
      const row = rows.get(key);
      rows.set(key, {
        state: undefined,
        ...row,
        ...projection.evolve(row, event),
        key,
        position: row?.position ?? event.position,
      });
    }
    return [...rows.values()];
  }

  /** One statement, so the rows and the checkpoint move together, and a frozen projector holds no lock. */
  private async save(
    changes: Map<Projection, Row[]>,
    { name, epoch }: Term,
    checkpoint?: number,
  ): Promise<void> {
    const { database } = this.store;
    const parameters: unknown[] = [name, epoch, checkpoint];
    const upserts = [...changes].map(([{ table }, rows], index) => {
      const target = `${database.schema}.${table.options.name}`;
      const columns = Object.keys(table.options.columns).filter(
        (column) => column !== 'key' && column !== 'position',
      );
      parameters.push(JSON.stringify(rows.map((row) => ({ ...row, state: JSON.stringify(row.state) }))));
      return `, upsert_${index} as (
        insert into ${target}
        select * from jsonb_populate_recordset(null::${target}, $${parameters.length}::text::jsonb) where exists (table fence)
        on conflict (key) do update set ${columns.map((column) => `${column} = excluded.${column}`).join(', ')})`;
    });
    const fenced = await database.rows(
      `with fence as (
         update ${database.schema}.consumers set position = $3 where name = $1 and epoch = $2 returning true
       )${upserts.join('')} table fence`,
      parameters,
    );
    if (fenced.length === 0) throw new Error('another projector has taken over');
  }
}
