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
    state text NOT NULL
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
    state text NOT NULL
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
	('login', 10, 'blocked', NULL, '{"id":"login","title":"Login","dependsOn":[],"metadata":{},"status":"blocked","createdAt":"2026-12-30T04:50:26.457Z"}');

INSERT INTO hookline.consumers VALUES
	('rebuilder', 'c7998226-a35f-4e63-ae26-5bec604cdadc', 1, '-infinity', 0),
	('projector', '1fe7ea49-f009-4668-ab88-78bf850c13f6', 1, '-infinity', 57),
	('relay', '0b8faff0-d61c-4b18-a471-0016f97bfffd', 1, '-infinity', 57),
	('worktree-sweeper', 'e6037daa-08b4-457b-9439-06822fdad949', 1, '-infinity', 0),
	('git-watch', 'd7a2960e-4319-4b4f-be41-af16c5e534e6', 1, '-infinity', 0),
	('file-watch', 'f666997d-f61b-42fe-8564-b70bd566818f', 1, '-infinity', 0),
	('watcher', 'd7615501-c23c-4a86-9e32-ebf5304b8035', 1, '-infinity', 0),
	('spec-watch', '7fcc71d9-740d-4539-93d0-965355590549', 1, '-infinity', 0),
	('process-manager', '47fee451-3b39-4021-ac14-4cd0c1f7ad57', 1, '-infinity', 57),
	('dispatcher', '16e4431e-5438-42d9-859f-357e3a25b2f0', 1, '-infinity', 57);

