import { Injectable } from '@nestjs/common';
import { And, FindOperator, LessThan, MoreThan } from 'typeorm';
import type { FindOptionsOrder, FindOptionsWhere, Repository } from 'typeorm';
import { HooklineError } from '#contracts';
import { Bus } from '#engine/bus';
import { EventStore } from '#engine/store';
import type { ReadModel, Row } from '#engine/store';
import type { Page } from '../api/views.js';
import { pageRangeOf } from './paging.js';
import type { PageQuery } from './paging.js';

const MAX_WAIT_MS = 5000;
/** The bus may lose the projector's signal, so its checkpoint is also read after this long without one. */
const QUIET_MS = 1000;

type Where<R> = FindOptionsWhere<R>;

@Injectable()
export class ReadModels {
  constructor(
    private readonly store: EventStore,
    private readonly bus: Bus,
  ) {}

  /** Waits until the read models hold all that was committed before now, so that a client reads its own writes. */
  async catchUp(): Promise<void> {
    const deadline = Date.now() + MAX_WAIT_MS;
    let projected = 0;
    let wake: (() => void) | undefined;
    const stopListening = this.bus.onSignal('projected', (position) => {
      projected = Math.max(projected, position);
      wake?.();
    });
    const readCheckpoint = async (): Promise<void> => {
      const position = await this.store.checkpoint('projector');
      projected = Math.max(projected, position);
    };

    try {
      const [head] = await Promise.all([this.store.head(), readCheckpoint()]);
      while (projected < head) {
        this.bus.signal('projection-awaited', head);
        if (Date.now() >= deadline) {
          throw new HooklineError(
            'unavailable',
            'the read models are behind the history; check that "hookline serve event-store" is running; if its log says that they are damaged, run "hookline rebuild"',
          );
        }
        const wasSignalled = await new Promise<boolean>((resolve) => {
          const quiet = setTimeout(resolve, Math.min(QUIET_MS, deadline - Date.now()), false);
          wake = () => {
            clearTimeout(quiet);
            resolve(true);
          };
        });
        if (!wasSignalled) await readCheckpoint();
      }
    } finally {
      stopListening();
    }
  }

  of<R extends Row>(model: ReadModel<R>): Repository<R> {
    return this.store.database.source.getRepository<R>(model.entity);
  }

  async distinct<R extends Row>(model: ReadModel<R>, column: keyof R & string): Promise<string[]> {
    const query = this.of(model).createQueryBuilder('row').select(`row.${column}`, 'value').distinct();
    return (await query.getRawMany<{ value: string }>()).map(({ value }) => value);
  }

  async page<R extends Row>(model: ReadModel<R>, query: PageQuery, ...filters: Where<R>[]): Promise<Page<R>> {
    const { limit, after, descending } = pageRangeOf(query);
    const beyond = after === undefined ? [] : [descending ? LessThan(after) : MoreThan(after)];
    const where = filters.map(({ position, ...filter }) => {
      const bounds = [
        ...beyond,
        ...(position instanceof FindOperator ? [position as FindOperator<number>] : []),
      ];
      const given = Object.entries({ ...filter, position: bounds.length > 0 ? And(...bounds) : undefined });
      return Object.fromEntries(given.filter(([, value]) => value !== undefined)) as Where<R>;
    });
    const order = { position: descending ? 'DESC' : 'ASC' } as FindOptionsOrder<R>;
    const rows = await this.of(model).find({
      where: where.length === 1 ? where[0] : where,
      order,
      take: limit + 1,
    });
    const items = rows.slice(0, limit);
    return { items, next: rows.length > limit ? String(items.at(-1)?.position) : null };
  }
}

export function pageOfStates<State>({ items, next }: Page<Row<State>>): Page<State> {
  return { items: items.map(({ state }) => state), next };
}
