import type { QueryRunner } from 'typeorm';
import { Migration } from './migration.js';

/** Storage format 5: old executions and transcripts can be pruned. */
export class Retention1000000000005 extends Migration {
  async up(runner: QueryRunner): Promise<void> {
    for (const statement of [...REMAINS, APPEND, PRUNE]) await runner.query(statement);
  }
}

/** What is kept of pruned events. Unlike a read model, it cannot be made again. */
const REMAINS = [
  // The id of an event, or the stream of an execution or a transcript. `root` is set if other events of that root remain.
  `create table pruned_ids (
    id text collate "C" primary key,
    position bigint not null,
    time timestamptz not null,
    type text not null,
    root text collate "C"
  )`,
  `create index on pruned_ids (root) where root is not null`,
  // A hook's share of its row in the `hooks` read model.
  `create table pruned_hooks (
    id text collate "C" primary key,
    position bigint not null,
    name text not null,
    succeeded bigint not null,
    last_ended timestamptz
  )`,
  // One row stands for the executions of one hook, minute and status whose durations are within 2 % of each other.
  `create table pruned_statistics (
    id bigint primary key,
    triggered_at bigint not null,
    duration bigint,
    count integer not null,
    hook_id text collate "C" not null,
    status text not null
  )`,
  `create index on pruned_statistics (triggered_at)`,
];

// As in format 1, with two more checks: a pruned id still counts as stored, and a pruned execution takes no further record.
const APPEND = `
  create or replace function append(drafts jsonb, leader text, leader_epoch integer, checkpoint bigint)
  returns table (ordinal bigint, at_position bigint, is_new boolean)
  language plpgsql
  set search_path from current set enable_seqscan = off set jit = off set plan_cache_mode = force_generic_plan
  as $$
  declare
    head bigint;
  begin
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
      from jsonb_to_recordset(drafts) as d(
        n bigint, write integer, open boolean, id text, type text, subject text, time timestamptz,
        correlation_id text, stream text, version integer, published boolean, attributes text, data text)
    ), accepted as materialized (
      select d.*, head + row_number() over (order by d.n) as position
      from draft d
      where d.stored_at is null and d.write not in (
        select r.write from draft r where r.stream is not null and (r.taken or r.stored_at is not null))
    ), stored as (
      insert into events
      select a.position, a.id, a.type, a.subject, a.time, a.correlation_id, a.stream, a.version, a.published,
        octet_length(a.data), a.attributes::json, a.data::json
      from accepted a
    ), opened as (
      insert into open_streams select a.stream, a.position from accepted a where a.open on conflict do nothing
    ), closed as (
      delete from open_streams o where o.stream = any (array(select a.stream from accepted a where not a.open))
    )
    select a.n, a.position, true from accepted a
    union all
    select d.n, d.stored_at, false from draft d where d.stored_at is not null;
  end $$`;

// It holds the lock of `append`, so no root can gain an event between the check and the removal. It removes nothing, and
// returns false, if one has gained an event since `checked`, or if a backup is being made.
const PRUNE = `
  create function prune(positions bigint[], ids jsonb, roots text[], checked bigint, leader_epoch integer)
  returns boolean
  language plpgsql
  set search_path from current set enable_seqscan = off set jit = off set plan_cache_mode = force_generic_plan
  as $$
  begin
    perform pg_advisory_xact_lock(hashtext(current_schema()), 1);
    if not exists (select from consumers where name = 'rebuilder' and epoch = leader_epoch) then
      raise exception 'another event-store has taken over';
    end if;
    if exists (select from consumers where name like 'backup %' and expires_at > now())
      or exists (select from events where position > checked and correlation_id = any(roots)) then
      return false;
    end if;

    with gone as (
      delete from events where position = any(positions) returning type, time, stream
    ), run as materialized (
      select substr(stream, 11) as key, count(*) filter (where type = 'execution:succeeded') as succeeded,
        max(time) filter (where type in
          ('execution:succeeded', 'execution:failed', 'execution:timed-out', 'execution:interrupted')) as ended
      from gone where stream like 'execution/%' group by stream
    ), execution as (
      delete from executions x using run where x.key = run.key
      returning x.position, x.hook_id, x.status, x.triggered_at, x.duration, run.succeeded, run.ended
    ), hook as (
      insert into pruned_hooks as p
      select h.key, h.position, h.name, sum(x.succeeded), max(x.ended) from execution x join hooks h on h.key = x.hook_id
      group by h.key, h.position, h.name
      on conflict (id) do update
        set succeeded = p.succeeded + excluded.succeeded, last_ended = greatest(p.last_ended, excluded.last_ended)
    ), statistics as (
      insert into pruned_statistics
      select min(position), min(triggered_at), min(duration), count(*), hook_id, status from execution
      group by hook_id, status, triggered_at / 60000, round(ln(greatest(duration, 1)::float8) / ln(1.02::float8))
    )
    insert into settings as s select 'pruned-events', count(*)::text from gone
    on conflict (name) do update set value = (s.value::bigint + excluded.value::bigint)::text;

    insert into pruned_ids select * from jsonb_populate_recordset(null::pruned_ids, ids) on conflict do nothing;
    return true;
  end $$`;
