import type { EventStore, Fence, Term } from '#engine/store';
import { Tables } from './tables.js';

const LAST_EVENTS = 5000;

export async function rebuild(
  store: EventStore,
  term: Term,
  onProgress: (position: number, head: number) => void,
): Promise<void> {
  const { database } = store;
  const { readModels } = database;
  const [live, shadow] = [new Tables(database), new Tables(database, '_next')];
  const consumers = `${database.schema}.consumers`;
  let position = 0;
  const fill = async (through: number): Promise<void> => {
    await shadow.projectAll(store.pages({ after: position, through, decided: true }), term, (reached) => {
      term.signal.throwIfAborted();
      onProgress(reached, through);
    });
    onProgress((position = through), through);
  };
  /**
   * Runs several statements as one, so a frozen process cannot leave them half done. It does nothing if `fence` has
   * lost the lease.
   */
  const atomically = ({ name, epoch }: Fence, statements: string[]): Promise<unknown> =>
    database.rows(`do $$ begin
      set local lock_timeout = '10s';
      perform from ${consumers} where name = '${name}' and epoch = ${epoch} for update;
      if not found then raise exception 'another ${name} has taken over'; end if;
      ${statements.join('; ')};
    end $$`);

  await atomically(
    term,
    readModels.flatMap((model) => [
      `drop table if exists ${shadow.nameOf(model)}`,
      `create table ${shadow.nameOf(model)} (like ${live.nameOf(model)})`,
      `alter table ${shadow.nameOf(model)} add primary key (key)`,
      ...(model.seed ? [model.seed(shadow.nameOf(model), database.schema)] : []),
    ]),
  );
  await fill(await store.head());
  // An index is made much faster at once than row by row.
  for (const model of readModels) {
    const indexes = await database.rows<{ definition: string }>(
      'select pg_get_indexdef(indexrelid) as definition from pg_index where indrelid = $1::text::regclass and not indisprimary',
      [live.nameOf(model)],
    );
    for (const { definition } of indexes)
      await database.rows(
        `create index on ${shadow.nameOf(model)} ${definition.slice(definition.indexOf(' USING '))}`,
      );
    await database.rows(`analyze ${shadow.nameOf(model)}`);
  }
  for (let head = await store.head(); head - position > LAST_EVENTS; head = await store.head())
    await fill(head);

  // Taking the projector's lease stops its writes, so the new tables are not behind what a client has already read.
  const [{ epoch } = { epoch: 0 }] = await database.rows<{ epoch: number }>(
    `insert into ${consumers} as c values ('projector', 'rebuild', 1, now() + interval '30 seconds')
     on conflict (name) do update set holder = 'rebuild', epoch = c.epoch + 1, expires_at = excluded.expires_at returning epoch`,
  );
  try {
    await fill(await store.head());
    await atomically({ name: 'projector', epoch }, [
      ...readModels.flatMap((model) => [
        `drop table ${live.nameOf(model)}`,
        `alter table ${shadow.nameOf(model)} rename to ${model.name}`,
      ]),
      `update ${consumers} set position = ${position} where name = 'projector'`,
    ]);
  } finally {
    await database.rows(
      `update ${consumers} set expires_at = '-infinity' where name = 'projector' and epoch = $1`,
      [epoch],
    );
  }
}
