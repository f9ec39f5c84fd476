SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE SCHEMA hookline;

CREATE FUNCTION hookline.append(drafts jsonb, leader text, leader_epoch integer, checkpoint bigint) RETURNS TABLE(ordinal bigint, at_position bigint, is_new boolean)
    LANGUAGE plpgsql
    SET search_path TO 'hookline'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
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
  end $$;

CREATE FUNCTION hookline.prune(positions bigint[], ids jsonb, roots text[], checked bigint, leader_epoch integer) RETURNS boolean
    LANGUAGE plpgsql
    SET search_path TO 'hookline'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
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
  end $$;

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE hookline.chains (
    key text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    status text NOT NULL,
    workflow_id text,
    state text NOT NULL
);

CREATE TABLE hookline.consumers (
    name text NOT NULL,
    holder text NOT NULL,
    epoch integer NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    "position" bigint DEFAULT 0 NOT NULL
);

CREATE TABLE hookline.events (
    "position" bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    subject text COLLATE pg_catalog."C",
    "time" timestamp with time zone NOT NULL,
    correlation_id text NOT NULL COLLATE pg_catalog."C",
    stream text COLLATE pg_catalog."C",
    version integer,
    published boolean NOT NULL,
    bytes integer NOT NULL,
    attributes json NOT NULL,
    data json NOT NULL
);

CREATE TABLE hookline.executions (
    key text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    hook_id text NOT NULL COLLATE pg_catalog."C",
    event_id text NOT NULL COLLATE pg_catalog."C",
    subject text COLLATE pg_catalog."C",
    status text NOT NULL,
    state text NOT NULL,
    triggered_at bigint,
    duration bigint
);

CREATE TABLE hookline.hooks (
    key text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    name text NOT NULL,
    removed boolean NOT NULL,
    state text NOT NULL
);

CREATE TABLE hookline.listeners (
    name text NOT NULL COLLATE pg_catalog."C",
    types text[] NOT NULL,
    "position" bigint NOT NULL,
    holder text,
    expires_at timestamp with time zone NOT NULL
);

CREATE TABLE hookline.messages (
    key text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    target text NOT NULL,
    role text NOT NULL,
    read_by text,
    receipt text,
    state text NOT NULL
);

CREATE TABLE hookline.migrations (
    id integer NOT NULL,
    "timestamp" bigint NOT NULL,
    name character varying NOT NULL
);

CREATE SEQUENCE hookline.migrations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE hookline.migrations_id_seq OWNED BY hookline.migrations.id;

CREATE TABLE hookline.open_streams (
    stream text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL
);

CREATE TABLE hookline.pruned_hooks (
    id text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    name text NOT NULL,
    succeeded bigint NOT NULL,
    last_ended timestamp with time zone
);

CREATE TABLE hookline.pruned_ids (
    id text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    "time" timestamp with time zone NOT NULL,
    type text NOT NULL,
    root text COLLATE pg_catalog."C"
);

CREATE TABLE hookline.pruned_statistics (
    id bigint NOT NULL,
    triggered_at bigint NOT NULL,
    duration bigint,
    count integer NOT NULL,
    hook_id text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL
);

CREATE TABLE hookline.redeliveries (
    listener text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    error text
);

CREATE TABLE hookline.sessions (
    key text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    role text NOT NULL,
    status text NOT NULL,
    started_position bigint,
    ended_position bigint,
    state text NOT NULL,
    is_asking boolean DEFAULT false NOT NULL
);

CREATE TABLE hookline.settings (
    name text NOT NULL,
    value text NOT NULL
);

CREATE TABLE hookline.sightings (
    watch text NOT NULL,
    path text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL
);

CREATE TABLE hookline.tasks (
    key text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    chain_id text,
    status text NOT NULL,
    state text NOT NULL
);

CREATE TABLE hookline.workflows (
    key text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    status text NOT NULL,
    state text NOT NULL
);

ALTER TABLE ONLY hookline.migrations ALTER COLUMN id SET DEFAULT nextval('hookline.migrations_id_seq'::regclass);

INSERT INTO hookline.chains VALUES
	('login', 16, 'blocked', NULL, '{"id":"login","title":"login","dependsOn":[],"metadata":{},"status":"blocked","createdAt":"2027-01-01T07:13:40.482Z"}');

INSERT INTO hookline.consumers VALUES
	('process-manager', 'cc4c473a-ba72-4f17-8f6c-ea5cde571148', 1, '-infinity', 72),
	('dispatcher', '84321c4e-b3d2-4719-8b00-d4adf1421a73', 1, '-infinity', 72),
	('worktree-sweeper', '55be28aa-3c88-41ad-9bb8-f7188046fdf5', 1, '-infinity', 0),
	('file-watch', 'dd55b3a6-9934-43bb-9ee6-fe287be37f47', 1, '-infinity', 0),
	('git-watch', '7f53eb85-a9a3-4915-8017-91ef82897ace', 1, '-infinity', 0),
	('spec-watch', '489042a5-3631-4249-bad3-03eae470b50d', 1, '-infinity', 0),
	('watcher', '4e093864-6153-451f-ad26-66cdf2d321de', 1, '-infinity', 0),
	('projector', '75a8ee36-9b6d-47bc-a4af-64261a0e933c', 1, '-infinity', 72),
	('rebuilder', '1e672b3c-8848-4875-9c9a-29ddf63701cc', 1, '-infinity', 0),
	('relay', 'eedf1d63-f105-4d6a-a09b-a89e70353742', 1, '-infinity', 72);

