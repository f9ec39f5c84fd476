import type { QueryRunner } from 'typeorm';
import { Migration } from './migration.js';

/** Storage format 7: `append` takes its events by column, and answers only for those that it does not store. */
export class Append1000000000007 extends Migration {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('drop function append');
    await runner.query(APPEND);
  }
}

// As in format 5. `bodies` has a line of attributes and a line of data for each event, since JSON needs no escaping there.
// The answer has ordinal 0 with the position before the first stored event, then each duplicate with its position, and each
// refused event with none. It is empty if `store` names another store.
const APPEND = `
  create function append(
    writes integer[], opens boolean[], ids text[], types text[], subjects text[], times timestamptz[], roots text[],
    streams text[], versions integer[], are_published boolean[], bodies text,
    leader text, leader_epoch integer, checkpoint bigint, store text)
  returns table (ordinal bigint, at_position bigint)
  language plpgsql
  set search_path from current set enable_seqscan = off set jit = off set plan_cache_mode = force_generic_plan
  as $$
  declare
    head bigint;
    lines text[] := string_to_array(bodies, chr(10));
  begin
    if store is not null
      and store is distinct from (select hashtext(value) || ':' || tableoid from settings where name = 'token-key') then
      return;
    end if;
    perform pg_advisory_xact_lock(hashtext(current_schema()), 1);
    if leader is not null then
      update consumers set position = coalesce(checkpoint, position) where name = leader and epoch = leader_epoch;
      if not found then
        raise exception 'another % has taken over', leader;
      end if;
    end if;
    select coalesce(max(position), 0) into head from events;

    return query
    with draft as materialized (
      select d.*,
        coalesce(
          (select e.position from events e where e.id = d.id),
          (select p.position from pruned_ids p where p.id = d.id)) as stored_at,
        (select true from events e where e.stream = d.stream and e.version = d.version)
          or (d.open is not null and d.version > 1 and d.stream like 'execution/%'
            and (select true from events e where e.stream = d.stream and e.version = 1) is null) as taken
      from unnest(writes, opens, ids, types, subjects, times, roots, streams, versions, are_published)
        with ordinality as d(write, open, id, type, subject, time, root, stream, version, published, n)
    ), left_out as materialized (
      select d.n, d.stored_at from draft d
      where d.stored_at is not null or d.write in (
        select r.write from draft r where r.stream is not null and (r.taken or r.stored_at is not null))
    ), accepted as materialized (
      select d.*, head + row_number() over (order by d.n) as position
      from draft d where d.n not in (select l.n from left_out l)
    ), stored as (
      insert into events
      select a.position, a.id, a.type, a.subject, a.time, a.root, a.stream, a.version, a.published,
        octet_length(lines[2 * a.n]), lines[2 * a.n - 1]::json, lines[2 * a.n]::json
      from accepted a
    ), opened as (
      insert into open_streams select a.stream, a.position from accepted a where a.open on conflict do nothing
    ), closed as (
      delete from open_streams o where o.stream = any (array(select a.stream from accepted a where not a.open))
    )
    select 0::bigint, head union all select l.n, l.stored_at from left_out l;
  end $$`;
