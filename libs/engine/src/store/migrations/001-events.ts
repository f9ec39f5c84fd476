import type { QueryRunner } from 'typeorm';
import { Migration } from './migration.js';

/** Storage format 1. */
export class Events1000000000001 extends Migration {
  async up(runner: QueryRunner): Promise<void> {
    for (const statement of [...HISTORY, ...COORDINATION, APPEND, ...READ_MODELS])
      await runner.query(statement);
  }
}

// `json`, not `jsonb`: it keeps the text as given, and so can hold \u0000 and half a surrogate pair.
// For the same reason no query looks inside it.
const HISTORY = [
  `create table events (
    position bigint primary key,
    id text collate "C" not null unique,
    type text collate "C" not null,
    subject text collate "C",
    time timestamptz not null,
    correlation_id text collate "C" not null,
    stream text collate "C",
    version integer,
    published boolean not null,
    bytes integer not null,
    attributes json not null,
    data json not null
  )`,
  `create unique index events_stream on events (stream, version) where stream is not null`,
  `create index events_type on events (type, position)`,
  `create index events_correlation on events (correlation_id, position)`,
  `create index events_task_id on events (split_part(subject, '/', -1)) where type = 'task:created' and stream is not null`,
];

const COORDINATION = [
  // Executions and sessions that have not ended, so that a new dispatcher need not read the whole history.
  `create table open_streams (stream text collate "C" primary key, position bigint not null)`,
  // A reader's lease and its place share a row, so one update both checks the epoch and moves the checkpoint.
  `create table consumers (
    name text primary key,
    holder text not null,
    epoch integer not null,
    expires_at timestamptz not null,
    position bigint not null default 0
  )`,
  // What the watcher last saw of each file, so that it can tell what changed while it was down.
  `create table sightings (watch text, path text collate "C", state text not null, primary key (watch, path))`,
  `create table listeners (
    name text collate "C" primary key,
    types text[] not null,
    position bigint not null,
    holder text,
    expires_at timestamptz not null
  )`,
  // Events that a listener has passed. One with an error is parked; one with none is to be sent again.
  `create table redeliveries (
    listener text collate "C" references listeners on delete cascade,
    position bigint,
    error text,
    primary key (listener, position)
  )`,
  `create table settings (name text primary key, value text not null)`,
  `insert into settings values ('token-key', gen_random_uuid()::text || gen_random_uuid()::text)`,
];

// Each statement of a volatile function takes a new snapshot, so the insert sees all that was committed
// before the lock was granted. The lock is held to the commit: positions are gapless and commit in order.
// Lookups are scalar subqueries with sequential scans off, since the plan may be cached while the table is empty.
const APPEND = `
  create function append(drafts jsonb, leader text, leader_epoch integer, checkpoint bigint)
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
        (select e.position from events e where e.id = d.id) as stored_at,
        (select true from events e where e.stream = d.stream and e.version = d.version) as taken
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

const readModel = (name: string, columns: string, indexes: string[]): string[] => [
  `create table ${name} (key text collate "C" primary key, position bigint not null, ${columns} state text not null)`,
  ...['', ...indexes].map((column) => `create index on ${name} (${column && `${column}, `}position)`),
];

const READ_MODELS = [
  ...readModel(
    'executions',
    'hook_id text collate "C" not null, event_id text collate "C" not null, subject text collate "C", status text not null,',
    ['hook_id', 'event_id', 'subject', 'status'],
  ),
  ...readModel('tasks', 'chain_id text, status text not null,', ['chain_id', 'status']),
  ...readModel('chains', 'status text not null, workflow_id text,', ['status', 'workflow_id']),
  ...readModel('workflows', 'status text not null,', ['status']),
  ...readModel(
    'sessions',
    'role text not null, status text not null, started_position bigint, ended_position bigint,',
    ['role', 'status'],
  ),
  ...readModel('messages', 'target text not null, role text not null, read_by text, receipt text,', [
    'target',
    'role, read_by',
  ]),
  ...readModel('hooks', 'name text not null, removed boolean not null,', ['name']),
];