INSERT INTO hookline.events VALUES
	(1, '01a2d018-c5a6-74a5-820d-a5452d7e86f3', 'hook:configured', NULL, '2027-01-01 07:13:34.118+00', '01a2d018-c5a6-74a5-820d-a5452d7e86f3', 'definitions', 1, true, 880, '{"specversion":"1.0","source":"hookline/watcher","chaindepth":0}', '{"config":{"roles":{"coder":{"runner":"script","permissions":"read","allowTools":[],"args":[],"worktree":true,"timeout":3600000}},"runners":{"claude":{"type":"claude","command":["claude"],"env":{}},"copilot":{"type":"copilot","command":["copilot"],"env":{}},"codex":{"type":"codex","command":["codex"],"env":{}},"gemini":{"type":"gemini","command":["gemini"],"env":{}},"script":{"type":"command","command":["sh","-c","echo hello > greeting.txt; echo written; hookline task submit greet"],"env":{}}},"worktree":{"copy":[],"base":"main"},"landing":{"into":"main","verify":[{"command":"true","timeout":1800000,"retry":0}],"strategy":"merge","batch":4,"push":false},"mcpServers":{},"models":{},"watch":{"paths":[],"specs":"specs","settle":200},"github":{},"secrets":[],"limits":{"repeats":10,"executions":1000,"rejections":3,"agentStarts":100,"mcpCalls":5}},"handlers":[],"agents":[]}'),
	(2, '01a2d018-c5a7-74f4-bac7-8f2b708eea98', 'hook:defined', '44575cf5-b285-42d7-9644-bf54a517dcef', '2027-01-01 07:13:34.118+00', '01a2d018-c5a6-74a5-820d-a5452d7e86f3', 'definitions', 2, true, 494, '{"specversion":"1.0","source":"hookline/watcher","causationid":"01a2d018-c5a6-74a5-820d-a5452d7e86f3","chaindepth":0}', '{"hook":{"id":"44575cf5-b285-42d7-9644-bf54a517dcef","name":"build","enabled":true,"triggers":["build:requested"],"when":{},"timing":"after","actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"echo built"}}],"written":{"name":"build","trigger":"build:requested","actions":[{"type":"command","command":"echo built"}]},"file":".hookline/hooks.yaml","index":0,"layout":{"form":"item","indent":2}},"version":1}'),
	(3, '01a2d018-c5a7-7406-aade-4522b180a07b', 'hook:defined', 'b7bd55c1-1b78-4b0c-8c43-aa6e57f9dadf', '2027-01-01 07:13:34.118+00', '01a2d018-c5a6-74a5-820d-a5452d7e86f3', 'definitions', 3, true, 490, '{"specversion":"1.0","source":"hookline/watcher","causationid":"01a2d018-c5a6-74a5-820d-a5452d7e86f3","chaindepth":0}', '{"hook":{"id":"b7bd55c1-1b78-4b0c-8c43-aa6e57f9dadf","name":"deploy","enabled":true,"triggers":["deploy:requested"],"when":{},"timing":"after","actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"exit 3"}}],"written":{"name":"deploy","trigger":"deploy:requested","actions":[{"type":"command","command":"exit 3"}]},"file":".hookline/hooks.yaml","index":1,"layout":{"form":"item","indent":2}},"version":1}'),
	(4, '01a2d018-c5a7-743c-9a81-873f39744648', 'hook:defined', '5694d08a-2e53-4fca-a0c3-103e5ad6f607', '2027-01-01 07:13:34.118+00', '01a2d018-c5a6-74a5-820d-a5452d7e86f3', 'definitions', 4, true, 521, '{"specversion":"1.0","source":"hookline/watcher","causationid":"01a2d018-c5a6-74a5-820d-a5452d7e86f3","chaindepth":0}', '{"hook":{"id":"5694d08a-2e53-4fca-a0c3-103e5ad6f607","name":"code","enabled":true,"triggers":["task:started"],"when":{"taskId":["greet"]},"timing":"after","actions":[{"type":"spawn_agent","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"role":"coder"}}],"written":{"name":"code","trigger":"task:started","when":{"taskId":"greet"},"actions":[{"type":"spawn_agent","role":"coder"}]},"file":".hookline/hooks.yaml","index":2,"layout":{"form":"item","indent":2}},"version":1}'),
	(5, '01a2d018-c5a7-74ac-9a3d-2eecc331f919', 'hook:defined', '8ceb06f3-247b-402e-84d5-01259c73de2a', '2027-01-01 07:13:34.118+00', '01a2d018-c5a6-74a5-820d-a5452d7e86f3', 'definitions', 5, true, 563, '{"specversion":"1.0","source":"hookline/watcher","causationid":"01a2d018-c5a6-74a5-820d-a5452d7e86f3","chaindepth":0}', '{"hook":{"id":"8ceb06f3-247b-402e-84d5-01259c73de2a","name":"tell-control","enabled":true,"triggers":["task:blocked"],"when":{},"timing":"after","actions":[{"type":"post_message","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"target":"control","content":"A task is blocked"}}],"written":{"name":"tell-control","trigger":"task:blocked","actions":[{"type":"post_message","target":"control","content":"A task is blocked"}]},"file":".hookline/hooks.yaml","index":3,"layout":{"form":"item","indent":2}},"version":1}'),
	(6, '01a2d018-c5a7-741c-9653-1c77bc08e978', 'hook:template-defined', NULL, '2027-01-01 07:13:34.118+00', '01a2d018-c5a6-74a5-820d-a5452d7e86f3', 'definitions', 6, true, 206, '{"specversion":"1.0","source":"hookline/watcher","causationid":"01a2d018-c5a6-74a5-820d-a5452d7e86f3","chaindepth":0}', '{"template":{"name":"release","stages":[{"name":"sign","gate":{"type":"human_approval","options":[],"agentTriggered":false},"hooks":{}}],"variables":[],"needs":[],"file":".hookline/workflows/release.yaml"}}'),
	(16, '01a2d018-de83-74ab-9210-3c29787f3955', 'chain:created', 'login', '2027-01-01 07:13:40.482+00', '01a2d018-de83-74ab-9210-3c29787f3955', 'chain/login', 1, true, 145, '{"specversion":"1.0","source":"hookline/orchestrator","user":"Ada","chaindepth":0}', '{"chainId":"login","chain":{"id":"login","title":"login","dependsOn":[],"metadata":{},"status":"backlog","createdAt":"2027-01-01T07:13:40.482Z"}}'),
	(17, '01a2d018-de83-74c5-92eb-ca965565f2fd', 'task:created', 'login/001-form', '2027-01-01 07:13:40.482+00', '01a2d018-de83-74ab-9210-3c29787f3955', 'chain/login', 2, true, 366, '{"specversion":"1.0","source":"hookline/orchestrator","user":"Ada","causationid":"01a2d018-de83-74ab-9210-3c29787f3955","chaindepth":0}', '{"taskId":"001-form","task":{"id":"001-form","chainId":"login","title":"Form","body":"","metadata":{},"status":"todo","priority":0,"rejections":0,"createdAt":"2027-01-01T07:13:40.482Z","updatedAt":"2027-01-01T07:13:40.482Z"},"chainId":"login","chain":{"id":"login","title":"login","dependsOn":[],"metadata":{},"status":"todo","createdAt":"2027-01-01T07:13:40.482Z"}}'),
	(23, '8360282d-e6f9-5c96-b970-ac7ba03a2f52', 'task:blocked', 'login/002-session', '2027-01-01 07:13:42.336+00', '8360282d-e6f9-5c96-b970-ac7ba03a2f52', 'chain/login', 8, true, 458, '{"specversion":"1.0","source":"hookline/orchestrator","user":"Ada","chaindepth":0}', '{"taskId":"002-session","task":{"id":"002-session","chainId":"login","title":"Session","body":"","metadata":{},"status":"blocked","reason":"Needs a key","priority":0,"rejections":0,"createdAt":"2027-01-01T07:13:40.873Z","updatedAt":"2027-01-01T07:13:42.336Z"},"chainId":"login","chain":{"id":"login","title":"login","dependsOn":[],"metadata":{},"status":"blocked","createdAt":"2027-01-01T07:13:40.482Z"},"previousStatus":"in-progress","reason":"Needs a key"}'),
	(26, '0c60aaff-9dca-5e97-89ef-1ac5cd3ca8a8', 'message:posted', 'inbox:control', '2027-01-01 07:13:42.415+00', '8360282d-e6f9-5c96-b970-ac7ba03a2f52', 'message/01a2d018-e605-7466-829f-ed94daa3bf77', 1, true, 154, '{"specversion":"1.0","source":"hookline/orchestrator","user":"Ada","causationid":"8360282d-e6f9-5c96-b970-ac7ba03a2f52","executionid":"01a2d018-e5cf-7446-9290-b9b55bddf5b1","chaindepth":1}', '{"messageId":"01a2d018-e605-7466-829f-ed94daa3bf77","target":"control","role":"control","content":"A task is blocked","metadata":{},"from":"tell-control"}'),
	(28, '01a2d018-e732-7496-b655-bbaff7755cd9', 'task:created', 'greet', '2027-01-01 07:13:42.706+00', '01a2d018-e732-7496-b655-bbaff7755cd9', 'task/greet', 1, true, 202, '{"specversion":"1.0","source":"hookline/orchestrator","user":"Ada","chaindepth":0}', '{"taskId":"greet","task":{"id":"greet","title":"Greet","body":"","metadata":{},"status":"todo","priority":0,"rejections":0,"createdAt":"2027-01-01T07:13:42.706Z","updatedAt":"2027-01-01T07:13:42.706Z"}}'),
	(18, '01a2d018-e009-748c-ae55-172f2467dbcd', 'task:created', 'login/002-session', '2027-01-01 07:13:40.873+00', '01a2d018-e009-748c-ae55-172f2467dbcd', 'chain/login', 3, true, 375, '{"specversion":"1.0","source":"hookline/orchestrator","user":"Ada","chaindepth":0}', '{"taskId":"002-session","task":{"id":"002-session","chainId":"login","title":"Session","body":"","metadata":{},"status":"todo","priority":0,"rejections":0,"createdAt":"2027-01-01T07:13:40.873Z","updatedAt":"2027-01-01T07:13:40.873Z"},"chainId":"login","chain":{"id":"login","title":"login","dependsOn":[],"metadata":{},"status":"todo","createdAt":"2027-01-01T07:13:40.482Z"}}'),
	(19, '4bbfa8b3-9f67-5d48-b6cc-8679cd6415e2', 'task:started', 'login/001-form', '2027-01-01 07:13:41.301+00', '4bbfa8b3-9f67-5d48-b6cc-8679cd6415e2', 'chain/login', 4, true, 404, '{"specversion":"1.0","source":"hookline/orchestrator","user":"Ada","chaindepth":0}', '{"taskId":"001-form","task":{"id":"001-form","chainId":"login","title":"Form","body":"","metadata":{},"status":"in-progress","priority":0,"rejections":0,"createdAt":"2027-01-01T07:13:40.482Z","updatedAt":"2027-01-01T07:13:41.301Z"},"chainId":"login","chain":{"id":"login","title":"login","dependsOn":[],"metadata":{},"status":"in-progress","createdAt":"2027-01-01T07:13:40.482Z"},"previousStatus":"todo"}'),
	(20, '01a2d018-e1b7-74a2-9efc-23b766df9d75', 'chain:started', 'login', '2027-01-01 07:13:41.301+00', '4bbfa8b3-9f67-5d48-b6cc-8679cd6415e2', 'chain/login', 5, true, 149, '{"specversion":"1.0","source":"hookline/orchestrator","user":"Ada","causationid":"4bbfa8b3-9f67-5d48-b6cc-8679cd6415e2","chaindepth":0}', '{"chainId":"login","chain":{"id":"login","title":"login","dependsOn":[],"metadata":{},"status":"in-progress","createdAt":"2027-01-01T07:13:40.482Z"}}'),
	(15, '01a2d018-dc0e-74c5-8a04-1ade1b58f395', 'execution:prune-started', NULL, '2027-01-01 07:13:39.854+00', '01a2d018-dc0e-74c5-8a04-1ade1b58f395', NULL, NULL, false, 94, '{"specversion":"1.0","source":"hookline/event-store","user":"Ada","chaindepth":0}', '{"executionsBefore":"2027-01-01T07:13:39.823Z","transcriptsBefore":"2027-01-01T07:13:39.824Z"}'),
	(21, 'c72ba622-feb9-5fc7-b557-4a8ee4c6b0c8', 'task:cancelled', 'login/001-form', '2027-01-01 07:13:41.612+00', 'c72ba622-feb9-5fc7-b557-4a8ee4c6b0c8', 'chain/login', 6, true, 446, '{"specversion":"1.0","source":"hookline/orchestrator","user":"Ada","chaindepth":0}', '{"taskId":"001-form","task":{"id":"001-form","chainId":"login","title":"Form","body":"","metadata":{},"status":"cancelled","reason":"Not needed","priority":0,"rejections":0,"createdAt":"2027-01-01T07:13:40.482Z","updatedAt":"2027-01-01T07:13:41.612Z"},"chainId":"login","chain":{"id":"login","title":"login","dependsOn":[],"metadata":{},"status":"todo","createdAt":"2027-01-01T07:13:40.482Z"},"previousStatus":"in-progress","reason":"Not needed"}'),
	(22, '8f0085d6-522d-5224-a1f4-f4f36ff246da', 'task:started', 'login/002-session', '2027-01-01 07:13:41.943+00', '8f0085d6-522d-5224-a1f4-f4f36ff246da', 'chain/login', 7, true, 413, '{"specversion":"1.0","source":"hookline/orchestrator","user":"Ada","chaindepth":0}', '{"taskId":"002-session","task":{"id":"002-session","chainId":"login","title":"Session","body":"","metadata":{},"status":"in-progress","priority":0,"rejections":0,"createdAt":"2027-01-01T07:13:40.873Z","updatedAt":"2027-01-01T07:13:41.943Z"},"chainId":"login","chain":{"id":"login","title":"login","dependsOn":[],"metadata":{},"status":"in-progress","createdAt":"2027-01-01T07:13:40.482Z"},"previousStatus":"todo"}'),
	(24, '01a2d018-e5cf-746d-928b-7ce9ebb96537', 'execution:triggered', 'login/002-session', '2027-01-01 07:13:42.351+00', '8360282d-e6f9-5c96-b970-ac7ba03a2f52', 'execution/01a2d018-e5cf-7446-9290-b9b55bddf5b1', 1, false, 389, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"8360282d-e6f9-5c96-b970-ac7ba03a2f52","executionid":"01a2d018-e5cf-7446-9290-b9b55bddf5b1","chaindepth":1}', '{"executionId":"01a2d018-e5cf-7446-9290-b9b55bddf5b1","hookId":"8ceb06f3-247b-402e-84d5-01259c73de2a","hookName":"tell-control","eventId":"8360282d-e6f9-5c96-b970-ac7ba03a2f52","eventType":"task:blocked","actions":[{"type":"post_message","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"target":"control","content":"A task is blocked"}}]}'),
	(25, '01a2d018-e5d4-744d-aa40-01e6977c388c', 'action:claimed', 'login/002-session', '2027-01-01 07:13:42.356+00', '8360282d-e6f9-5c96-b970-ac7ba03a2f52', 'execution/01a2d018-e5cf-7446-9290-b9b55bddf5b1', 2, false, 100, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"8360282d-e6f9-5c96-b970-ac7ba03a2f52","executionid":"01a2d018-e5cf-7446-9290-b9b55bddf5b1","chaindepth":1}', '{"action":0,"attempt":1,"worker":"messenger@vm:8431","nonce":"1fb733c2-5c5b-497d-a370-82e4c717846b"}'),
	(27, '01a2d018-e627-7440-8e15-8f5514bdc870', 'execution:succeeded', 'login/002-session', '2027-01-01 07:13:42.439+00', '8360282d-e6f9-5c96-b970-ac7ba03a2f52', 'execution/01a2d018-e5cf-7446-9290-b9b55bddf5b1', 3, true, 321, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"8360282d-e6f9-5c96-b970-ac7ba03a2f52","executionid":"01a2d018-e5cf-7446-9290-b9b55bddf5b1","chaindepth":1}', '{"executionId":"01a2d018-e5cf-7446-9290-b9b55bddf5b1","hookId":"8ceb06f3-247b-402e-84d5-01259c73de2a","hookName":"tell-control","eventId":"8360282d-e6f9-5c96-b970-ac7ba03a2f52","eventType":"task:blocked","result":{"action":0,"attempt":1,"status":"succeeded","output":{"messageId":"01a2d018-e605-7466-829f-ed94daa3bf77"}}}'),
	(29, 'b57f906b-606b-5eda-9b92-84283bd7ffb5', 'task:started', 'greet', '2027-01-01 07:13:43.041+00', 'b57f906b-606b-5eda-9b92-84283bd7ffb5', 'task/greet', 2, true, 233, '{"specversion":"1.0","source":"hookline/orchestrator","user":"Ada","chaindepth":0}', '{"taskId":"greet","task":{"id":"greet","title":"Greet","body":"","metadata":{},"status":"in-progress","priority":0,"rejections":0,"createdAt":"2027-01-01T07:13:42.706Z","updatedAt":"2027-01-01T07:13:43.041Z"},"previousStatus":"todo"}'),
	(30, '01a2d018-e88f-74b6-ba82-c7998d73dfbe', 'execution:triggered', 'greet', '2027-01-01 07:13:43.055+00', 'b57f906b-606b-5eda-9b92-84283bd7ffb5', 'execution/01a2d018-e88f-74f3-aa31-ebe86790768d', 1, false, 346, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"b57f906b-606b-5eda-9b92-84283bd7ffb5","executionid":"01a2d018-e88f-74f3-aa31-ebe86790768d","chaindepth":1}', '{"executionId":"01a2d018-e88f-74f3-aa31-ebe86790768d","hookId":"5694d08a-2e53-4fca-a0c3-103e5ad6f607","hookName":"code","eventId":"b57f906b-606b-5eda-9b92-84283bd7ffb5","eventType":"task:started","actions":[{"type":"spawn_agent","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"role":"coder"}}]}'),
	(31, '01a2d018-e891-74fc-92f0-0cca1a2fc8ce', 'action:claimed', 'greet', '2027-01-01 07:13:43.057+00', 'b57f906b-606b-5eda-9b92-84283bd7ffb5', 'execution/01a2d018-e88f-74f3-aa31-ebe86790768d', 2, false, 104, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"b57f906b-606b-5eda-9b92-84283bd7ffb5","executionid":"01a2d018-e88f-74f3-aa31-ebe86790768d","chaindepth":1}', '{"action":0,"attempt":1,"worker":"agent-spawner@vm:8428","nonce":"95b56288-e095-4950-bc11-78f236057bb4"}'),
	(32, '0137d543-788d-5ec5-8f0a-af4658dc23eb', 'session:created', 'greet', '2027-01-01 07:13:43.1+00', 'b57f906b-606b-5eda-9b92-84283bd7ffb5', 'session/01a2d018-e8b1-745e-b24f-6e53822b5c9c', 1, true, 424, '{"specversion":"1.0","source":"hookline/orchestrator","user":"Ada","causationid":"b57f906b-606b-5eda-9b92-84283bd7ffb5","executionid":"01a2d018-e88f-74f3-aa31-ebe86790768d","chaindepth":1}', '{"sessionId":"01a2d018-e8b1-745e-b24f-6e53822b5c9c","role":"coder","taskId":"greet","context":{},"variables":{"taskId":"greet","task":{"id":"greet","title":"Greet","body":"","metadata":{},"status":"in-progress","priority":0,"rejections":0,"createdAt":"2027-01-01T07:13:42.706Z","updatedAt":"2027-01-01T07:13:43.041Z"},"previousStatus":"todo","timestamp":"2027-01-01T07:13:43.041Z","triggerType":"task:started","user":"Ada"}}'),
	(33, '01a2d018-e8d3-742f-92a4-2dd3173fba34', 'execution:succeeded', 'greet', '2027-01-01 07:13:43.123+00', 'b57f906b-606b-5eda-9b92-84283bd7ffb5', 'execution/01a2d018-e88f-74f3-aa31-ebe86790768d', 3, true, 313, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"b57f906b-606b-5eda-9b92-84283bd7ffb5","executionid":"01a2d018-e88f-74f3-aa31-ebe86790768d","chaindepth":1}', '{"executionId":"01a2d018-e88f-74f3-aa31-ebe86790768d","hookId":"5694d08a-2e53-4fca-a0c3-103e5ad6f607","hookName":"code","eventId":"b57f906b-606b-5eda-9b92-84283bd7ffb5","eventType":"task:started","result":{"action":0,"attempt":1,"status":"succeeded","output":{"sessionId":"01a2d018-e8b1-745e-b24f-6e53822b5c9c"}}}'),
	(34, '01a2d018-e8d8-74f2-a2b7-8e614e763887', 'session:started', 'greet', '2027-01-01 07:13:43.124+00', 'b57f906b-606b-5eda-9b92-84283bd7ffb5', 'session/01a2d018-e8b1-745e-b24f-6e53822b5c9c', 2, true, 215, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"0137d543-788d-5ec5-8f0a-af4658dc23eb","executionid":"01a2d018-e88f-74f3-aa31-ebe86790768d","chaindepth":1}', '{"sessionId":"01a2d018-e8b1-745e-b24f-6e53822b5c9c","role":"coder","taskId":"greet","runner":"script","claim":{"action":0,"attempt":1,"worker":"agent-spawner@vm:8428","nonce":"95b56288-e095-4950-bc11-78f236057bb4"}}'),
	(37, '01a2d018-ec5a-748f-8e44-fa84e0351c72', 'execution:triggered', 'greet', '2027-01-01 07:13:44.026+00', 'b57f906b-606b-5eda-9b92-84283bd7ffb5', 'execution/ed8c6993-2b8b-53d9-be52-beb47a2309e5', 1, false, 480, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"dfb67880-9ea6-52e2-9226-4c6ae29311b2","executionid":"ed8c6993-2b8b-53d9-be52-beb47a2309e5","chaindepth":2}', '{"executionId":"ed8c6993-2b8b-53d9-be52-beb47a2309e5","hookId":"0f6f3c1e-6d55-4c0b-9a53-7b1d2f8e4a90","hookName":"landing.commit","eventId":"dfb67880-9ea6-52e2-9226-4c6ae29311b2","eventType":"task:submitted","awaitedBy":"task/greet","carried":true,"parentId":"01a2d018-e88f-74f3-aa31-ebe86790768d","actions":[{"type":"landing","timeout":3600000,"retry":{"attempts":1,"backoff":0},"blocking":true,"repeatable":true,"fields":{"step":"commit","target":"main","changes":"required"}}]}'),
	(38, '01a2d018-ec5e-74b9-963f-2e761acd14fd', 'action:claimed', 'greet', '2027-01-01 07:13:44.03+00', 'b57f906b-606b-5eda-9b92-84283bd7ffb5', 'execution/ed8c6993-2b8b-53d9-be52-beb47a2309e5', 2, false, 101, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"dfb67880-9ea6-52e2-9226-4c6ae29311b2","executionid":"ed8c6993-2b8b-53d9-be52-beb47a2309e5","chaindepth":2}', '{"action":0,"attempt":1,"worker":"git-worker@vm:8434","nonce":"57c5b4ac-d329-4287-b543-1397499f31ee"}'),
	(39, '01a2d018-ef1d-7410-bae8-fd89b2a2a3e4', 'execution:succeeded', 'greet', '2027-01-01 07:13:44.733+00', 'b57f906b-606b-5eda-9b92-84283bd7ffb5', 'execution/ed8c6993-2b8b-53d9-be52-beb47a2309e5', 3, true, 355, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"dfb67880-9ea6-52e2-9226-4c6ae29311b2","executionid":"ed8c6993-2b8b-53d9-be52-beb47a2309e5","chaindepth":2}', '{"executionId":"ed8c6993-2b8b-53d9-be52-beb47a2309e5","hookId":"0f6f3c1e-6d55-4c0b-9a53-7b1d2f8e4a90","hookName":"landing.commit","eventId":"dfb67880-9ea6-52e2-9226-4c6ae29311b2","eventType":"task:submitted","awaitedBy":"task/greet","result":{"action":0,"attempt":1,"status":"succeeded","output":{"commitHash":"4e61bea9851f26e25c3fec00580cfcdc902f095f"}}}'),
	(42, '01a2d018-ef40-7460-a6a9-25275dfc0178', 'action:task-moved', 'greet', '2027-01-01 07:13:44.768+00', 'b57f906b-606b-5eda-9b92-84283bd7ffb5', 'session/01a2d018-e8b1-745e-b24f-6e53822b5c9c', 3, false, 84, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"0137d543-788d-5ec5-8f0a-af4658dc23eb","executionid":"01a2d018-e88f-74f3-aa31-ebe86790768d","chaindepth":1}', '{"sessionId":"01a2d018-e8b1-745e-b24f-6e53822b5c9c","role":"coder","taskId":"greet"}'),
	(46, '01a2d018-f012-7419-9e74-f304ac14f473', 'session:completed', 'greet', '2027-01-01 07:13:44.978+00', 'b57f906b-606b-5eda-9b92-84283bd7ffb5', 'session/01a2d018-e8b1-745e-b24f-6e53822b5c9c', 4, true, 254, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"0137d543-788d-5ec5-8f0a-af4658dc23eb","executionid":"01a2d018-e88f-74f3-aa31-ebe86790768d","chaindepth":1}', '{"sessionId":"01a2d018-e8b1-745e-b24f-6e53822b5c9c","role":"coder","taskId":"greet","output":{"stdout":"written\nTask greet is in-review.","stderr":"","exitCode":0,"worktree":"/tmp/ada/shop/.hookline/worktrees/task/greet","branch":"hookline/task/greet"}}'),
	(49, '01a2d018-f13a-741e-920d-e9adbaa6f4af', 'execution:triggered', NULL, '2027-01-01 07:13:45.274+00', '01a2d018-f132-7456-ae4b-f0e2a9069d67', 'execution/4caa6440-cb7e-526f-9ab8-adcecd77e658', 1, false, 639, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2d018-f132-7456-ae4b-f0e2a9069d67","executionid":"4caa6440-cb7e-526f-9ab8-adcecd77e658","chaindepth":1}', '{"executionId":"4caa6440-cb7e-526f-9ab8-adcecd77e658","hookId":"d02a15f6-a712-45e2-b98d-9d533bca6c0e","hookName":"landing.verify","eventId":"01a2d018-f132-7456-ae4b-f0e2a9069d67","eventType":"landing:verify","awaitedBy":"landing/main","carried":true,"actions":[{"type":"landing","timeout":5400000,"retry":{"attempts":1,"backoff":0},"blocking":true,"repeatable":true,"fields":{"step":"verify","target":"main","entries":[{"subject":"greet","title":"Greet","commit":"4e61bea9851f26e25c3fec00580cfcdc902f095f","queuedAt":"2027-01-01T07:13:45.239Z"}],"verify":[{"command":"true","timeout":1800000,"retry":0}],"strategy":"merge","push":false}}]}'),
	(50, '01a2d018-f13f-74e5-92c6-abba2e830e5f', 'action:claimed', NULL, '2027-01-01 07:13:45.279+00', '01a2d018-f132-7456-ae4b-f0e2a9069d67', 'execution/4caa6440-cb7e-526f-9ab8-adcecd77e658', 2, false, 101, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2d018-f132-7456-ae4b-f0e2a9069d67","executionid":"4caa6440-cb7e-526f-9ab8-adcecd77e658","chaindepth":1}', '{"action":0,"attempt":1,"worker":"git-worker@vm:8434","nonce":"57c5b4ac-d329-4287-b543-1397499f31ee"}'),
	(51, '01a2d018-f494-74a2-9a76-e4dd8534da17', 'execution:succeeded', NULL, '2027-01-01 07:13:46.132+00', '01a2d018-f132-7456-ae4b-f0e2a9069d67', 'execution/4caa6440-cb7e-526f-9ab8-adcecd77e658', 3, true, 538, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2d018-f132-7456-ae4b-f0e2a9069d67","executionid":"4caa6440-cb7e-526f-9ab8-adcecd77e658","chaindepth":1}', '{"executionId":"4caa6440-cb7e-526f-9ab8-adcecd77e658","hookId":"d02a15f6-a712-45e2-b98d-9d533bca6c0e","hookName":"landing.verify","eventId":"01a2d018-f132-7456-ae4b-f0e2a9069d67","eventType":"landing:verify","awaitedBy":"landing/main","result":{"action":0,"attempt":1,"status":"succeeded","output":{"base":"bb26bd39ba685bee19a3c530e624ef01d664f8de","candidate":"a517b20188c751b1221832460e7a4097be155ff8","merged":[{"subject":"greet","commitHash":"a517b20188c751b1221832460e7a4097be155ff8"}],"conflicts":[],"stdout":"$ true","stderr":""}}}'),
	(54, '01a2d018-f4c3-746f-9a8d-3bb0154c421a', 'execution:triggered', NULL, '2027-01-01 07:13:46.179+00', '01a2d018-f4bf-74a1-8e4b-8673f7d4b067', 'execution/5fb4ea44-5e8f-5d6f-bf77-af03eb2370a6', 1, false, 523, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2d018-f4bf-74a1-8e4b-8673f7d4b067","executionid":"5fb4ea44-5e8f-5d6f-bf77-af03eb2370a6","chaindepth":1}', '{"executionId":"5fb4ea44-5e8f-5d6f-bf77-af03eb2370a6","hookId":"31978766-6175-4ec8-83de-2b5305c32af8","hookName":"landing.move","eventId":"01a2d018-f4bf-74a1-8e4b-8673f7d4b067","eventType":"landing:move","awaitedBy":"landing/main","carried":true,"actions":[{"type":"landing","timeout":3600000,"retry":{"attempts":1,"backoff":0},"blocking":true,"repeatable":true,"fields":{"step":"move","target":"main","base":"bb26bd39ba685bee19a3c530e624ef01d664f8de","candidate":"a517b20188c751b1221832460e7a4097be155ff8","push":false}}]}'),
	(35, '01a2d018-ebf5-743d-a6be-8affb9156ba9', 'action:transcribed', NULL, '2027-01-01 07:13:43.925+00', 'b57f906b-606b-5eda-9b92-84283bd7ffb5', 'transcript/01a2d018-e8b1-745e-b24f-6e53822b5c9c', 1, false, 654, '{"specversion":"1.0","source":"hookline/orchestrator","causationid":"0137d543-788d-5ec5-8f0a-af4658dc23eb","executionid":"01a2d018-e88f-74f3-aa31-ebe86790768d","chaindepth":1}', '{"entries":[{"time":"2027-01-01T07:13:43.614Z","kind":"note","text":"Preparing a worktree on hookline/task/greet"},{"time":"2027-01-01T07:13:43.675Z","kind":"prompt","text":"You are the coder agent.\n\n## Task greet: Greet\n\n## How to finish\n\nWhen the work is done, run `hookline task submit greet`. If the task rightly needs no change to any file, add `--no-changes`.\n\nIf you cannot go on without a decision that only a person can make, run `hookline ask \"your question\"` (with `--option` for each choice), and then end your turn. You are started again with the answer.\n"},{"time":"2027-01-01T07:13:43.709Z","kind":"stdout","text":"written\n"}]}'),
	(36, 'dfb67880-9ea6-52e2-9226-4c6ae29311b2', 'hook:requested', 'greet', '2027-01-01 07:13:44.013+00', 'b57f906b-606b-5eda-9b92-84283bd7ffb5', 'task/greet', 3, true, 767, '{"specversion":"1.0","source":"hookline/orchestrator","user":"coder","causationid":"0137d543-788d-5ec5-8f0a-af4658dc23eb","executionid":"01a2d018-e88f-74f3-aa31-ebe86790768d","chaindepth":1}', '{"number":1,"hooks":[{"id":"0f6f3c1e-6d55-4c0b-9a53-7b1d2f8e4a90","name":"landing.commit","actions":[{"type":"landing","timeout":3600000,"retry":{"attempts":1,"backoff":0},"blocking":true,"repeatable":true,"fields":{"step":"commit","target":"main","changes":"required"}}]}],"trigger":{"type":"task:submitted","subject":"greet","data":{"taskId":"greet","task":{"id":"greet","title":"Greet","body":"","metadata":{},"status":"in-review","priority":0,"rejections":0,"createdAt":"2027-01-01T07:13:42.706Z","updatedAt":"2027-01-01T07:13:44.013Z"},"previousStatus":"in-progress","sessionId":"01a2d018-e8b1-745e-b24f-6e53822b5c9c"}},"guarding":{"sessionId":"01a2d018-e8b1-745e-b24f-6e53822b5c9c","move":{"of":"task","subject":"greet","verb":"submit"},"ticket":1,"passed":[]}}'),
	(40, '01a2d018-ef32-74ac-ae10-fd251814140d', 'hook:passed', 'greet', '2027-01-01 07:13:44.754+00', 'b57f906b-606b-5eda-9b92-84283bd7ffb5', 'task/greet', 4, true, 238, '{"specversion":"1.0","source":"hookline/orchestrator","user":"coder","causationid":"dfb67880-9ea6-52e2-9226-4c6ae29311b2","executionid":"01a2d018-e88f-74f3-aa31-ebe86790768d","chaindepth":1}', '{"sessionId":"01a2d018-e8b1-745e-b24f-6e53822b5c9c","move":{"of":"task","subject":"greet","verb":"submit"},"ticket":1,"passed":["0f6f3c1e-6d55-4c0b-9a53-7b1d2f8e4a90"],"committed":{"commitHash":"4e61bea9851f26e25c3fec00580cfcdc902f095f"}}'),
	(41, '01a2d018-ef32-7441-8e7d-a5b6fdb75513', 'task:submitted', 'greet', '2027-01-01 07:13:44.754+00', 'b57f906b-606b-5eda-9b92-84283bd7ffb5', 'task/greet', 5, true, 418, '{"specversion":"1.0","source":"hookline/orchestrator","user":"coder","causationid":"01a2d018-ef32-74ac-ae10-fd251814140d","executionid":"01a2d018-e88f-74f3-aa31-ebe86790768d","chaindepth":1}', '{"taskId":"greet","task":{"id":"greet","title":"Greet","body":"","metadata":{},"status":"in-review","priority":0,"rejections":0,"createdAt":"2027-01-01T07:13:42.706Z","updatedAt":"2027-01-01T07:13:44.754Z","commitHash":"4e61bea9851f26e25c3fec00580cfcdc902f095f"},"commitHash":"4e61bea9851f26e25c3fec00580cfcdc902f095f","previousStatus":"in-progress","sessionId":"01a2d018-e8b1-745e-b24f-6e53822b5c9c","committed":true}'),
	(43, '01a2d018-ef74-74e7-9214-e65c43e25fce', 'attention:raised', 'attention:login/002-session', '2027-01-01 07:13:44.818+00', '8360282d-e6f9-5c96-b970-ac7ba03a2f52', 'attention', 1, true, 274, '{"specversion":"1.0","source":"hookline/orchestrator","causationid":"8360282d-e6f9-5c96-b970-ac7ba03a2f52","chaindepth":0}', '{"id":"8fd9f5b1-fbca-53aa-8b32-7a2e4a793bba","kind":"blocked","subject":"login/002-session","text":"Task login/002-session is blocked: Needs a key","since":"2027-01-01T07:13:42.336Z","command":"hookline task retry login/002-session","taskId":"002-session","chainId":"login"}'),
	(44, '01a2d018-ef7c-740b-924d-cd8d57b789de', 'attention:raised', 'attention:control', '2027-01-01 07:13:44.818+00', '8360282d-e6f9-5c96-b970-ac7ba03a2f52', 'attention', 2, true, 232, '{"specversion":"1.0","source":"hookline/orchestrator","causationid":"0c60aaff-9dca-5e97-89ef-1ac5cd3ca8a8","executionid":"01a2d018-e5cf-7446-9290-b9b55bddf5b1","chaindepth":1}', '{"id":"fad2397e-deb4-5894-9ae1-8e616a3f1ebc","kind":"message","subject":"control","text":"tell-control writes: A task is blocked","since":"2027-01-01T07:13:42.415Z","command":"hookline attention dismiss fad2397e","dismissible":true}'),
	(45, '01a2d018-eff1-74c0-aa28-529844074a98', 'action:transcribed', NULL, '2027-01-01 07:13:44.945+00', 'b57f906b-606b-5eda-9b92-84283bd7ffb5', 'transcript/01a2d018-e8b1-745e-b24f-6e53822b5c9c', 2, false, 101, '{"specversion":"1.0","source":"hookline/orchestrator","causationid":"0137d543-788d-5ec5-8f0a-af4658dc23eb","executionid":"01a2d018-e88f-74f3-aa31-ebe86790768d","chaindepth":1}', '{"entries":[{"time":"2027-01-01T07:13:44.793Z","kind":"stdout","text":"Task greet is in-review.\n"}]}'),
	(47, 'cbd36b19-b52e-5858-9789-ef3eca019afd', 'task:approved', 'greet', '2027-01-01 07:13:45.239+00', 'cbd36b19-b52e-5858-9789-ef3eca019afd', 'task/greet', 6, true, 346, '{"specversion":"1.0","source":"hookline/orchestrator","user":"Ada","chaindepth":0}', '{"taskId":"greet","task":{"id":"greet","title":"Greet","body":"","metadata":{},"status":"landing","priority":0,"rejections":0,"createdAt":"2027-01-01T07:13:42.706Z","updatedAt":"2027-01-01T07:13:45.239Z","commitHash":"4e61bea9851f26e25c3fec00580cfcdc902f095f"},"commitHash":"4e61bea9851f26e25c3fec00580cfcdc902f095f","previousStatus":"in-review"}'),
	(48, '01a2d018-f132-7456-ae4b-f0e2a9069d67', 'hook:requested', NULL, '2027-01-01 07:13:45.266+00', '01a2d018-f132-7456-ae4b-f0e2a9069d67', 'landing/main', 1, true, 972, '{"specversion":"1.0","source":"hookline/orchestrator","chaindepth":0}', '{"number":1,"hooks":[{"id":"d02a15f6-a712-45e2-b98d-9d533bca6c0e","name":"landing.verify","actions":[{"type":"landing","timeout":5400000,"retry":{"attempts":1,"backoff":0},"blocking":true,"repeatable":true,"fields":{"step":"verify","target":"main","entries":[{"subject":"greet","title":"Greet","commit":"4e61bea9851f26e25c3fec00580cfcdc902f095f","queuedAt":"2027-01-01T07:13:45.239Z"}],"verify":[{"command":"true","timeout":1800000,"retry":0}],"strategy":"merge","push":false}}]}],"trigger":{"type":"landing:verify","data":{"target":"main","tasks":["greet"]}},"run":{"step":{"step":"verify","target":"main","entries":[{"subject":"greet","title":"Greet","commit":"4e61bea9851f26e25c3fec00580cfcdc902f095f","queuedAt":"2027-01-01T07:13:45.239Z"}],"verify":[{"command":"true","timeout":1800000,"retry":0}],"strategy":"merge","push":false},"state":{"suspects":[],"rejected":[],"errors":0,"settings":"b6a0003f-c633-545d-bee2-6c883fd861a5","newest":"2027-01-01T07:13:45.239Z"}}}'),
	(52, '01a2d018-f4b8-7414-ae09-f5b84d6fe4fd', 'action:locked', 'greet', '2027-01-01 07:13:46.168+00', 'cbd36b19-b52e-5858-9789-ef3eca019afd', 'task/greet', 7, false, 18, '{"specversion":"1.0","source":"hookline/orchestrator","causationid":"cbd36b19-b52e-5858-9789-ef3eca019afd","chaindepth":0}', '{"taskId":"greet"}'),
	(55, '01a2d018-f4c6-74d5-9af7-5cf3f4ccaa32', 'action:claimed', NULL, '2027-01-01 07:13:46.182+00', '01a2d018-f4bf-74a1-8e4b-8673f7d4b067', 'execution/5fb4ea44-5e8f-5d6f-bf77-af03eb2370a6', 2, false, 101, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2d018-f4bf-74a1-8e4b-8673f7d4b067","executionid":"5fb4ea44-5e8f-5d6f-bf77-af03eb2370a6","chaindepth":1}', '{"action":0,"attempt":1,"worker":"git-worker@vm:8434","nonce":"57c5b4ac-d329-4287-b543-1397499f31ee"}'),
	(53, '01a2d018-f4bf-74a1-8e4b-8673f7d4b067', 'hook:requested', NULL, '2027-01-01 07:13:46.175+00', '01a2d018-f4bf-74a1-8e4b-8673f7d4b067', 'landing/main', 2, true, 1065, '{"specversion":"1.0","source":"hookline/orchestrator","chaindepth":0}', '{"number":2,"hooks":[{"id":"31978766-6175-4ec8-83de-2b5305c32af8","name":"landing.move","actions":[{"type":"landing","timeout":3600000,"retry":{"attempts":1,"backoff":0},"blocking":true,"repeatable":true,"fields":{"step":"move","target":"main","base":"bb26bd39ba685bee19a3c530e624ef01d664f8de","candidate":"a517b20188c751b1221832460e7a4097be155ff8","push":false}}]}],"trigger":{"type":"landing:move","data":{"target":"main","tasks":["greet"]}},"run":{"step":{"step":"move","target":"main","base":"bb26bd39ba685bee19a3c530e624ef01d664f8de","candidate":"a517b20188c751b1221832460e7a4097be155ff8","push":false},"state":{"suspects":[],"rejected":[],"errors":0,"settings":"b6a0003f-c633-545d-bee2-6c883fd861a5","newest":"2027-01-01T07:13:45.239Z","verified":{"base":"bb26bd39ba685bee19a3c530e624ef01d664f8de","candidate":"a517b20188c751b1221832460e7a4097be155ff8","merged":[{"entry":{"subject":"greet","title":"Greet","commit":"4e61bea9851f26e25c3fec00580cfcdc902f095f","queuedAt":"2027-01-01T07:13:45.239Z"},"commitHash":"a517b20188c751b1221832460e7a4097be155ff8"}]}}}}'),
	(57, '01a2d018-f65c-7480-8279-65e8d3e3bfc7', 'task:landed', 'greet', '2027-01-01 07:13:46.588+00', 'cbd36b19-b52e-5858-9789-ef3eca019afd', 'task/greet', 8, true, 424, '{"specversion":"1.0","source":"hookline/orchestrator","causationid":"cbd36b19-b52e-5858-9789-ef3eca019afd","chaindepth":0}', '{"taskId":"greet","task":{"id":"greet","title":"Greet","body":"","metadata":{},"status":"done","priority":0,"rejections":0,"createdAt":"2027-01-01T07:13:42.706Z","updatedAt":"2027-01-01T07:13:46.588Z","commitHash":"a517b20188c751b1221832460e7a4097be155ff8","approvedCommit":"4e61bea9851f26e25c3fec00580cfcdc902f095f"},"commitHash":"a517b20188c751b1221832460e7a4097be155ff8","previousStatus":"landing","firstCompletion":true}'),
	(58, '01a2d018-f65c-741e-aa48-06b345e79f6e', 'task:completed', 'greet', '2027-01-01 07:13:46.588+00', 'cbd36b19-b52e-5858-9789-ef3eca019afd', 'task/greet', 9, true, 424, '{"specversion":"1.0","source":"hookline/orchestrator","causationid":"01a2d018-f65c-7480-8279-65e8d3e3bfc7","chaindepth":0}', '{"taskId":"greet","task":{"id":"greet","title":"Greet","body":"","metadata":{},"status":"done","priority":0,"rejections":0,"createdAt":"2027-01-01T07:13:42.706Z","updatedAt":"2027-01-01T07:13:46.588Z","commitHash":"a517b20188c751b1221832460e7a4097be155ff8","approvedCommit":"4e61bea9851f26e25c3fec00580cfcdc902f095f"},"commitHash":"a517b20188c751b1221832460e7a4097be155ff8","previousStatus":"landing","firstCompletion":true}'),
	(62, '5dc99c88-13e9-5f5e-bc3b-e207e384e32f', 'message:posted', 'inbox:control', '2027-01-01 07:13:47.349+00', '01a2d018-f929-744d-b245-9d618e46d410', 'message/01a2d018-f935-7455-9270-54f778ec5fe5', 1, true, 354, '{"specversion":"1.0","source":"hookline/orchestrator","causationid":"01a2d018-f929-74d9-8a6c-e049ce5763a3","chaindepth":0}', '{"messageId":"01a2d018-f935-7455-9270-54f778ec5fe5","target":"control","role":"control","content":"Workflow WF-1 waits for a person in stage sign. It needs approval. Approve with \"hookline workflow approve WF-1\"","metadata":{"eventId":"01a2d018-f929-74d9-8a6c-e049ce5763a3","eventType":"workflow:approval-requested","subject":"WF-1"},"from":"hookline"}'),
	(63, '01a2d018-faa0-748e-8692-a8c333b77779', 'build:requested', NULL, '2027-01-01 07:13:47.68+00', '01a2d018-faa0-748e-8692-a8c333b77779', NULL, NULL, true, 2, '{"specversion":"1.0","source":"hookline/api","user":"Ada","chaindepth":0}', '{}'),
	(67, '01a2d018-fd05-74b9-8e65-54c338696021', 'deploy:requested', NULL, '2027-01-01 07:13:48.293+00', '01a2d018-fd05-74b9-8e65-54c338696021', NULL, NULL, true, 2, '{"specversion":"1.0","source":"hookline/api","user":"Ada","chaindepth":0}', '{}'),
	(56, '01a2d018-f638-7487-ae01-f31fd522b303', 'execution:succeeded', NULL, '2027-01-01 07:13:46.552+00', '01a2d018-f4bf-74a1-8e4b-8673f7d4b067', 'execution/5fb4ea44-5e8f-5d6f-bf77-af03eb2370a6', 3, true, 314, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2d018-f4bf-74a1-8e4b-8673f7d4b067","executionid":"5fb4ea44-5e8f-5d6f-bf77-af03eb2370a6","chaindepth":1}', '{"executionId":"5fb4ea44-5e8f-5d6f-bf77-af03eb2370a6","hookId":"31978766-6175-4ec8-83de-2b5305c32af8","hookName":"landing.move","eventId":"01a2d018-f4bf-74a1-8e4b-8673f7d4b067","eventType":"landing:move","awaitedBy":"landing/main","result":{"action":0,"attempt":1,"status":"succeeded","output":{"result":"moved"}}}'),
	(64, '01a2d018-faac-7404-ba9a-30c52178400b', 'execution:triggered', NULL, '2027-01-01 07:13:47.692+00', '01a2d018-faa0-748e-8692-a8c333b77779', 'execution/01a2d018-faac-7472-8241-b13e3274ee4b', 1, false, 355, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2d018-faa0-748e-8692-a8c333b77779","executionid":"01a2d018-faac-7472-8241-b13e3274ee4b","chaindepth":1}', '{"executionId":"01a2d018-faac-7472-8241-b13e3274ee4b","hookId":"44575cf5-b285-42d7-9644-bf54a517dcef","hookName":"build","eventId":"01a2d018-faa0-748e-8692-a8c333b77779","eventType":"build:requested","actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"echo built"}}]}'),
	(65, '01a2d018-fab1-7494-a601-233b03aa0cb4', 'action:claimed', NULL, '2027-01-01 07:13:47.697+00', '01a2d018-faa0-748e-8692-a8c333b77779', 'execution/01a2d018-faac-7472-8241-b13e3274ee4b', 2, false, 105, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2d018-faa0-748e-8692-a8c333b77779","executionid":"01a2d018-faac-7472-8241-b13e3274ee4b","chaindepth":1}', '{"action":0,"attempt":1,"worker":"command-worker@vm:8424","nonce":"7fb6fc63-9767-4ec0-bea4-0a772ae29e46"}'),
	(66, '01a2d018-fad5-7436-9670-7419ebe50081', 'execution:succeeded', NULL, '2027-01-01 07:13:47.733+00', '01a2d018-faa0-748e-8692-a8c333b77779', 'execution/01a2d018-faac-7472-8241-b13e3274ee4b', 3, true, 308, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2d018-faa0-748e-8692-a8c333b77779","executionid":"01a2d018-faac-7472-8241-b13e3274ee4b","chaindepth":1}', '{"executionId":"01a2d018-faac-7472-8241-b13e3274ee4b","hookId":"44575cf5-b285-42d7-9644-bf54a517dcef","hookName":"build","eventId":"01a2d018-faa0-748e-8692-a8c333b77779","eventType":"build:requested","result":{"action":0,"attempt":1,"status":"succeeded","output":{"stdout":"built","stderr":"","exitCode":0}}}'),
	(68, '01a2d018-fd12-74d0-9adf-6dff6f55b449', 'execution:triggered', NULL, '2027-01-01 07:13:48.306+00', '01a2d018-fd05-74b9-8e65-54c338696021', 'execution/01a2d018-fd12-74df-ba27-00329e13b678', 1, false, 353, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2d018-fd05-74b9-8e65-54c338696021","executionid":"01a2d018-fd12-74df-ba27-00329e13b678","chaindepth":1}', '{"executionId":"01a2d018-fd12-74df-ba27-00329e13b678","hookId":"b7bd55c1-1b78-4b0c-8c43-aa6e57f9dadf","hookName":"deploy","eventId":"01a2d018-fd05-74b9-8e65-54c338696021","eventType":"deploy:requested","actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"exit 3"}}]}'),
	(69, '01a2d018-fd16-74b5-aa78-37d7018110d0', 'action:claimed', NULL, '2027-01-01 07:13:48.31+00', '01a2d018-fd05-74b9-8e65-54c338696021', 'execution/01a2d018-fd12-74df-ba27-00329e13b678', 2, false, 105, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2d018-fd05-74b9-8e65-54c338696021","executionid":"01a2d018-fd12-74df-ba27-00329e13b678","chaindepth":1}', '{"action":0,"attempt":1,"worker":"command-worker@vm:8424","nonce":"7fb6fc63-9767-4ec0-bea4-0a772ae29e46"}'),
	(70, '01a2d018-fd36-7497-aee3-de9bfbf20cf8', 'execution:failed', NULL, '2027-01-01 07:13:48.342+00', '01a2d018-fd05-74b9-8e65-54c338696021', 'execution/01a2d018-fd12-74df-ba27-00329e13b678', 3, true, 369, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2d018-fd05-74b9-8e65-54c338696021","executionid":"01a2d018-fd12-74df-ba27-00329e13b678","chaindepth":1}', '{"executionId":"01a2d018-fd12-74df-ba27-00329e13b678","hookId":"b7bd55c1-1b78-4b0c-8c43-aa6e57f9dadf","hookName":"deploy","eventId":"01a2d018-fd05-74b9-8e65-54c338696021","eventType":"deploy:requested","error":"command: exited with code 3","result":{"action":0,"attempt":1,"status":"failed","error":"exited with code 3","output":{"stdout":"","stderr":"","exitCode":3}}}'),
	(59, '01a2d018-f929-744d-b245-9d618e46d410', 'workflow:started', 'WF-1', '2027-01-01 07:13:47.302+00', '01a2d018-f929-744d-b245-9d618e46d410', 'workflow/WF-1', 1, true, 312, '{"specversion":"1.0","source":"hookline/orchestrator","user":"Ada","chaindepth":0}', '{"workflowId":"WF-1","template":"release","stageIndex":0,"stageName":"sign","chainIds":[],"definition":{"name":"release","stages":[{"name":"sign","gate":{"type":"human_approval","options":[],"agentTriggered":false},"hooks":{}}],"variables":[],"needs":[],"file":".hookline/workflows/release.yaml"},"variables":{}}'),
	(60, '01a2d018-f929-7480-8222-62a335e8b261', 'stage:entered', 'WF-1', '2027-01-01 07:13:47.302+00', '01a2d018-f929-744d-b245-9d618e46d410', 'workflow/WF-1', 2, true, 90, '{"specversion":"1.0","source":"hookline/orchestrator","user":"Ada","causationid":"01a2d018-f929-744d-b245-9d618e46d410","chaindepth":0}', '{"workflowId":"WF-1","template":"release","stageIndex":0,"stageName":"sign","chainIds":[]}'),
	(61, '01a2d018-f929-74d9-8a6c-e049ce5763a3', 'workflow:approval-requested', 'WF-1', '2027-01-01 07:13:47.302+00', '01a2d018-f929-744d-b245-9d618e46d410', 'workflow/WF-1', 3, true, 168, '{"specversion":"1.0","source":"hookline/orchestrator","user":"Ada","causationid":"01a2d018-f929-744d-b245-9d618e46d410","chaindepth":0}', '{"workflowId":"WF-1","template":"release","stageIndex":0,"stageName":"sign","chainIds":[],"prompt":"It needs approval. Approve with \"hookline workflow approve WF-1\""}'),
	(71, '01a2d019-05ae-741e-9230-7f02027af503', 'attention:raised', 'attention:WF-1', '2027-01-01 07:13:50.509+00', '01a2d018-f929-744d-b245-9d618e46d410', 'attention', 3, true, 236, '{"specversion":"1.0","source":"hookline/orchestrator","causationid":"01a2d018-f929-74d9-8a6c-e049ce5763a3","chaindepth":0}', '{"id":"1a257077-0c26-512a-adc9-4c5ff83652de","kind":"approval","subject":"WF-1","text":"Workflow WF-1, in stage sign: It needs approval.","since":"2027-01-01T07:13:47.302Z","command":"hookline workflow approve WF-1","workflowId":"WF-1"}'),
	(72, '01a2d019-05ae-741f-beb3-52576f58ed1d', 'attention:raised', 'attention:deploy', '2027-01-01 07:13:50.509+00', '01a2d018-fd05-74b9-8e65-54c338696021', 'attention', 4, true, 324, '{"specversion":"1.0","source":"hookline/orchestrator","causationid":"01a2d018-fd36-7497-aee3-de9bfbf20cf8","executionid":"01a2d018-fd12-74df-ba27-00329e13b678","chaindepth":1}', '{"id":"47e179a8-4f1d-5220-910a-6dfdb494eef3","kind":"failure","subject":"deploy","text":"Hook \"deploy\" failed: command: exited with code 3","since":"2027-01-01T07:13:48.342Z","command":"hookline executions retry 01a2d018-fd12-74df-ba27-00329e13b678","executionId":"01a2d018-fd12-74df-ba27-00329e13b678","dismissible":true}');

INSERT INTO hookline.executions VALUES
	('01a2d018-e5cf-7446-9290-b9b55bddf5b1', 24, '8ceb06f3-247b-402e-84d5-01259c73de2a', '8360282d-e6f9-5c96-b970-ac7ba03a2f52', 'login/002-session', 'succeeded', '{"trigger":{"executionId":"01a2d018-e5cf-7446-9290-b9b55bddf5b1","hookId":"8ceb06f3-247b-402e-84d5-01259c73de2a","hookName":"tell-control","eventId":"8360282d-e6f9-5c96-b970-ac7ba03a2f52","eventType":"task:blocked"},"status":"succeeded","triggeredAt":"2027-01-01T07:13:42.351Z","steps":[{"action":{"type":"post_message","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"target":"control","content":"A task is blocked"}},"status":"succeeded","attempts":1,"earlierAttempts":0,"failures":0,"startedAt":"2027-01-01T07:13:42.356Z","output":{"messageId":"01a2d018-e605-7466-829f-ed94daa3bf77"},"completedAt":"2027-01-01T07:13:42.439Z"}],"current":0,"cancelling":false,"hold":{"action":0,"attempt":1,"worker":"messenger@vm:8431","nonce":"1fb733c2-5c5b-497d-a370-82e4c717846b","state":"settled"},"completedAt":"2027-01-01T07:13:42.439Z"}', 1798787622351, 88),
	('01a2d018-e88f-74f3-aa31-ebe86790768d', 30, '5694d08a-2e53-4fca-a0c3-103e5ad6f607', 'b57f906b-606b-5eda-9b92-84283bd7ffb5', 'greet', 'succeeded', '{"trigger":{"executionId":"01a2d018-e88f-74f3-aa31-ebe86790768d","hookId":"5694d08a-2e53-4fca-a0c3-103e5ad6f607","hookName":"code","eventId":"b57f906b-606b-5eda-9b92-84283bd7ffb5","eventType":"task:started"},"status":"succeeded","triggeredAt":"2027-01-01T07:13:43.055Z","steps":[{"action":{"type":"spawn_agent","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"role":"coder"}},"status":"succeeded","attempts":1,"earlierAttempts":0,"failures":0,"startedAt":"2027-01-01T07:13:43.057Z","output":{"sessionId":"01a2d018-e8b1-745e-b24f-6e53822b5c9c"},"completedAt":"2027-01-01T07:13:43.123Z"}],"current":0,"cancelling":false,"hold":{"action":0,"attempt":1,"worker":"agent-spawner@vm:8428","nonce":"95b56288-e095-4950-bc11-78f236057bb4","state":"settled"},"completedAt":"2027-01-01T07:13:43.123Z"}', 1798787623055, 68),
	('ed8c6993-2b8b-53d9-be52-beb47a2309e5', 37, '0f6f3c1e-6d55-4c0b-9a53-7b1d2f8e4a90', 'dfb67880-9ea6-52e2-9226-4c6ae29311b2', 'greet', 'succeeded', '{"trigger":{"executionId":"ed8c6993-2b8b-53d9-be52-beb47a2309e5","hookId":"0f6f3c1e-6d55-4c0b-9a53-7b1d2f8e4a90","hookName":"landing.commit","eventId":"dfb67880-9ea6-52e2-9226-4c6ae29311b2","eventType":"task:submitted","awaitedBy":"task/greet"},"status":"succeeded","triggeredAt":"2027-01-01T07:13:44.026Z","steps":[{"action":{"type":"landing","timeout":3600000,"retry":{"attempts":1,"backoff":0},"blocking":true,"repeatable":true,"fields":{"step":"commit","target":"main","changes":"required"}},"status":"succeeded","attempts":1,"earlierAttempts":0,"failures":0,"startedAt":"2027-01-01T07:13:44.030Z","output":{"commitHash":"4e61bea9851f26e25c3fec00580cfcdc902f095f"},"completedAt":"2027-01-01T07:13:44.733Z"}],"current":0,"cancelling":false,"hold":{"action":0,"attempt":1,"worker":"git-worker@vm:8434","nonce":"57c5b4ac-d329-4287-b543-1397499f31ee","state":"settled"},"completedAt":"2027-01-01T07:13:44.733Z"}', 1798787624026, 707),
	('01a2d018-fd12-74df-ba27-00329e13b678', 68, 'b7bd55c1-1b78-4b0c-8c43-aa6e57f9dadf', '01a2d018-fd05-74b9-8e65-54c338696021', NULL, 'failed', '{"trigger":{"executionId":"01a2d018-fd12-74df-ba27-00329e13b678","hookId":"b7bd55c1-1b78-4b0c-8c43-aa6e57f9dadf","hookName":"deploy","eventId":"01a2d018-fd05-74b9-8e65-54c338696021","eventType":"deploy:requested"},"status":"failed","triggeredAt":"2027-01-01T07:13:48.306Z","steps":[{"action":{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"exit 3"}},"status":"failed","attempts":1,"earlierAttempts":0,"failures":1,"startedAt":"2027-01-01T07:13:48.310Z","output":{"stdout":"","stderr":"","exitCode":3},"error":"exited with code 3","completedAt":"2027-01-01T07:13:48.342Z"}],"current":0,"cancelling":false,"hold":{"action":0,"attempt":1,"worker":"command-worker@vm:8424","nonce":"7fb6fc63-9767-4ec0-bea4-0a772ae29e46","state":"settled"},"completedAt":"2027-01-01T07:13:48.342Z","error":"command: exited with code 3"}', 1798787628306, 36),
	('4caa6440-cb7e-526f-9ab8-adcecd77e658', 49, 'd02a15f6-a712-45e2-b98d-9d533bca6c0e', '01a2d018-f132-7456-ae4b-f0e2a9069d67', NULL, 'succeeded', '{"trigger":{"executionId":"4caa6440-cb7e-526f-9ab8-adcecd77e658","hookId":"d02a15f6-a712-45e2-b98d-9d533bca6c0e","hookName":"landing.verify","eventId":"01a2d018-f132-7456-ae4b-f0e2a9069d67","eventType":"landing:verify","awaitedBy":"landing/main"},"status":"succeeded","triggeredAt":"2027-01-01T07:13:45.274Z","steps":[{"action":{"type":"landing","timeout":5400000,"retry":{"attempts":1,"backoff":0},"blocking":true,"repeatable":true,"fields":{"step":"verify","target":"main","entries":[{"subject":"greet","title":"Greet","commit":"4e61bea9851f26e25c3fec00580cfcdc902f095f","queuedAt":"2027-01-01T07:13:45.239Z"}],"verify":[{"command":"true","timeout":1800000,"retry":0}],"strategy":"merge","push":false}},"status":"succeeded","attempts":1,"earlierAttempts":0,"failures":0,"startedAt":"2027-01-01T07:13:45.279Z","output":{"base":"bb26bd39ba685bee19a3c530e624ef01d664f8de","candidate":"a517b20188c751b1221832460e7a4097be155ff8","merged":[{"subject":"greet","commitHash":"a517b20188c751b1221832460e7a4097be155ff8"}],"conflicts":[],"stdout":"$ true","stderr":""},"completedAt":"2027-01-01T07:13:46.132Z"}],"current":0,"cancelling":false,"hold":{"action":0,"attempt":1,"worker":"git-worker@vm:8434","nonce":"57c5b4ac-d329-4287-b543-1397499f31ee","state":"settled"},"completedAt":"2027-01-01T07:13:46.132Z"}', 1798787625274, 858),
	('5fb4ea44-5e8f-5d6f-bf77-af03eb2370a6', 54, '31978766-6175-4ec8-83de-2b5305c32af8', '01a2d018-f4bf-74a1-8e4b-8673f7d4b067', NULL, 'succeeded', '{"trigger":{"executionId":"5fb4ea44-5e8f-5d6f-bf77-af03eb2370a6","hookId":"31978766-6175-4ec8-83de-2b5305c32af8","hookName":"landing.move","eventId":"01a2d018-f4bf-74a1-8e4b-8673f7d4b067","eventType":"landing:move","awaitedBy":"landing/main"},"status":"succeeded","triggeredAt":"2027-01-01T07:13:46.179Z","steps":[{"action":{"type":"landing","timeout":3600000,"retry":{"attempts":1,"backoff":0},"blocking":true,"repeatable":true,"fields":{"step":"move","target":"main","base":"bb26bd39ba685bee19a3c530e624ef01d664f8de","candidate":"a517b20188c751b1221832460e7a4097be155ff8","push":false}},"status":"succeeded","attempts":1,"earlierAttempts":0,"failures":0,"startedAt":"2027-01-01T07:13:46.182Z","output":{"result":"moved"},"completedAt":"2027-01-01T07:13:46.552Z"}],"current":0,"cancelling":false,"hold":{"action":0,"attempt":1,"worker":"git-worker@vm:8434","nonce":"57c5b4ac-d329-4287-b543-1397499f31ee","state":"settled"},"completedAt":"2027-01-01T07:13:46.552Z"}', 1798787626179, 373),
	('01a2d018-faac-7472-8241-b13e3274ee4b', 64, '44575cf5-b285-42d7-9644-bf54a517dcef', '01a2d018-faa0-748e-8692-a8c333b77779', NULL, 'succeeded', '{"trigger":{"executionId":"01a2d018-faac-7472-8241-b13e3274ee4b","hookId":"44575cf5-b285-42d7-9644-bf54a517dcef","hookName":"build","eventId":"01a2d018-faa0-748e-8692-a8c333b77779","eventType":"build:requested"},"status":"succeeded","triggeredAt":"2027-01-01T07:13:47.692Z","steps":[{"action":{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"echo built"}},"status":"succeeded","attempts":1,"earlierAttempts":0,"failures":0,"startedAt":"2027-01-01T07:13:47.697Z","output":{"stdout":"built","stderr":"","exitCode":0},"completedAt":"2027-01-01T07:13:47.733Z"}],"current":0,"cancelling":false,"hold":{"action":0,"attempt":1,"worker":"command-worker@vm:8424","nonce":"7fb6fc63-9767-4ec0-bea4-0a772ae29e46","state":"settled"},"completedAt":"2027-01-01T07:13:47.733Z"}', 1798787627692, 41);

INSERT INTO hookline.hooks VALUES
	('b7bd55c1-1b78-4b0c-8c43-aa6e57f9dadf', 3, 'deploy', false, '{"executionCount":0,"createdAt":"2027-01-01T07:13:34.118Z","modifiedAt":"2027-01-01T07:13:34.118Z","hook":{"id":"b7bd55c1-1b78-4b0c-8c43-aa6e57f9dadf","name":"deploy","enabled":true,"triggers":["deploy:requested"],"when":{},"timing":"after","actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"exit 3"}}],"written":{"name":"deploy","trigger":"deploy:requested","actions":[{"type":"command","command":"exit 3"}]},"file":".hookline/hooks.yaml","index":1,"layout":{"form":"item","indent":2}},"version":1,"lastExecutedAt":"2027-01-01T07:13:48.342Z"}'),
	('8ceb06f3-247b-402e-84d5-01259c73de2a', 5, 'tell-control', false, '{"executionCount":1,"createdAt":"2027-01-01T07:13:34.118Z","modifiedAt":"2027-01-01T07:13:34.118Z","hook":{"id":"8ceb06f3-247b-402e-84d5-01259c73de2a","name":"tell-control","enabled":true,"triggers":["task:blocked"],"when":{},"timing":"after","actions":[{"type":"post_message","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"target":"control","content":"A task is blocked"}}],"written":{"name":"tell-control","trigger":"task:blocked","actions":[{"type":"post_message","target":"control","content":"A task is blocked"}]},"file":".hookline/hooks.yaml","index":3,"layout":{"form":"item","indent":2}},"version":1,"lastExecutedAt":"2027-01-01T07:13:42.439Z"}'),
	('5694d08a-2e53-4fca-a0c3-103e5ad6f607', 4, 'code', false, '{"executionCount":1,"createdAt":"2027-01-01T07:13:34.118Z","modifiedAt":"2027-01-01T07:13:34.118Z","hook":{"id":"5694d08a-2e53-4fca-a0c3-103e5ad6f607","name":"code","enabled":true,"triggers":["task:started"],"when":{"taskId":["greet"]},"timing":"after","actions":[{"type":"spawn_agent","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"role":"coder"}}],"written":{"name":"code","trigger":"task:started","when":{"taskId":"greet"},"actions":[{"type":"spawn_agent","role":"coder"}]},"file":".hookline/hooks.yaml","index":2,"layout":{"form":"item","indent":2}},"version":1,"lastExecutedAt":"2027-01-01T07:13:43.123Z"}'),
	('0f6f3c1e-6d55-4c0b-9a53-7b1d2f8e4a90', 37, 'landing.commit', true, '{"executionCount":1,"lastExecutedAt":"2027-01-01T07:13:44.733Z"}'),
	('d02a15f6-a712-45e2-b98d-9d533bca6c0e', 49, 'landing.verify', true, '{"executionCount":1,"lastExecutedAt":"2027-01-01T07:13:46.132Z"}'),
	('31978766-6175-4ec8-83de-2b5305c32af8', 54, 'landing.move', true, '{"executionCount":1,"lastExecutedAt":"2027-01-01T07:13:46.552Z"}'),
	('44575cf5-b285-42d7-9644-bf54a517dcef', 2, 'build', false, '{"executionCount":3,"createdAt":"2027-01-01T07:13:34.118Z","modifiedAt":"2027-01-01T07:13:34.118Z","hook":{"id":"44575cf5-b285-42d7-9644-bf54a517dcef","name":"build","enabled":true,"triggers":["build:requested"],"when":{},"timing":"after","actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"echo built"}}],"written":{"name":"build","trigger":"build:requested","actions":[{"type":"command","command":"echo built"}]},"file":".hookline/hooks.yaml","index":0,"layout":{"form":"item","indent":2}},"version":1,"lastExecutedAt":"2027-01-01T07:13:47.733Z"}');

INSERT INTO hookline.messages VALUES
	('01a2d018-e605-7466-829f-ed94daa3bf77', 26, 'control', 'control', NULL, NULL, '{"messageId":"01a2d018-e605-7466-829f-ed94daa3bf77","target":"control","content":"A task is blocked","metadata":{},"from":"tell-control","postedAt":"2027-01-01T07:13:42.415Z","position":26}'),
	('01a2d018-f935-7455-9270-54f778ec5fe5', 62, 'control', 'control', NULL, NULL, '{"messageId":"01a2d018-f935-7455-9270-54f778ec5fe5","target":"control","content":"Workflow WF-1 waits for a person in stage sign. It needs approval. Approve with \"hookline workflow approve WF-1\"","metadata":{"eventId":"01a2d018-f929-74d9-8a6c-e049ce5763a3","eventType":"workflow:approval-requested","subject":"WF-1"},"from":"hookline","postedAt":"2027-01-01T07:13:47.349Z","position":62}');

INSERT INTO hookline.migrations VALUES
	(1, 1000000000001, 'Events1000000000001'),
	(2, 1000000000002, 'ExecutionTimes1000000000002'),
	(3, 1000000000003, 'Sessions1000000000003'),
	(4, 1000000000004, 'Questions1000000000004'),
	(5, 1000000000005, 'Retention1000000000005');

INSERT INTO hookline.pruned_hooks VALUES
	('44575cf5-b285-42d7-9644-bf54a517dcef', 2, 'build', 2, '2027-01-01 07:13:37.31+00');

INSERT INTO hookline.pruned_ids VALUES
	('01a2d018-cff9-74e6-b6d1-efde43a369cd', 7, '2027-01-01 07:13:36.756+00', 'build:requested', NULL),
	('01a2d018-d1e9-740c-9ae6-d54508612ac4', 11, '2027-01-01 07:13:37.257+00', 'build:requested', NULL);

INSERT INTO hookline.pruned_statistics VALUES
	(8, 1798787616779, 132, 1, '44575cf5-b285-42d7-9644-bf54a517dcef', 'succeeded'),
	(12, 1798787617270, 40, 1, '44575cf5-b285-42d7-9644-bf54a517dcef', 'succeeded');

INSERT INTO hookline.sessions VALUES
	('01a2d018-e8b1-745e-b24f-6e53822b5c9c', 32, 'coder', 'completed', 34, 46, '{"session":{"sessionId":"01a2d018-e8b1-745e-b24f-6e53822b5c9c","role":"coder","taskId":"greet","status":"completed","context":{},"createdAt":"2027-01-01T07:13:43.100Z","runner":"script","startedAt":"2027-01-01T07:13:43.124Z","output":{"stdout":"written\nTask greet is in-review.","stderr":"","exitCode":0,"worktree":"/tmp/ada/shop/.hookline/worktrees/task/greet","branch":"hookline/task/greet"},"completedAt":"2027-01-01T07:13:44.978Z"},"cancelling":false,"isCall":false,"hold":{"action":0,"attempt":1,"worker":"agent-spawner@vm:8428","nonce":"95b56288-e095-4950-bc11-78f236057bb4","state":"settled"},"run":{"startedAt":"2027-01-01T07:13:43.124Z","movedTaskAt":"2027-01-01T07:13:44.768Z"},"notes":{"history":["A run on script ended. Its output ended with: written\nTask greet is in-review."],"reason":"The last run ended. Its changes are still there. Go on from where it stopped."}}', false);

INSERT INTO hookline.settings VALUES
	('token-key', 'c5cc5574-48b6-43a1-80a0-c2ddb5ccf2a39f660c0f-9fb3-42e1-b663-81c7e3c29bb2'),
	('api-url', 'http://127.0.0.1:17533'),
	('pruned-events', '8');

INSERT INTO hookline.sightings VALUES
	('choices', 'file-watch', '{"globs":[],"honoursIgnores":true,"ignoresCase":false}'),
	('choices', 'spec-watch', '{"globs":["specs/*/spec.md","specs/*/plan.md","specs/*/design.md","specs/*/research.md","specs/*/tasks.md","specs/*/implementation.md","specs/*/data-model.md","specs/*/analysis.md","specs/*/checklists/*.md"],"honoursIgnores":false,"ignoresCase":true}');

INSERT INTO hookline.tasks VALUES
	('login/001-form', 17, 'login', 'cancelled', '{"id":"001-form","chainId":"login","title":"Form","body":"","metadata":{},"status":"cancelled","reason":"Not needed","priority":0,"rejections":0,"createdAt":"2027-01-01T07:13:40.482Z","updatedAt":"2027-01-01T07:13:41.612Z"}'),
	('login/002-session', 18, 'login', 'blocked', '{"id":"002-session","chainId":"login","title":"Session","body":"","metadata":{},"status":"blocked","reason":"Needs a key","priority":0,"rejections":0,"createdAt":"2027-01-01T07:13:40.873Z","updatedAt":"2027-01-01T07:13:42.336Z"}'),
	('greet', 28, NULL, 'done', '{"id":"greet","title":"Greet","body":"","metadata":{},"status":"done","priority":0,"rejections":0,"createdAt":"2027-01-01T07:13:42.706Z","updatedAt":"2027-01-01T07:13:46.588Z","commitHash":"a517b20188c751b1221832460e7a4097be155ff8","approvedCommit":"4e61bea9851f26e25c3fec00580cfcdc902f095f"}');

INSERT INTO hookline.workflows VALUES
	('WF-1', 59, 'active', '{"id":"WF-1","definition":{"name":"release","stages":[{"name":"sign","gate":{"type":"human_approval","options":[],"agentTriggered":false},"hooks":{}}],"variables":[],"needs":[],"file":".hookline/workflows/release.yaml"},"variables":{},"status":"active","createdAt":"2027-01-01T07:13:47.302Z","updatedAt":"2027-01-01T07:13:47.302Z","stageIndex":0,"visits":[{"enteredAt":"2027-01-01T07:13:47.302Z","told":[],"isAsked":true}],"chains":[],"requests":0,"left":[],"version":3}');

SELECT pg_catalog.setval('hookline.migrations_id_seq', 5, true);

ALTER TABLE ONLY hookline.migrations
    ADD CONSTRAINT "PK_8c82d7f526340ab734260ea46be" PRIMARY KEY (id);

ALTER TABLE ONLY hookline.chains
    ADD CONSTRAINT chains_pkey PRIMARY KEY (key);

ALTER TABLE ONLY hookline.consumers
    ADD CONSTRAINT consumers_pkey PRIMARY KEY (name);

ALTER TABLE ONLY hookline.events
    ADD CONSTRAINT events_id_key UNIQUE (id);

ALTER TABLE ONLY hookline.events
    ADD CONSTRAINT events_pkey PRIMARY KEY ("position");

ALTER TABLE ONLY hookline.executions
    ADD CONSTRAINT executions_pkey PRIMARY KEY (key);

ALTER TABLE ONLY hookline.hooks
    ADD CONSTRAINT hooks_pkey PRIMARY KEY (key);

ALTER TABLE ONLY hookline.listeners
    ADD CONSTRAINT listeners_pkey PRIMARY KEY (name);

ALTER TABLE ONLY hookline.messages
    ADD CONSTRAINT messages_pkey PRIMARY KEY (key);

ALTER TABLE ONLY hookline.open_streams
    ADD CONSTRAINT open_streams_pkey PRIMARY KEY (stream);

ALTER TABLE ONLY hookline.pruned_hooks
    ADD CONSTRAINT pruned_hooks_pkey PRIMARY KEY (id);

ALTER TABLE ONLY hookline.pruned_ids
    ADD CONSTRAINT pruned_ids_pkey PRIMARY KEY (id);

ALTER TABLE ONLY hookline.pruned_statistics
    ADD CONSTRAINT pruned_statistics_pkey PRIMARY KEY (id);

ALTER TABLE ONLY hookline.redeliveries
    ADD CONSTRAINT redeliveries_pkey PRIMARY KEY (listener, "position");

ALTER TABLE ONLY hookline.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (key);

ALTER TABLE ONLY hookline.settings
    ADD CONSTRAINT settings_pkey PRIMARY KEY (name);

ALTER TABLE ONLY hookline.sightings
    ADD CONSTRAINT sightings_pkey PRIMARY KEY (watch, path);

ALTER TABLE ONLY hookline.tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (key);

ALTER TABLE ONLY hookline.workflows
    ADD CONSTRAINT workflows_pkey PRIMARY KEY (key);

CREATE INDEX chains_position_idx ON hookline.chains USING btree ("position");

CREATE INDEX chains_status_position_idx ON hookline.chains USING btree (status, "position");

CREATE INDEX chains_workflow_id_position_idx ON hookline.chains USING btree (workflow_id, "position");

CREATE INDEX events_correlation ON hookline.events USING btree (correlation_id, "position");

CREATE INDEX events_session_subject ON hookline.events USING btree (subject) WHERE ((type = 'session:created'::text) AND (stream IS NOT NULL));

CREATE UNIQUE INDEX events_stream ON hookline.events USING btree (stream, version) WHERE (stream IS NOT NULL);

CREATE INDEX events_task_id ON hookline.events USING btree (split_part(subject, '/'::text, '-1'::integer)) WHERE ((type = 'task:created'::text) AND (stream IS NOT NULL));

CREATE INDEX events_type ON hookline.events USING btree (type, "position");

CREATE INDEX executions_event_id_position_idx ON hookline.executions USING btree (event_id, "position");

CREATE INDEX executions_hook_id_position_idx ON hookline.executions USING btree (hook_id, "position");

CREATE INDEX executions_position_idx ON hookline.executions USING btree ("position");

CREATE INDEX executions_status_position_idx ON hookline.executions USING btree (status, "position");

CREATE INDEX executions_subject_position_idx ON hookline.executions USING btree (subject, "position");

CREATE INDEX executions_triggered_at_hook_id_status_duration_idx ON hookline.executions USING btree (triggered_at) INCLUDE (hook_id, status, duration);

CREATE INDEX hooks_name_position_idx ON hookline.hooks USING btree (name, "position");

CREATE INDEX hooks_position_idx ON hookline.hooks USING btree ("position");

CREATE INDEX messages_position_idx ON hookline.messages USING btree ("position");

CREATE INDEX messages_role_read_by_position_idx ON hookline.messages USING btree (role, read_by, "position");

CREATE INDEX messages_target_position_idx ON hookline.messages USING btree (target, "position");

CREATE INDEX pruned_ids_root_idx ON hookline.pruned_ids USING btree (root) WHERE (root IS NOT NULL);

CREATE INDEX pruned_statistics_triggered_at_idx ON hookline.pruned_statistics USING btree (triggered_at);

CREATE INDEX sessions_position_idx ON hookline.sessions USING btree ("position");

CREATE INDEX sessions_position_idx1 ON hookline.sessions USING btree ("position") WHERE is_asking;

CREATE INDEX sessions_role_position_idx ON hookline.sessions USING btree (role, "position");

CREATE INDEX sessions_status_position_idx ON hookline.sessions USING btree (status, "position");

CREATE INDEX tasks_chain_id_position_idx ON hookline.tasks USING btree (chain_id, "position");

CREATE INDEX tasks_position_idx ON hookline.tasks USING btree ("position");

CREATE INDEX tasks_status_position_idx ON hookline.tasks USING btree (status, "position");

CREATE INDEX workflows_position_idx ON hookline.workflows USING btree ("position");

CREATE INDEX workflows_status_position_idx ON hookline.workflows USING btree (status, "position");

ALTER TABLE ONLY hookline.redeliveries
    ADD CONSTRAINT redeliveries_listener_fkey FOREIGN KEY (listener) REFERENCES hookline.listeners(name) ON DELETE CASCADE;