INSERT INTO hookline.events VALUES
	(1, '01a2c549-0161-74e9-b2b0-d331350a37b8', 'hook:configured', NULL, '2026-12-30 04:50:25.761+00', '01a2c549-0161-74e9-b2b0-d331350a37b8', 'definitions', 1, true, 989, '{"specversion":"1.0","source":"hookline/watcher","chaindepth":0}', '{"config":{"defaultRunner":"echo","roles":{"helper":{"runner":"echo","permissions":"read","allowTools":[],"args":[],"worktree":false,"timeout":3600000},"asker":{"runner":"asker","permissions":"read","allowTools":[],"args":[],"worktree":false,"timeout":3600000},"coder":{"runner":"coder","permissions":"read","allowTools":[],"args":[],"worktree":true,"timeout":3600000}},"runners":{"claude":{"type":"claude","command":["claude"],"env":{}},"copilot":{"type":"copilot","command":["copilot"],"env":{}},"codex":{"type":"codex","command":["codex"],"env":{}},"echo":{"type":"command","command":["sh","-c","echo hello"],"env":{}},"asker":{"type":"command","command":["sh","ask.sh"],"env":{}},"coder":{"type":"command","command":["sh","code.sh"],"env":{}}},"worktree":{"copy":[]},"mcpServers":{},"models":{},"watch":{"paths":[],"specs":"specs","settle":200},"github":{},"secrets":[],"limits":{"repeats":10,"executions":1000,"rejections":3,"agentStarts":100,"mcpCalls":5}},"handlers":[],"agents":[]}'),
	(2, '01a2c549-0161-7431-b29b-3300d160627f', 'hook:defined', '44575cf5-b285-42d7-9644-bf54a517dcef', '2026-12-30 04:50:25.761+00', '01a2c549-0161-74e9-b2b0-d331350a37b8', 'definitions', 2, true, 688, '{"specversion":"1.0","source":"hookline/watcher","causationid":"01a2c549-0161-74e9-b2b0-d331350a37b8","chaindepth":0}', '{"hook":{"id":"44575cf5-b285-42d7-9644-bf54a517dcef","name":"build","enabled":true,"triggers":["build:requested"],"when":{},"timing":"after","actions":[{"type":"command","id":"make","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"echo {{target}}"}},{"type":"emit_event","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"eventType":"build:ended"}}],"written":{"name":"build","trigger":"build:requested","actions":[{"type":"command","id":"make","command":"echo {{target}}"},{"type":"emit_event","eventType":"build:ended"}]},"file":".hookline/hooks.yaml","index":0},"version":1}'),
	(3, '01a2c549-0161-7480-be6f-2c9ad9316e37', 'hook:defined', 'c1481e2e-b555-4a92-8a5a-8c8683c0b974', '2026-12-30 04:50:25.761+00', '01a2c549-0161-74e9-b2b0-d331350a37b8', 'definitions', 3, true, 444, '{"specversion":"1.0","source":"hookline/watcher","causationid":"01a2c549-0161-74e9-b2b0-d331350a37b8","chaindepth":0}', '{"hook":{"id":"c1481e2e-b555-4a92-8a5a-8c8683c0b974","name":"fails","enabled":true,"triggers":["deps:changed"],"when":{},"timing":"after","actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"exit 3"}}],"written":{"name":"fails","trigger":"deps:changed","actions":[{"type":"command","command":"exit 3"}]},"file":".hookline/hooks.yaml","index":1},"version":1}'),
	(4, '01a2c549-0161-74ff-9a30-8e3584fb56ca', 'hook:defined', 'd36be649-4248-4e06-ac18-f38ea1119dfe', '2026-12-30 04:50:25.761+00', '01a2c549-0161-74e9-b2b0-d331350a37b8', 'definitions', 4, true, 452, '{"specversion":"1.0","source":"hookline/watcher","causationid":"01a2c549-0161-74e9-b2b0-d331350a37b8","chaindepth":0}', '{"hook":{"id":"d36be649-4248-4e06-ac18-f38ea1119dfe","name":"queued","enabled":true,"triggers":["deploy:requested"],"when":{},"timing":"after","actions":[{"type":"custom","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"handler":"deploy"}}],"written":{"name":"queued","trigger":"deploy:requested","actions":[{"type":"custom","handler":"deploy"}]},"file":".hookline/hooks.yaml","index":2},"version":1}'),
	(5, '01a2c549-0161-74bc-96d1-c3664aaf15ad', 'hook:defined', '20f65c28-671b-4093-bc5b-f23acc7c6f37', '2026-12-30 04:50:25.761+00', '01a2c549-0161-74e9-b2b0-d331350a37b8', 'definitions', 5, true, 460, '{"specversion":"1.0","source":"hookline/watcher","causationid":"01a2c549-0161-74e9-b2b0-d331350a37b8","chaindepth":0}', '{"hook":{"id":"20f65c28-671b-4093-bc5b-f23acc7c6f37","name":"check","enabled":true,"triggers":["task:submitted"],"when":{},"timing":"before","actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"true"}}],"written":{"name":"check","trigger":"task:submit","timing":"before","actions":[{"type":"command","command":"true"}]},"file":".hookline/hooks.yaml","index":3},"version":1}'),
	(6, '01a2c549-0161-7496-b679-360e3063f92a', 'hook:defined', '106a5842-fc5f-4e6f-a631-76285ed1516d', '2026-12-30 04:50:25.761+00', '01a2c549-0161-74e9-b2b0-d331350a37b8', 'definitions', 6, true, 475, '{"specversion":"1.0","source":"hookline/watcher","causationid":"01a2c549-0161-74e9-b2b0-d331350a37b8","chaindepth":0}', '{"hook":{"id":"106a5842-fc5f-4e6f-a631-76285ed1516d","name":"help","enabled":true,"triggers":["help:wanted"],"when":{},"timing":"after","actions":[{"type":"spawn_agent","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"role":"helper","prompt":"Help."}}],"written":{"name":"help","trigger":"help:wanted","actions":[{"type":"spawn_agent","role":"helper","prompt":"Help."}]},"file":".hookline/hooks.yaml","index":4},"version":1}'),
	(7, '01a2c549-0161-74a5-929c-a1f147d85b3a', 'hook:template-defined', NULL, '2026-12-30 04:50:25.761+00', '01a2c549-0161-74e9-b2b0-d331350a37b8', 'definitions', 7, true, 801, '{"specversion":"1.0","source":"hookline/watcher","causationid":"01a2c549-0161-74e9-b2b0-d331350a37b8","chaindepth":0}', '{"template":{"name":"feature","stages":[{"name":"plan","gate":{"type":"human_approval","prompt":"Build it?","options":[],"agentTriggered":false},"hooks":{"onEnter":{"id":"5a096218-a4a6-4d8c-8651-975b45ae3347","name":"feature/plan.onEnter","actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"echo planning"}}]}}},{"name":"verify","gate":{"type":"verification_pass","commands":["true"]},"hooks":{"verification":{"id":"f960b90e-984e-467d-8050-9868fcaaacf9","name":"feature/verify.verification","actions":[{"type":"command","timeout":600000,"retry":{"attempts":1,"backoff":1000},"blocking":true,"repeatable":false,"fields":{"command":"true"}}]}}}],"variables":[],"needs":[],"file":".hookline/workflows/feature.yaml"}}'),
	(8, '01a2c549-0161-7466-9a2f-5258b5aa7999', 'hook:checked', NULL, '2026-12-30 04:50:25.761+00', '01a2c549-0161-74e9-b2b0-d331350a37b8', 'definitions', 8, true, 218, '{"specversion":"1.0","source":"hookline/watcher","causationid":"01a2c549-0161-74e9-b2b0-d331350a37b8","chaindepth":0}', '{"diagnostics":[{"severity":"warning","file":".hookline/hooks.yaml","line":3,"column":81,"message":"this action will wait: there is no handler \"deploy\"; add .hookline/handlers/deploy.mjs, or serve it with the SDK"}]}'),
	(9, '01a2c549-03cb-74a3-8a0a-9b9aaf36c344', 'hook:defined', '8ceb06f3-247b-402e-84d5-01259c73de2a', '2026-12-30 04:50:26.359+00', '01a2c549-03cb-74a3-8a0a-9b9aaf36c344', 'definitions', 9, true, 564, '{"specversion":"1.0","source":"hookline/orchestrator","chaindepth":0}', '{"hook":{"id":"8ceb06f3-247b-402e-84d5-01259c73de2a","name":"tell-control","enabled":true,"triggers":["task:blocked"],"when":{},"timing":"after","actions":[{"type":"post_message","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"target":"control","content":"{{taskId}} is blocked"}}],"written":{"id":"8ceb06f3-247b-402e-84d5-01259c73de2a","name":"tell-control","enabled":true,"trigger":"task:blocked","actions":[{"type":"post_message","target":"control","content":"{{taskId}} is blocked"}]},"index":0},"version":1}'),
	(10, '01a2c549-0419-744c-be69-1b00667e1186', 'chain:created', 'login', '2026-12-30 04:50:26.457+00', '01a2c549-0419-744c-be69-1b00667e1186', 'chain/login', 1, true, 145, '{"specversion":"1.0","source":"hookline/orchestrator","chaindepth":0}', '{"chainId":"login","chain":{"id":"login","title":"Login","dependsOn":[],"metadata":{},"status":"backlog","createdAt":"2026-12-30T04:50:26.457Z"}}'),
	(11, '01a2c549-042e-74ef-b651-492ef953e5bc', 'task:created', 'login/001-form', '2026-12-30 04:50:26.477+00', '01a2c549-042e-74ef-b651-492ef953e5bc', 'chain/login', 2, true, 366, '{"specversion":"1.0","source":"hookline/orchestrator","chaindepth":0}', '{"taskId":"001-form","task":{"id":"001-form","chainId":"login","title":"Zoë’s 001-form","body":"","metadata":{},"status":"todo","rejections":0,"createdAt":"2026-12-30T04:50:26.477Z","updatedAt":"2026-12-30T04:50:26.477Z"},"chainId":"login","chain":{"id":"login","title":"Login","dependsOn":[],"metadata":{},"status":"todo","createdAt":"2026-12-30T04:50:26.457Z"}}'),
	(12, '01a2c549-043b-74b0-9ef6-68dee59a7999', 'task:created', 'login/002-session', '2026-12-30 04:50:26.49+00', '01a2c549-043b-74b0-9ef6-68dee59a7999', 'chain/login', 3, true, 375, '{"specversion":"1.0","source":"hookline/orchestrator","chaindepth":0}', '{"taskId":"002-session","task":{"id":"002-session","chainId":"login","title":"Zoë’s 002-session","body":"","metadata":{},"status":"todo","rejections":0,"createdAt":"2026-12-30T04:50:26.490Z","updatedAt":"2026-12-30T04:50:26.490Z"},"chainId":"login","chain":{"id":"login","title":"Login","dependsOn":[],"metadata":{},"status":"todo","createdAt":"2026-12-30T04:50:26.457Z"}}'),
	(13, '01a2c549-044e-74dd-9a33-4b50609c4db2', 'task:started', 'login/001-form', '2026-12-30 04:50:26.507+00', '01a2c549-044e-74dd-9a33-4b50609c4db2', 'chain/login', 4, true, 404, '{"specversion":"1.0","source":"hookline/orchestrator","chaindepth":0}', '{"taskId":"001-form","task":{"id":"001-form","chainId":"login","title":"Zoë’s 001-form","body":"","metadata":{},"status":"in-progress","rejections":0,"createdAt":"2026-12-30T04:50:26.477Z","updatedAt":"2026-12-30T04:50:26.507Z"},"chainId":"login","chain":{"id":"login","title":"Login","dependsOn":[],"metadata":{},"status":"in-progress","createdAt":"2026-12-30T04:50:26.457Z"},"previousStatus":"todo"}'),
	(14, '01a2c549-044f-74a8-9e2d-e29387fb4240', 'chain:started', 'login', '2026-12-30 04:50:26.507+00', '01a2c549-044e-74dd-9a33-4b50609c4db2', 'chain/login', 5, true, 149, '{"specversion":"1.0","source":"hookline/orchestrator","causationid":"01a2c549-044e-74dd-9a33-4b50609c4db2","chaindepth":0}', '{"chainId":"login","chain":{"id":"login","title":"Login","dependsOn":[],"metadata":{},"status":"in-progress","createdAt":"2026-12-30T04:50:26.457Z"}}'),
	(15, '01a2c549-0460-74b5-a64e-1029a6b9c91a', 'hook:requested', 'login/001-form', '2026-12-30 04:50:26.524+00', '01a2c549-0460-74b5-a64e-1029a6b9c91a', 'chain/login', 6, true, 810, '{"specversion":"1.0","source":"hookline/orchestrator","chaindepth":0}', '{"number":1,"hooks":[{"id":"20f65c28-671b-4093-bc5b-f23acc7c6f37","name":"check","actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"true"}}]}],"trigger":{"type":"task:submitted","subject":"login/001-form","data":{"taskId":"001-form","task":{"id":"001-form","chainId":"login","title":"Zoë’s 001-form","body":"","metadata":{},"status":"in-review","rejections":0,"createdAt":"2026-12-30T04:50:26.477Z","updatedAt":"2026-12-30T04:50:26.524Z"},"chainId":"login","chain":{"id":"login","title":"Login","dependsOn":[],"metadata":{},"status":"in-review","createdAt":"2026-12-30T04:50:26.457Z"},"previousStatus":"in-progress"}},"guarding":{"move":{"of":"task","subject":"login/001-form","verb":"submit"},"ticket":1,"passed":[]}}'),
	(16, '01a2c549-046b-7480-b2c9-d03e8636755b', 'execution:triggered', 'login/001-form', '2026-12-30 04:50:26.538+00', '01a2c549-0460-74b5-a64e-1029a6b9c91a', 'execution/4aa8be4c-426b-5f60-bbcc-4d9abcf2093f', 1, false, 389, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-0460-74b5-a64e-1029a6b9c91a","executionid":"4aa8be4c-426b-5f60-bbcc-4d9abcf2093f","chaindepth":1}', '{"executionId":"4aa8be4c-426b-5f60-bbcc-4d9abcf2093f","hookId":"20f65c28-671b-4093-bc5b-f23acc7c6f37","hookName":"check","eventId":"01a2c549-0460-74b5-a64e-1029a6b9c91a","eventType":"task:submitted","awaitedBy":"chain/login","carried":true,"actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"true"}}]}'),
	(17, '01a2c549-0479-74ec-8ece-4e108d5c8518', 'action:claimed', 'login/001-form', '2026-12-30 04:50:26.553+00', '01a2c549-0460-74b5-a64e-1029a6b9c91a', 'execution/4aa8be4c-426b-5f60-bbcc-4d9abcf2093f', 2, false, 106, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-0460-74b5-a64e-1029a6b9c91a","executionid":"4aa8be4c-426b-5f60-bbcc-4d9abcf2093f","chaindepth":1}', '{"action":0,"attempt":1,"worker":"command-worker@vm:28913","nonce":"72902f95-f5dc-4ed0-8f2c-f350b4e96f9c"}'),
	(18, '01a2c549-04a6-7405-a29b-0d2f066ace56', 'execution:succeeded', 'login/001-form', '2026-12-30 04:50:26.598+00', '01a2c549-0460-74b5-a64e-1029a6b9c91a', 'execution/4aa8be4c-426b-5f60-bbcc-4d9abcf2093f', 3, true, 328, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-0460-74b5-a64e-1029a6b9c91a","executionid":"4aa8be4c-426b-5f60-bbcc-4d9abcf2093f","chaindepth":1}', '{"executionId":"4aa8be4c-426b-5f60-bbcc-4d9abcf2093f","hookId":"20f65c28-671b-4093-bc5b-f23acc7c6f37","hookName":"check","eventId":"01a2c549-0460-74b5-a64e-1029a6b9c91a","eventType":"task:submitted","awaitedBy":"chain/login","result":{"action":0,"attempt":1,"status":"succeeded","output":{"stdout":"","stderr":"","exitCode":0}}}'),
	(19, '01a2c549-04b9-746b-a247-238100de84fb', 'hook:passed', 'login/001-form', '2026-12-30 04:50:26.611+00', '01a2c549-0460-74b5-a64e-1029a6b9c91a', 'chain/login', 7, true, 126, '{"specversion":"1.0","source":"hookline/orchestrator","causationid":"01a2c549-0460-74b5-a64e-1029a6b9c91a","chaindepth":0}', '{"move":{"of":"task","subject":"login/001-form","verb":"submit"},"ticket":1,"passed":["20f65c28-671b-4093-bc5b-f23acc7c6f37"]}'),
	(20, '01a2c549-04b9-74ec-a63b-fff2bedb60fc', 'task:submitted', 'login/001-form', '2026-12-30 04:50:26.611+00', '01a2c549-0460-74b5-a64e-1029a6b9c91a', 'chain/login', 8, true, 407, '{"specversion":"1.0","source":"hookline/orchestrator","causationid":"01a2c549-04b9-746b-a247-238100de84fb","chaindepth":0}', '{"taskId":"001-form","task":{"id":"001-form","chainId":"login","title":"Zoë’s 001-form","body":"","metadata":{},"status":"in-review","rejections":0,"createdAt":"2026-12-30T04:50:26.477Z","updatedAt":"2026-12-30T04:50:26.611Z"},"chainId":"login","chain":{"id":"login","title":"Login","dependsOn":[],"metadata":{},"status":"in-review","createdAt":"2026-12-30T04:50:26.457Z"},"previousStatus":"in-progress"}'),
	(21, '01a2c549-04d0-74e7-9692-4b708621cb8c', 'task:approved', 'login/001-form', '2026-12-30 04:50:26.637+00', '01a2c549-04d0-74e7-9692-4b708621cb8c', 'chain/login', 9, true, 418, '{"specversion":"1.0","source":"hookline/orchestrator","chaindepth":0}', '{"taskId":"001-form","task":{"id":"001-form","chainId":"login","title":"Zoë’s 001-form","body":"","metadata":{},"status":"done","rejections":0,"createdAt":"2026-12-30T04:50:26.477Z","updatedAt":"2026-12-30T04:50:26.637Z"},"chainId":"login","chain":{"id":"login","title":"Login","dependsOn":[],"metadata":{},"status":"todo","createdAt":"2026-12-30T04:50:26.457Z"},"previousStatus":"in-review","firstCompletion":true}'),
	(22, '01a2c549-04d0-7473-9e13-71a0f60be83e', 'task:completed', 'login/001-form', '2026-12-30 04:50:26.637+00', '01a2c549-04d0-74e7-9692-4b708621cb8c', 'chain/login', 10, true, 418, '{"specversion":"1.0","source":"hookline/orchestrator","causationid":"01a2c549-04d0-74e7-9692-4b708621cb8c","chaindepth":0}', '{"taskId":"001-form","task":{"id":"001-form","chainId":"login","title":"Zoë’s 001-form","body":"","metadata":{},"status":"done","rejections":0,"createdAt":"2026-12-30T04:50:26.477Z","updatedAt":"2026-12-30T04:50:26.637Z"},"chainId":"login","chain":{"id":"login","title":"Login","dependsOn":[],"metadata":{},"status":"todo","createdAt":"2026-12-30T04:50:26.457Z"},"previousStatus":"in-review","firstCompletion":true}'),
	(23, '01a2c549-052b-7483-8e74-34a33e375509', 'task:started', 'login/002-session', '2026-12-30 04:50:26.729+00', '01a2c549-052b-7483-8e74-34a33e375509', 'chain/login', 11, true, 413, '{"specversion":"1.0","source":"hookline/orchestrator","chaindepth":0}', '{"taskId":"002-session","task":{"id":"002-session","chainId":"login","title":"Zoë’s 002-session","body":"","metadata":{},"status":"in-progress","rejections":0,"createdAt":"2026-12-30T04:50:26.490Z","updatedAt":"2026-12-30T04:50:26.729Z"},"chainId":"login","chain":{"id":"login","title":"Login","dependsOn":[],"metadata":{},"status":"in-progress","createdAt":"2026-12-30T04:50:26.457Z"},"previousStatus":"todo"}'),
	(24, '01a2c549-053d-7415-a601-b3d751ec352b', 'task:blocked', 'login/002-session', '2026-12-30 04:50:26.747+00', '01a2c549-053d-7415-a601-b3d751ec352b', 'chain/login', 12, true, 450, '{"specversion":"1.0","source":"hookline/orchestrator","chaindepth":0}', '{"taskId":"002-session","task":{"id":"002-session","chainId":"login","title":"Zoë’s 002-session","body":"","metadata":{},"status":"blocked","rejections":0,"createdAt":"2026-12-30T04:50:26.490Z","updatedAt":"2026-12-30T04:50:26.747Z","reason":"No keys"},"chainId":"login","chain":{"id":"login","title":"Login","dependsOn":[],"metadata":{},"status":"blocked","createdAt":"2026-12-30T04:50:26.457Z"},"previousStatus":"in-progress","reason":"No keys"}'),
	(27, 'e43d3485-8d3b-5b89-a111-0481a5ee25db', 'message:posted', 'inbox:control', '2026-12-30 04:50:26.8+00', '01a2c549-053d-7415-a601-b3d751ec352b', 'message/01a2c549-056e-7465-badd-eb43df3522b5', 1, true, 159, '{"specversion":"1.0","source":"hookline/orchestrator","causationid":"01a2c549-053d-7415-a601-b3d751ec352b","executionid":"01a2c549-0544-7472-8a6e-53f526c53080","chaindepth":1}', '{"messageId":"01a2c549-056e-7465-badd-eb43df3522b5","target":"control","role":"control","content":"002-session is blocked","metadata":{},"from":"tell-control"}'),
	(29, '01a2c549-0610-7417-b295-98bbb44e2325', 'workflow:started', 'WF-1', '2026-12-30 04:50:26.957+00', '01a2c549-0610-7417-b295-98bbb44e2325', 'workflow/WF-1', 1, true, 926, '{"specversion":"1.0","source":"hookline/orchestrator","user":"Ada","chaindepth":0}', '{"workflowId":"WF-1","template":"feature","requestId":"CR-7","stageIndex":0,"stageName":"plan","chainIds":[],"definition":{"name":"feature","stages":[{"name":"plan","gate":{"type":"human_approval","prompt":"Build it?","options":[],"agentTriggered":false},"hooks":{"onEnter":{"id":"5a096218-a4a6-4d8c-8651-975b45ae3347","name":"feature/plan.onEnter","actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"echo planning"}}]}}},{"name":"verify","gate":{"type":"verification_pass","commands":["true"]},"hooks":{"verification":{"id":"f960b90e-984e-467d-8050-9868fcaaacf9","name":"feature/verify.verification","actions":[{"type":"command","timeout":600000,"retry":{"attempts":1,"backoff":1000},"blocking":true,"repeatable":false,"fields":{"command":"true"}}]}}}],"variables":[],"needs":[],"file":".hookline/workflows/feature.yaml"},"variables":{}}'),
	(30, '01a2c549-0610-7417-ba96-318d8bdfdcfb', 'stage:entered', 'WF-1', '2026-12-30 04:50:26.957+00', '01a2c549-0610-7417-b295-98bbb44e2325', 'workflow/WF-1', 2, true, 109, '{"specversion":"1.0","source":"hookline/orchestrator","user":"Ada","causationid":"01a2c549-0610-7417-b295-98bbb44e2325","chaindepth":0}', '{"workflowId":"WF-1","template":"feature","requestId":"CR-7","stageIndex":0,"stageName":"plan","chainIds":[]}'),
	(31, '01a2c549-0610-7433-922b-f120ebce36e8', 'hook:requested', 'WF-1', '2026-12-30 04:50:26.957+00', '01a2c549-0610-7417-b295-98bbb44e2325', 'workflow/WF-1', 3, true, 426, '{"specversion":"1.0","source":"hookline/orchestrator","user":"Ada","causationid":"01a2c549-0610-7417-b295-98bbb44e2325","chaindepth":0}', '{"phase":"onEnter","number":1,"hooks":[{"id":"5a096218-a4a6-4d8c-8651-975b45ae3347","name":"feature/plan.onEnter","actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"echo planning"}}]}],"trigger":{"type":"stage:entered","data":{"workflowId":"WF-1","template":"feature","requestId":"CR-7","stageIndex":0,"stageName":"plan","chainIds":[]}}}'),
	(34, 'build-1', 'build:requested', NULL, '2026-12-30 04:50:26.997+00', 'build-1', NULL, NULL, true, 16, '{"specversion":"1.0","source":"hookline/api","chaindepth":0}', '{"target":"web"}'),
	(36, '01a2c549-0645-74d6-82ab-4e26e77011c0', 'deps:changed', NULL, '2026-12-30 04:50:27.013+00', '01a2c549-0645-74d6-82ab-4e26e77011c0', NULL, NULL, true, 2, '{"specversion":"1.0","source":"hookline/api","chaindepth":0}', '{}'),
	(39, '01a2c549-064d-74aa-ba48-395713972d11', 'deploy:requested', NULL, '2026-12-30 04:50:27.021+00', '01a2c549-064d-74aa-ba48-395713972d11', NULL, NULL, true, 2, '{"specversion":"1.0","source":"hookline/api","chaindepth":0}', '{}'),
	(41, '01a2c549-065b-7467-a615-20dfa54ffec5', 'help:wanted', NULL, '2026-12-30 04:50:27.035+00', '01a2c549-065b-7467-a615-20dfa54ffec5', NULL, NULL, true, 2, '{"specversion":"1.0","source":"hookline/api","chaindepth":0}', '{}'),
	(46, '01a2c549-0689-74f3-9eaf-e66522d5ec93', 'workflow:approval-requested', 'WF-1', '2026-12-30 04:50:27.069+00', '01a2c549-0610-7417-b295-98bbb44e2325', 'workflow/WF-1', 4, true, 178, '{"specversion":"1.0","source":"hookline/orchestrator","causationid":"01a2c549-0647-74bb-a609-23c5e8acb44f","executionid":"0b45ab56-3a8f-5619-8bd8-516a325d76ef","chaindepth":1}', '{"workflowId":"WF-1","template":"feature","requestId":"CR-7","stageIndex":0,"stageName":"plan","chainIds":[],"prompt":"Build it? Approve with \"hookline workflow approve WF-1\""}'),
	(25, '01a2c549-0544-7419-9eb3-13fa2a962bce', 'execution:triggered', 'login/002-session', '2026-12-30 04:50:26.756+00', '01a2c549-053d-7415-a601-b3d751ec352b', 'execution/01a2c549-0544-7472-8a6e-53f526c53080', 1, false, 393, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-053d-7415-a601-b3d751ec352b","executionid":"01a2c549-0544-7472-8a6e-53f526c53080","chaindepth":1}', '{"executionId":"01a2c549-0544-7472-8a6e-53f526c53080","hookId":"8ceb06f3-247b-402e-84d5-01259c73de2a","hookName":"tell-control","eventId":"01a2c549-053d-7415-a601-b3d751ec352b","eventType":"task:blocked","actions":[{"type":"post_message","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"target":"control","content":"{{taskId}} is blocked"}}]}'),
	(26, '01a2c549-054d-7434-9a31-7d83c0d2a82e', 'action:claimed', 'login/002-session', '2026-12-30 04:50:26.765+00', '01a2c549-053d-7415-a601-b3d751ec352b', 'execution/01a2c549-0544-7472-8a6e-53f526c53080', 2, false, 101, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-053d-7415-a601-b3d751ec352b","executionid":"01a2c549-0544-7472-8a6e-53f526c53080","chaindepth":1}', '{"action":0,"attempt":1,"worker":"messenger@vm:28920","nonce":"7e7deafa-37cd-447f-831c-d7da8d50b5b6"}'),
	(28, '01a2c549-05a2-7469-aa9c-50b4b1dcb8fe', 'execution:succeeded', 'login/002-session', '2026-12-30 04:50:26.85+00', '01a2c549-053d-7415-a601-b3d751ec352b', 'execution/01a2c549-0544-7472-8a6e-53f526c53080', 3, true, 321, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-053d-7415-a601-b3d751ec352b","executionid":"01a2c549-0544-7472-8a6e-53f526c53080","chaindepth":1}', '{"executionId":"01a2c549-0544-7472-8a6e-53f526c53080","hookId":"8ceb06f3-247b-402e-84d5-01259c73de2a","hookName":"tell-control","eventId":"01a2c549-053d-7415-a601-b3d751ec352b","eventType":"task:blocked","result":{"action":0,"attempt":1,"status":"succeeded","output":{"messageId":"01a2c549-056e-7465-badd-eb43df3522b5"}}}'),
	(32, '01a2c549-0617-7443-a60f-0783fd75e5c3', 'execution:triggered', 'WF-1', '2026-12-30 04:50:26.967+00', '01a2c549-0610-7417-b295-98bbb44e2325', 'execution/0b45ab56-3a8f-5619-8bd8-516a325d76ef', 1, false, 414, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-0610-7433-922b-f120ebce36e8","executionid":"0b45ab56-3a8f-5619-8bd8-516a325d76ef","chaindepth":1}', '{"executionId":"0b45ab56-3a8f-5619-8bd8-516a325d76ef","hookId":"5a096218-a4a6-4d8c-8651-975b45ae3347","hookName":"feature/plan.onEnter","eventId":"01a2c549-0610-7433-922b-f120ebce36e8","eventType":"stage:entered","awaitedBy":"workflow/WF-1","carried":true,"actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"echo planning"}}]}'),
	(33, '01a2c549-061f-745d-8627-98370ab8e22f', 'action:claimed', 'WF-1', '2026-12-30 04:50:26.975+00', '01a2c549-0610-7417-b295-98bbb44e2325', 'execution/0b45ab56-3a8f-5619-8bd8-516a325d76ef', 2, false, 106, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-0610-7433-922b-f120ebce36e8","executionid":"0b45ab56-3a8f-5619-8bd8-516a325d76ef","chaindepth":1}', '{"action":0,"attempt":1,"worker":"command-worker@vm:28913","nonce":"e139f0bf-f964-4d65-8f20-3b7f5b748bcc"}'),
	(35, '01a2c549-0641-7429-9ee9-4f02c529012b', 'execution:triggered', NULL, '2026-12-30 04:50:27.009+00', 'build-1', 'execution/01a2c549-0641-74ac-9ec0-0e9f875d3e83', 1, false, 491, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"build-1","executionid":"01a2c549-0641-74ac-9ec0-0e9f875d3e83","chaindepth":1}', '{"executionId":"01a2c549-0641-74ac-9ec0-0e9f875d3e83","hookId":"44575cf5-b285-42d7-9644-bf54a517dcef","hookName":"build","eventId":"build-1","eventType":"build:requested","actions":[{"type":"command","id":"make","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"echo {{target}}"}},{"type":"emit_event","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"eventType":"build:ended"}}]}'),
	(37, '01a2c549-0647-74bb-a609-23c5e8acb44f', 'execution:succeeded', 'WF-1', '2026-12-30 04:50:27.015+00', '01a2c549-0610-7417-b295-98bbb44e2325', 'execution/0b45ab56-3a8f-5619-8bd8-516a325d76ef', 3, true, 352, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-0610-7433-922b-f120ebce36e8","executionid":"0b45ab56-3a8f-5619-8bd8-516a325d76ef","chaindepth":1}', '{"executionId":"0b45ab56-3a8f-5619-8bd8-516a325d76ef","hookId":"5a096218-a4a6-4d8c-8651-975b45ae3347","hookName":"feature/plan.onEnter","eventId":"01a2c549-0610-7433-922b-f120ebce36e8","eventType":"stage:entered","awaitedBy":"workflow/WF-1","result":{"action":0,"attempt":1,"status":"succeeded","output":{"stdout":"planning","stderr":"","exitCode":0}}}'),
	(38, '01a2c549-064d-7487-9ab1-23b771d0b069', 'action:claimed', NULL, '2026-12-30 04:50:27.02+00', 'build-1', 'execution/01a2c549-0641-74ac-9ec0-0e9f875d3e83', 2, false, 106, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"build-1","executionid":"01a2c549-0641-74ac-9ec0-0e9f875d3e83","chaindepth":1}', '{"action":0,"attempt":1,"worker":"command-worker@vm:28913","nonce":"cebba11d-1e89-44fa-b94e-20dd94944aaf"}'),
	(40, '01a2c549-0651-74fe-b295-80c006ecfd14', 'execution:triggered', NULL, '2026-12-30 04:50:27.025+00', '01a2c549-0645-74d6-82ab-4e26e77011c0', 'execution/01a2c549-0651-7466-a252-89780271a5fc', 1, false, 348, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-0645-74d6-82ab-4e26e77011c0","executionid":"01a2c549-0651-7466-a252-89780271a5fc","chaindepth":1}', '{"executionId":"01a2c549-0651-7466-a252-89780271a5fc","hookId":"c1481e2e-b555-4a92-8a5a-8c8683c0b974","hookName":"fails","eventId":"01a2c549-0645-74d6-82ab-4e26e77011c0","eventType":"deps:changed","actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"exit 3"}}]}'),
	(42, '01a2c549-065e-746e-9adc-223e60440ca7', 'execution:triggered', NULL, '2026-12-30 04:50:27.038+00', '01a2c549-064d-74aa-ba48-395713972d11', 'execution/01a2c549-065e-746e-8a8e-69921031d588', 1, false, 352, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-064d-74aa-ba48-395713972d11","executionid":"01a2c549-065e-746e-8a8e-69921031d588","chaindepth":1}', '{"executionId":"01a2c549-065e-746e-8a8e-69921031d588","hookId":"d36be649-4248-4e06-ac18-f38ea1119dfe","hookName":"queued","eventId":"01a2c549-064d-74aa-ba48-395713972d11","eventType":"deploy:requested","actions":[{"type":"custom","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"handler":"deploy"}}]}'),
	(43, '01a2c549-0667-7419-9a52-e6a040fb229f', 'action:claimed', NULL, '2026-12-30 04:50:27.047+00', '01a2c549-0645-74d6-82ab-4e26e77011c0', 'execution/01a2c549-0651-7466-a252-89780271a5fc', 2, false, 106, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-0645-74d6-82ab-4e26e77011c0","executionid":"01a2c549-0651-7466-a252-89780271a5fc","chaindepth":1}', '{"action":0,"attempt":1,"worker":"command-worker@vm:28913","nonce":"a9b3532d-30e7-408a-a115-ef75879d79bb"}'),
	(44, '01a2c549-066a-741b-beae-683e4217d24c', 'execution:triggered', NULL, '2026-12-30 04:50:27.05+00', '01a2c549-065b-7467-a615-20dfa54ffec5', 'execution/01a2c549-066a-7497-862c-0f15bc14d839', 1, false, 363, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-065b-7467-a615-20dfa54ffec5","executionid":"01a2c549-066a-7497-862c-0f15bc14d839","chaindepth":1}', '{"executionId":"01a2c549-066a-7497-862c-0f15bc14d839","hookId":"106a5842-fc5f-4e6f-a631-76285ed1516d","hookName":"help","eventId":"01a2c549-065b-7467-a615-20dfa54ffec5","eventType":"help:wanted","actions":[{"type":"spawn_agent","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"role":"helper","prompt":"Help."}}]}'),
	(45, '01a2c549-067a-74a4-a6c7-f7a4c2edba95', 'action:claimed', NULL, '2026-12-30 04:50:27.066+00', '01a2c549-065b-7467-a615-20dfa54ffec5', 'execution/01a2c549-066a-7497-862c-0f15bc14d839', 2, false, 105, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-065b-7467-a615-20dfa54ffec5","executionid":"01a2c549-066a-7497-862c-0f15bc14d839","chaindepth":1}', '{"action":0,"attempt":1,"worker":"agent-spawner@vm:28915","nonce":"f79a9c40-7a67-4e24-9e04-e94564107e06"}'),
	(47, '01a2c549-0690-74c4-8a97-ae62b56a49d0', 'action:finished', NULL, '2026-12-30 04:50:27.088+00', 'build-1', 'execution/01a2c549-0641-74ac-9ec0-0e9f875d3e83', 3, false, 107, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"build-1","executionid":"01a2c549-0641-74ac-9ec0-0e9f875d3e83","chaindepth":1}', '{"result":{"action":0,"attempt":1,"status":"succeeded","output":{"stdout":"web","stderr":"","exitCode":0}}}'),
	(48, '01a2c549-06aa-747f-86c2-c594bc0df626', 'action:claimed', NULL, '2026-12-30 04:50:27.114+00', 'build-1', 'execution/01a2c549-0641-74ac-9ec0-0e9f875d3e83', 4, false, 101, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"build-1","executionid":"01a2c549-0641-74ac-9ec0-0e9f875d3e83","chaindepth":1}', '{"action":1,"attempt":1,"worker":"messenger@vm:28920","nonce":"c3068380-4cbd-48b4-9e37-2b50199a2e80"}'),
	(49, '01a2c549-06b4-7453-8ac7-ff2cc7f856ac', 'execution:failed', NULL, '2026-12-30 04:50:27.124+00', '01a2c549-0645-74d6-82ab-4e26e77011c0', 'execution/01a2c549-0651-7466-a252-89780271a5fc', 3, true, 364, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-0645-74d6-82ab-4e26e77011c0","executionid":"01a2c549-0651-7466-a252-89780271a5fc","chaindepth":1}', '{"executionId":"01a2c549-0651-7466-a252-89780271a5fc","hookId":"c1481e2e-b555-4a92-8a5a-8c8683c0b974","hookName":"fails","eventId":"01a2c549-0645-74d6-82ab-4e26e77011c0","eventType":"deps:changed","error":"command: exited with code 3","result":{"action":0,"attempt":1,"status":"failed","error":"exited with code 3","output":{"stdout":"","stderr":"","exitCode":3}}}'),
	(50, '2e36edca-e8c2-546e-9561-33e57a24f39c', 'message:posted', 'inbox:control', '2026-12-30 04:50:27.138+00', '01a2c549-0610-7417-b295-98bbb44e2325', 'message/01a2c549-06ad-7489-8681-d6c336710832', 1, true, 345, '{"specversion":"1.0","source":"hookline/orchestrator","causationid":"01a2c549-0689-74f3-9eaf-e66522d5ec93","executionid":"0b45ab56-3a8f-5619-8bd8-516a325d76ef","chaindepth":1}', '{"messageId":"01a2c549-06ad-7489-8681-d6c336710832","target":"control","role":"control","content":"Workflow WF-1 waits for a person in stage plan. Build it? Approve with \"hookline workflow approve WF-1\"","metadata":{"eventId":"01a2c549-0689-74f3-9eaf-e66522d5ec93","eventType":"workflow:approval-requested","subject":"WF-1"},"from":"hookline"}'),
	(51, '2afd54dc-7f5c-57e4-9e5a-9c9ba282ce21', 'session:created', 'role:helper', '2026-12-30 04:50:27.144+00', '01a2c549-065b-7467-a615-20dfa54ffec5', 'session/01a2c549-06bb-746f-96a4-b6a9b58becc5', 1, true, 179, '{"specversion":"1.0","source":"hookline/orchestrator","causationid":"01a2c549-065b-7467-a615-20dfa54ffec5","executionid":"01a2c549-066a-7497-862c-0f15bc14d839","chaindepth":1}', '{"sessionId":"01a2c549-06bb-746f-96a4-b6a9b58becc5","role":"helper","context":{},"prompt":"Help.","variables":{"timestamp":"2026-12-30T04:50:27.035Z","triggerType":"help:wanted"}}'),
	(52, '9af95864-1632-5ddf-802f-c774ddbe2d28', 'build:ended', NULL, '2026-12-30 04:50:27.149+00', 'build-1', NULL, NULL, true, 2, '{"specversion":"1.0","source":"hookline/api","causationid":"build-1","executionid":"01a2c549-0641-74ac-9ec0-0e9f875d3e83","chaindepth":1}', '{}'),
	(53, '01a2c549-06ea-74a1-b22c-623fc0c78530', 'execution:succeeded', NULL, '2026-12-30 04:50:27.178+00', 'build-1', 'execution/01a2c549-0641-74ac-9ec0-0e9f875d3e83', 5, true, 286, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"build-1","executionid":"01a2c549-0641-74ac-9ec0-0e9f875d3e83","chaindepth":1}', '{"executionId":"01a2c549-0641-74ac-9ec0-0e9f875d3e83","hookId":"44575cf5-b285-42d7-9644-bf54a517dcef","hookName":"build","eventId":"build-1","eventType":"build:requested","result":{"action":1,"attempt":1,"status":"succeeded","output":{"eventId":"9af95864-1632-5ddf-802f-c774ddbe2d28"}}}'),
	(54, '01a2c549-06ea-74f8-aa10-425412cf514f', 'execution:succeeded', NULL, '2026-12-30 04:50:27.178+00', '01a2c549-065b-7467-a615-20dfa54ffec5', 'execution/01a2c549-066a-7497-862c-0f15bc14d839', 3, true, 312, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-065b-7467-a615-20dfa54ffec5","executionid":"01a2c549-066a-7497-862c-0f15bc14d839","chaindepth":1}', '{"executionId":"01a2c549-066a-7497-862c-0f15bc14d839","hookId":"106a5842-fc5f-4e6f-a631-76285ed1516d","hookName":"help","eventId":"01a2c549-065b-7467-a615-20dfa54ffec5","eventType":"help:wanted","result":{"action":0,"attempt":1,"status":"succeeded","output":{"sessionId":"01a2c549-06bb-746f-96a4-b6a9b58becc5"}}}'),
	(55, '01a2c549-06f9-7402-a2c8-06601b87bc2f', 'session:started', 'role:helper', '2026-12-30 04:50:27.193+00', '01a2c549-065b-7467-a615-20dfa54ffec5', 'session/01a2c549-06bb-746f-96a4-b6a9b58becc5', 2, true, 198, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"2afd54dc-7f5c-57e4-9e5a-9c9ba282ce21","executionid":"01a2c549-066a-7497-862c-0f15bc14d839","chaindepth":1}', '{"sessionId":"01a2c549-06bb-746f-96a4-b6a9b58becc5","role":"helper","runner":"echo","claim":{"action":0,"attempt":1,"worker":"agent-spawner@vm:28915","nonce":"47b813c9-9ffe-428e-885b-b0c20243f32a"}}'),
	(56, '01a2c549-0758-742c-a241-54924cd6b4cf', 'action:transcribed', NULL, '2026-12-30 04:50:27.288+00', '01a2c549-065b-7467-a615-20dfa54ffec5', 'transcript/01a2c549-06bb-746f-96a4-b6a9b58becc5', 1, false, 203, '{"specversion":"1.0","source":"hookline/orchestrator","causationid":"2afd54dc-7f5c-57e4-9e5a-9c9ba282ce21","executionid":"01a2c549-066a-7497-862c-0f15bc14d839","chaindepth":1}', '{"entries":[{"time":"2026-12-30T04:50:27.244Z","kind":"prompt","text":"Help.\n\n## How to finish\n\nPrint your answer, and exit.\n"},{"time":"2026-12-30T04:50:27.269Z","kind":"stdout","text":"hello\n"}]}'),
	(57, '01a2c549-075f-7407-9621-5d8c6e87cda6', 'session:completed', 'role:helper', '2026-12-30 04:50:27.295+00', '01a2c549-065b-7467-a615-20dfa54ffec5', 'session/01a2c549-06bb-746f-96a4-b6a9b58becc5', 3, true, 121, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"2afd54dc-7f5c-57e4-9e5a-9c9ba282ce21","executionid":"01a2c549-066a-7497-862c-0f15bc14d839","chaindepth":1}', '{"sessionId":"01a2c549-06bb-746f-96a4-b6a9b58becc5","role":"helper","output":{"stdout":"hello","stderr":"","exitCode":0}}');

INSERT INTO hookline.executions VALUES
	('4aa8be4c-426b-5f60-bbcc-4d9abcf2093f', 16, '20f65c28-671b-4093-bc5b-f23acc7c6f37', '01a2c549-0460-74b5-a64e-1029a6b9c91a', 'login/001-form', 'succeeded', '{"trigger":{"executionId":"4aa8be4c-426b-5f60-bbcc-4d9abcf2093f","hookId":"20f65c28-671b-4093-bc5b-f23acc7c6f37","hookName":"check","eventId":"01a2c549-0460-74b5-a64e-1029a6b9c91a","eventType":"task:submitted","awaitedBy":"chain/login"},"status":"succeeded","triggeredAt":"2026-12-30T04:50:26.538Z","steps":[{"action":{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"true"}},"status":"succeeded","attempts":1,"earlierAttempts":0,"failures":0,"startedAt":"2026-12-30T04:50:26.553Z","output":{"stdout":"","stderr":"","exitCode":0},"completedAt":"2026-12-30T04:50:26.598Z"}],"current":0,"cancelling":false,"hold":{"action":0,"attempt":1,"worker":"command-worker@vm:28913","nonce":"72902f95-f5dc-4ed0-8f2c-f350b4e96f9c","state":"settled"},"completedAt":"2026-12-30T04:50:26.598Z"}'),
	('01a2c549-0544-7472-8a6e-53f526c53080', 25, '8ceb06f3-247b-402e-84d5-01259c73de2a', '01a2c549-053d-7415-a601-b3d751ec352b', 'login/002-session', 'succeeded', '{"trigger":{"executionId":"01a2c549-0544-7472-8a6e-53f526c53080","hookId":"8ceb06f3-247b-402e-84d5-01259c73de2a","hookName":"tell-control","eventId":"01a2c549-053d-7415-a601-b3d751ec352b","eventType":"task:blocked"},"status":"succeeded","triggeredAt":"2026-12-30T04:50:26.756Z","steps":[{"action":{"type":"post_message","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"target":"control","content":"{{taskId}} is blocked"}},"status":"succeeded","attempts":1,"earlierAttempts":0,"failures":0,"startedAt":"2026-12-30T04:50:26.765Z","output":{"messageId":"01a2c549-056e-7465-badd-eb43df3522b5"},"completedAt":"2026-12-30T04:50:26.850Z"}],"current":0,"cancelling":false,"hold":{"action":0,"attempt":1,"worker":"messenger@vm:28920","nonce":"7e7deafa-37cd-447f-831c-d7da8d50b5b6","state":"settled"},"completedAt":"2026-12-30T04:50:26.850Z"}'),
	('0b45ab56-3a8f-5619-8bd8-516a325d76ef', 32, '5a096218-a4a6-4d8c-8651-975b45ae3347', '01a2c549-0610-7433-922b-f120ebce36e8', 'WF-1', 'succeeded', '{"trigger":{"executionId":"0b45ab56-3a8f-5619-8bd8-516a325d76ef","hookId":"5a096218-a4a6-4d8c-8651-975b45ae3347","hookName":"feature/plan.onEnter","eventId":"01a2c549-0610-7433-922b-f120ebce36e8","eventType":"stage:entered","awaitedBy":"workflow/WF-1"},"status":"succeeded","triggeredAt":"2026-12-30T04:50:26.967Z","steps":[{"action":{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"echo planning"}},"status":"succeeded","attempts":1,"earlierAttempts":0,"failures":0,"startedAt":"2026-12-30T04:50:26.975Z","output":{"stdout":"planning","stderr":"","exitCode":0},"completedAt":"2026-12-30T04:50:27.015Z"}],"current":0,"cancelling":false,"hold":{"action":0,"attempt":1,"worker":"command-worker@vm:28913","nonce":"e139f0bf-f964-4d65-8f20-3b7f5b748bcc","state":"settled"},"completedAt":"2026-12-30T04:50:27.015Z"}'),
	('01a2c549-0641-74ac-9ec0-0e9f875d3e83', 35, '44575cf5-b285-42d7-9644-bf54a517dcef', 'build-1', NULL, 'succeeded', '{"trigger":{"executionId":"01a2c549-0641-74ac-9ec0-0e9f875d3e83","hookId":"44575cf5-b285-42d7-9644-bf54a517dcef","hookName":"build","eventId":"build-1","eventType":"build:requested"},"status":"succeeded","triggeredAt":"2026-12-30T04:50:27.009Z","steps":[{"action":{"type":"command","id":"make","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"echo {{target}}"}},"status":"succeeded","attempts":1,"earlierAttempts":0,"failures":0,"startedAt":"2026-12-30T04:50:27.020Z","output":{"stdout":"web","stderr":"","exitCode":0},"completedAt":"2026-12-30T04:50:27.088Z"},{"action":{"type":"emit_event","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"eventType":"build:ended"}},"status":"succeeded","attempts":1,"earlierAttempts":0,"failures":0,"startedAt":"2026-12-30T04:50:27.114Z","output":{"eventId":"9af95864-1632-5ddf-802f-c774ddbe2d28"},"completedAt":"2026-12-30T04:50:27.178Z"}],"current":1,"cancelling":false,"hold":{"action":1,"attempt":1,"worker":"messenger@vm:28920","nonce":"c3068380-4cbd-48b4-9e37-2b50199a2e80","state":"settled"},"completedAt":"2026-12-30T04:50:27.178Z"}'),
	('01a2c549-065e-746e-8a8e-69921031d588', 42, 'd36be649-4248-4e06-ac18-f38ea1119dfe', '01a2c549-064d-74aa-ba48-395713972d11', NULL, 'queued', '{"trigger":{"executionId":"01a2c549-065e-746e-8a8e-69921031d588","hookId":"d36be649-4248-4e06-ac18-f38ea1119dfe","hookName":"queued","eventId":"01a2c549-064d-74aa-ba48-395713972d11","eventType":"deploy:requested"},"status":"queued","triggeredAt":"2026-12-30T04:50:27.038Z","steps":[{"action":{"type":"custom","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"handler":"deploy"}},"status":"queued","attempts":0,"earlierAttempts":0,"failures":0}],"current":0,"cancelling":false}'),
	('01a2c549-0651-7466-a252-89780271a5fc', 40, 'c1481e2e-b555-4a92-8a5a-8c8683c0b974', '01a2c549-0645-74d6-82ab-4e26e77011c0', NULL, 'failed', '{"trigger":{"executionId":"01a2c549-0651-7466-a252-89780271a5fc","hookId":"c1481e2e-b555-4a92-8a5a-8c8683c0b974","hookName":"fails","eventId":"01a2c549-0645-74d6-82ab-4e26e77011c0","eventType":"deps:changed"},"status":"failed","triggeredAt":"2026-12-30T04:50:27.025Z","steps":[{"action":{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"exit 3"}},"status":"failed","attempts":1,"earlierAttempts":0,"failures":1,"startedAt":"2026-12-30T04:50:27.047Z","output":{"stdout":"","stderr":"","exitCode":3},"error":"exited with code 3","completedAt":"2026-12-30T04:50:27.124Z"}],"current":0,"cancelling":false,"hold":{"action":0,"attempt":1,"worker":"command-worker@vm:28913","nonce":"a9b3532d-30e7-408a-a115-ef75879d79bb","state":"settled"},"completedAt":"2026-12-30T04:50:27.124Z","error":"command: exited with code 3"}'),
	('01a2c549-066a-7497-862c-0f15bc14d839', 44, '106a5842-fc5f-4e6f-a631-76285ed1516d', '01a2c549-065b-7467-a615-20dfa54ffec5', NULL, 'succeeded', '{"trigger":{"executionId":"01a2c549-066a-7497-862c-0f15bc14d839","hookId":"106a5842-fc5f-4e6f-a631-76285ed1516d","hookName":"help","eventId":"01a2c549-065b-7467-a615-20dfa54ffec5","eventType":"help:wanted"},"status":"succeeded","triggeredAt":"2026-12-30T04:50:27.050Z","steps":[{"action":{"type":"spawn_agent","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"role":"helper","prompt":"Help."}},"status":"succeeded","attempts":1,"earlierAttempts":0,"failures":0,"startedAt":"2026-12-30T04:50:27.066Z","output":{"sessionId":"01a2c549-06bb-746f-96a4-b6a9b58becc5"},"completedAt":"2026-12-30T04:50:27.178Z"}],"current":0,"cancelling":false,"hold":{"action":0,"attempt":1,"worker":"agent-spawner@vm:28915","nonce":"f79a9c40-7a67-4e24-9e04-e94564107e06","state":"settled"},"completedAt":"2026-12-30T04:50:27.178Z"}');

INSERT INTO hookline.hooks VALUES
	('d36be649-4248-4e06-ac18-f38ea1119dfe', 4, 'queued', false, '{"executionCount":0,"createdAt":"2026-12-30T04:50:25.761Z","modifiedAt":"2026-12-30T04:50:25.761Z","hook":{"id":"d36be649-4248-4e06-ac18-f38ea1119dfe","name":"queued","enabled":true,"triggers":["deploy:requested"],"when":{},"timing":"after","actions":[{"type":"custom","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"handler":"deploy"}}],"written":{"name":"queued","trigger":"deploy:requested","actions":[{"type":"custom","handler":"deploy"}]},"file":".hookline/hooks.yaml","index":2},"version":1}'),
	('44575cf5-b285-42d7-9644-bf54a517dcef', 2, 'build', false, '{"executionCount":1,"createdAt":"2026-12-30T04:50:25.761Z","modifiedAt":"2026-12-30T04:50:25.761Z","hook":{"id":"44575cf5-b285-42d7-9644-bf54a517dcef","name":"build","enabled":true,"triggers":["build:requested"],"when":{},"timing":"after","actions":[{"type":"command","id":"make","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"echo {{target}}"}},{"type":"emit_event","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"eventType":"build:ended"}}],"written":{"name":"build","trigger":"build:requested","actions":[{"type":"command","id":"make","command":"echo {{target}}"},{"type":"emit_event","eventType":"build:ended"}]},"file":".hookline/hooks.yaml","index":0},"version":1,"lastExecutedAt":"2026-12-30T04:50:27.178Z"}'),
	('20f65c28-671b-4093-bc5b-f23acc7c6f37', 5, 'check', false, '{"executionCount":1,"createdAt":"2026-12-30T04:50:25.761Z","modifiedAt":"2026-12-30T04:50:25.761Z","hook":{"id":"20f65c28-671b-4093-bc5b-f23acc7c6f37","name":"check","enabled":true,"triggers":["task:submitted"],"when":{},"timing":"before","actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"true"}}],"written":{"name":"check","trigger":"task:submit","timing":"before","actions":[{"type":"command","command":"true"}]},"file":".hookline/hooks.yaml","index":3},"version":1,"lastExecutedAt":"2026-12-30T04:50:26.598Z"}'),
	('8ceb06f3-247b-402e-84d5-01259c73de2a', 9, 'tell-control', false, '{"executionCount":1,"createdAt":"2026-12-30T04:50:26.359Z","modifiedAt":"2026-12-30T04:50:26.359Z","hook":{"id":"8ceb06f3-247b-402e-84d5-01259c73de2a","name":"tell-control","enabled":true,"triggers":["task:blocked"],"when":{},"timing":"after","actions":[{"type":"post_message","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"target":"control","content":"{{taskId}} is blocked"}}],"written":{"id":"8ceb06f3-247b-402e-84d5-01259c73de2a","name":"tell-control","enabled":true,"trigger":"task:blocked","actions":[{"type":"post_message","target":"control","content":"{{taskId}} is blocked"}]},"index":0},"version":1,"switchedOff":false,"lastExecutedAt":"2026-12-30T04:50:26.850Z"}'),
	('5a096218-a4a6-4d8c-8651-975b45ae3347', 32, 'feature/plan.onEnter', true, '{"executionCount":1,"lastExecutedAt":"2026-12-30T04:50:27.015Z"}'),
	('c1481e2e-b555-4a92-8a5a-8c8683c0b974', 3, 'fails', false, '{"executionCount":0,"createdAt":"2026-12-30T04:50:25.761Z","modifiedAt":"2026-12-30T04:50:25.761Z","hook":{"id":"c1481e2e-b555-4a92-8a5a-8c8683c0b974","name":"fails","enabled":true,"triggers":["deps:changed"],"when":{},"timing":"after","actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"exit 3"}}],"written":{"name":"fails","trigger":"deps:changed","actions":[{"type":"command","command":"exit 3"}]},"file":".hookline/hooks.yaml","index":1},"version":1,"lastExecutedAt":"2026-12-30T04:50:27.124Z"}'),
	('106a5842-fc5f-4e6f-a631-76285ed1516d', 6, 'help', false, '{"executionCount":1,"createdAt":"2026-12-30T04:50:25.761Z","modifiedAt":"2026-12-30T04:50:25.761Z","hook":{"id":"106a5842-fc5f-4e6f-a631-76285ed1516d","name":"help","enabled":true,"triggers":["help:wanted"],"when":{},"timing":"after","actions":[{"type":"spawn_agent","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"role":"helper","prompt":"Help."}}],"written":{"name":"help","trigger":"help:wanted","actions":[{"type":"spawn_agent","role":"helper","prompt":"Help."}]},"file":".hookline/hooks.yaml","index":4},"version":1,"lastExecutedAt":"2026-12-30T04:50:27.178Z"}');

INSERT INTO hookline.listeners VALUES
	('audit', '{deploy:*}', 8, 'h', '2026-12-30 04:50:32.338363+00');

INSERT INTO hookline.messages VALUES
	('01a2c549-056e-7465-badd-eb43df3522b5', 27, 'control', 'control', NULL, NULL, '{"messageId":"01a2c549-056e-7465-badd-eb43df3522b5","target":"control","content":"002-session is blocked","metadata":{},"from":"tell-control","postedAt":"2026-12-30T04:50:26.800Z","position":27}'),
	('01a2c549-06ad-7489-8681-d6c336710832', 50, 'control', 'control', NULL, NULL, '{"messageId":"01a2c549-06ad-7489-8681-d6c336710832","target":"control","content":"Workflow WF-1 waits for a person in stage plan. Build it? Approve with \"hookline workflow approve WF-1\"","metadata":{"eventId":"01a2c549-0689-74f3-9eaf-e66522d5ec93","eventType":"workflow:approval-requested","subject":"WF-1"},"from":"hookline","postedAt":"2026-12-30T04:50:27.138Z","position":50}');

INSERT INTO hookline.migrations VALUES
	(1, 1000000000001, 'Events1000000000001');

INSERT INTO hookline.open_streams VALUES
	('execution/01a2c549-065e-746e-8a8e-69921031d588', 42);

INSERT INTO hookline.sessions VALUES
	('01a2c549-06bb-746f-96a4-b6a9b58becc5', 51, 'helper', 'completed', 55, 57, '{"session":{"sessionId":"01a2c549-06bb-746f-96a4-b6a9b58becc5","role":"helper","status":"completed","context":{},"prompt":"Help.","createdAt":"2026-12-30T04:50:27.144Z","runner":"echo","startedAt":"2026-12-30T04:50:27.193Z","output":{"stdout":"hello","stderr":"","exitCode":0},"completedAt":"2026-12-30T04:50:27.295Z"},"cancelling":false,"isCall":false,"hold":{"action":0,"attempt":1,"worker":"agent-spawner@vm:28915","nonce":"47b813c9-9ffe-428e-885b-b0c20243f32a","state":"settled"}}');

INSERT INTO hookline.settings VALUES
	('token-key', 'ac5efb39-aebc-44c9-9ad3-7e33b130ea8fef3a3271-0a71-4b17-aa35-657f923e223d'),
	('api-url', 'http://127.0.0.1:37687');

INSERT INTO hookline.sightings VALUES
	('choices', 'file-watch', '{"globs":[],"honoursIgnores":true,"ignoresCase":false}'),
	('choices', 'spec-watch', '{"globs":["specs/*/spec.md","specs/*/plan.md","specs/*/design.md","specs/*/research.md","specs/*/tasks.md","specs/*/implementation.md","specs/*/data-model.md","specs/*/analysis.md","specs/*/checklists/*.md"],"honoursIgnores":false,"ignoresCase":true}');

INSERT INTO hookline.tasks VALUES
	('login/001-form', 11, 'login', 'done', '{"id":"001-form","chainId":"login","title":"Zoë’s 001-form","body":"","metadata":{},"status":"done","rejections":0,"createdAt":"2026-12-30T04:50:26.477Z","updatedAt":"2026-12-30T04:50:26.637Z"}'),
	('login/002-session', 12, 'login', 'blocked', '{"id":"002-session","chainId":"login","title":"Zoë’s 002-session","body":"","metadata":{},"status":"blocked","rejections":0,"createdAt":"2026-12-30T04:50:26.490Z","updatedAt":"2026-12-30T04:50:26.747Z","reason":"No keys"}');

INSERT INTO hookline.workflows VALUES
	('WF-1', 29, 'active', '{"id":"WF-1","definition":{"name":"feature","stages":[{"name":"plan","gate":{"type":"human_approval","prompt":"Build it?","options":[],"agentTriggered":false},"hooks":{"onEnter":{"id":"5a096218-a4a6-4d8c-8651-975b45ae3347","name":"feature/plan.onEnter","actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"echo planning"}}]}}},{"name":"verify","gate":{"type":"verification_pass","commands":["true"]},"hooks":{"verification":{"id":"f960b90e-984e-467d-8050-9868fcaaacf9","name":"feature/verify.verification","actions":[{"type":"command","timeout":600000,"retry":{"attempts":1,"backoff":1000},"blocking":true,"repeatable":false,"fields":{"command":"true"}}]}}}],"variables":[],"needs":[],"file":".hookline/workflows/feature.yaml"},"requestId":"CR-7","variables":{},"status":"active","createdAt":"2026-12-30T04:50:26.957Z","updatedAt":"2026-12-30T04:50:27.069Z","stageIndex":0,"visits":[{"enteredAt":"2026-12-30T04:50:26.957Z","told":[],"isAsked":true}],"chains":[],"requests":1,"left":[],"run":{"phase":"onEnter","number":1,"hookId":"5a096218-a4a6-4d8c-8651-975b45ae3347"}}');

SELECT pg_catalog.setval('hookline.migrations_id_seq', 1, true);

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

CREATE UNIQUE INDEX events_stream ON hookline.events USING btree (stream, version) WHERE (stream IS NOT NULL);

CREATE INDEX events_task_id ON hookline.events USING btree (split_part(subject, '/'::text, '-1'::integer)) WHERE ((type = 'task:created'::text) AND (stream IS NOT NULL));

CREATE INDEX events_type ON hookline.events USING btree (type, "position");

CREATE INDEX executions_event_id_position_idx ON hookline.executions USING btree (event_id, "position");

CREATE INDEX executions_hook_id_position_idx ON hookline.executions USING btree (hook_id, "position");

CREATE INDEX executions_position_idx ON hookline.executions USING btree ("position");

CREATE INDEX executions_status_position_idx ON hookline.executions USING btree (status, "position");

CREATE INDEX executions_subject_position_idx ON hookline.executions USING btree (subject, "position");

CREATE INDEX hooks_name_position_idx ON hookline.hooks USING btree (name, "position");

CREATE INDEX hooks_position_idx ON hookline.hooks USING btree ("position");

CREATE INDEX messages_position_idx ON hookline.messages USING btree ("position");

CREATE INDEX messages_role_read_by_position_idx ON hookline.messages USING btree (role, read_by, "position");

CREATE INDEX messages_target_position_idx ON hookline.messages USING btree (target, "position");

CREATE INDEX sessions_position_idx ON hookline.sessions USING btree ("position");

CREATE INDEX sessions_role_position_idx ON hookline.sessions USING btree (role, "position");

CREATE INDEX sessions_status_position_idx ON hookline.sessions USING btree (status, "position");

CREATE INDEX tasks_chain_id_position_idx ON hookline.tasks USING btree (chain_id, "position");

CREATE INDEX tasks_position_idx ON hookline.tasks USING btree ("position");

CREATE INDEX tasks_status_position_idx ON hookline.tasks USING btree (status, "position");

CREATE INDEX workflows_position_idx ON hookline.workflows USING btree ("position");

CREATE INDEX workflows_status_position_idx ON hookline.workflows USING btree (status, "position");

ALTER TABLE ONLY hookline.redeliveries
    ADD CONSTRAINT redeliveries_listener_fkey FOREIGN KEY (listener) REFERENCES hookline.listeners(name) ON DELETE CASCADE;
