import { EntitySchema } from 'typeorm';
import type { EntitySchemaColumnOptions } from 'typeorm';
import type { Fact, HooklineEvent } from '#contracts';

export interface Row<State = unknown> {
  key: string;
  /** The position of the event that created the row. Lists are in this order. */
  position: number;
  state: State;
}

/** A read model sees only events, so its rows can always be rebuilt. */
export interface ReadModel<R extends Row = Row, F extends Fact<string, unknown> = Fact<string, unknown>> {
  name: string;
  /** A migration must create these columns. */
  columns: Record<Exclude<keyof R, keyof Row>, keyof typeof COLUMN_TYPES>;
  entity: EntitySchema;
  /** The key comes from the event's stream, so an emitted event changes no row. */
  keyOf(event: HooklineEvent<F>): string | undefined;
  /** The event says all that the row holds, so the stored row need not be read. */
  startsRow(event: HooklineEvent<F>): boolean;
  evolve(row: R | undefined, event: HooklineEvent<F>): Partial<R>;
  seed?(table: string, schema: string): string;
}

const COLUMN_TYPES = {
  text: { type: 'text' },
  boolean: { type: 'boolean' },
  bigint: {
    type: 'bigint',
    transformer: {
      to: (value: unknown) => value,
      from: (value: string | null) => (value === null ? null : Number(value)),
    },
  },
} satisfies Record<string, EntitySchemaColumnOptions>;

export function readModel<R extends Row, F extends Fact<string, unknown>>(
  model: Omit<ReadModel<R, F>, 'entity'>,
): ReadModel<R, F> {
  const own = Object.entries<keyof typeof COLUMN_TYPES>(model.columns);
  const columns: Record<string, EntitySchemaColumnOptions> = {
    key: { type: 'text', primary: true },
    position: COLUMN_TYPES.bigint,
    state: { type: 'simple-json' },
    ...Object.fromEntries(own.map(([column, type]) => [column, COLUMN_TYPES[type]])),
  };
  return { ...model, entity: new EntitySchema({ name: model.name, columns }) };
}

export function existingRow<R>(row: R | undefined, { position }: { position: number }): R {
  if (!row)
    throw new Error(
      `the read models are damaged: there is no row for event ${position} to change; run "hookline rebuild"`,
    );
  return row;
}
