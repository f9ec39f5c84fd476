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
	('login', 10, 'blocked', NULL, '{"id":"login","title":"Login","dependsOn":[],"metadata":{},"status":"blocked","createdAt":"2026-12-30T04:51:07.185Z"}');

INSERT INTO hookline.consumers VALUES
	('dispatcher', '5a2e8855-2bae-45fa-a820-fcb8a6f055a6', 1, '-infinity', 57),
	('process-manager', 'e0c3f40b-394d-4800-adf3-0de33239a8d1', 1, '-infinity', 57),
	('rebuilder', '01d75130-57ae-49b1-ae9f-39835fb49e66', 1, '-infinity', 0),
	('git-watch', '5fd5f192-1b37-469a-bd1c-537893148712', 1, '-infinity', 0),
	('worktree-sweeper', 'de2429ef-0620-437d-af57-bd6920bf81a5', 1, '-infinity', 0),
	('watcher', '6e3bb228-adcc-4023-b30e-a1cd3fffbac1', 1, '-infinity', 0),
	('file-watch', 'c7d1e854-4024-4119-bf76-a6c12ff355e8', 1, '-infinity', 0),
	('relay', 'd704393d-4c60-4d05-aadb-449ac6fa76d7', 1, '-infinity', 57),
	('projector', 'cd82f5d8-2fa1-422f-8f3f-c5f989fcaf3d', 1, '-infinity', 57),
	('spec-watch', '4d1a6065-46ce-4ccd-8f3a-1d5c2bd20b58', 1, '-infinity', 0);

INSERT INTO hookline.events VALUES
	(1, '01a2c549-a03a-741d-badc-47afdf25e280', 'hook:configured', NULL, '2026-12-30 04:51:06.425+00', '01a2c549-a03a-741d-badc-47afdf25e280', 'definitions', 1, true, 989, '{"specversion":"1.0","source":"hookline/watcher","chaindepth":0}', '{"config":{"defaultRunner":"echo","roles":{"helper":{"runner":"echo","permissions":"read","allowTools":[],"args":[],"worktree":false,"timeout":3600000},"asker":{"runner":"asker","permissions":"read","allowTools":[],"args":[],"worktree":false,"timeout":3600000},"coder":{"runner":"coder","permissions":"read","allowTools":[],"args":[],"worktree":true,"timeout":3600000}},"runners":{"claude":{"type":"claude","command":["claude"],"env":{}},"copilot":{"type":"copilot","command":["copilot"],"env":{}},"codex":{"type":"codex","command":["codex"],"env":{}},"echo":{"type":"command","command":["sh","-c","echo hello"],"env":{}},"asker":{"type":"command","command":["sh","ask.sh"],"env":{}},"coder":{"type":"command","command":["sh","code.sh"],"env":{}}},"worktree":{"copy":[]},"mcpServers":{},"models":{},"watch":{"paths":[],"specs":"specs","settle":200},"github":{},"secrets":[],"limits":{"repeats":10,"executions":1000,"rejections":3,"agentStarts":100,"mcpCalls":5}},"handlers":[],"agents":[]}'),
	(2, '01a2c549-a03a-748a-9250-400c6c6e7394', 'hook:defined', '44575cf5-b285-42d7-9644-bf54a517dcef', '2026-12-30 04:51:06.425+00', '01a2c549-a03a-741d-badc-47afdf25e280', 'definitions', 2, true, 688, '{"specversion":"1.0","source":"hookline/watcher","causationid":"01a2c549-a03a-741d-badc-47afdf25e280","chaindepth":0}', '{"hook":{"id":"44575cf5-b285-42d7-9644-bf54a517dcef","name":"build","enabled":true,"triggers":["build:requested"],"when":{},"timing":"after","actions":[{"type":"command","id":"make","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"echo {{target}}"}},{"type":"emit_event","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"eventType":"build:ended"}}],"written":{"name":"build","trigger":"build:requested","actions":[{"type":"command","id":"make","command":"echo {{target}}"},{"type":"emit_event","eventType":"build:ended"}]},"file":".hookline/hooks.yaml","index":0},"version":1}'),
	(3, '01a2c549-a03a-7464-a257-d29511ac2721', 'hook:defined', 'c1481e2e-b555-4a92-8a5a-8c8683c0b974', '2026-12-30 04:51:06.425+00', '01a2c549-a03a-741d-badc-47afdf25e280', 'definitions', 3, true, 444, '{"specversion":"1.0","source":"hookline/watcher","causationid":"01a2c549-a03a-741d-badc-47afdf25e280","chaindepth":0}', '{"hook":{"id":"c1481e2e-b555-4a92-8a5a-8c8683c0b974","name":"fails","enabled":true,"triggers":["deps:changed"],"when":{},"timing":"after","actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"exit 3"}}],"written":{"name":"fails","trigger":"deps:changed","actions":[{"type":"command","command":"exit 3"}]},"file":".hookline/hooks.yaml","index":1},"version":1}'),
	(4, '01a2c549-a03a-7476-86e0-f4bf3b18e590', 'hook:defined', 'd36be649-4248-4e06-ac18-f38ea1119dfe', '2026-12-30 04:51:06.425+00', '01a2c549-a03a-741d-badc-47afdf25e280', 'definitions', 4, true, 452, '{"specversion":"1.0","source":"hookline/watcher","causationid":"01a2c549-a03a-741d-badc-47afdf25e280","chaindepth":0}', '{"hook":{"id":"d36be649-4248-4e06-ac18-f38ea1119dfe","name":"queued","enabled":true,"triggers":["deploy:requested"],"when":{},"timing":"after","actions":[{"type":"custom","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"handler":"deploy"}}],"written":{"name":"queued","trigger":"deploy:requested","actions":[{"type":"custom","handler":"deploy"}]},"file":".hookline/hooks.yaml","index":2},"version":1}'),
	(5, '01a2c549-a03a-7446-8e80-671fab0fea99', 'hook:defined', '20f65c28-671b-4093-bc5b-f23acc7c6f37', '2026-12-30 04:51:06.425+00', '01a2c549-a03a-741d-badc-47afdf25e280', 'definitions', 5, true, 460, '{"specversion":"1.0","source":"hookline/watcher","causationid":"01a2c549-a03a-741d-badc-47afdf25e280","chaindepth":0}', '{"hook":{"id":"20f65c28-671b-4093-bc5b-f23acc7c6f37","name":"check","enabled":true,"triggers":["task:submitted"],"when":{},"timing":"before","actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"true"}}],"written":{"name":"check","trigger":"task:submit","timing":"before","actions":[{"type":"command","command":"true"}]},"file":".hookline/hooks.yaml","index":3},"version":1}'),
	(6, '01a2c549-a03a-746d-8a6b-752c93d4558b', 'hook:defined', '106a5842-fc5f-4e6f-a631-76285ed1516d', '2026-12-30 04:51:06.425+00', '01a2c549-a03a-741d-badc-47afdf25e280', 'definitions', 6, true, 475, '{"specversion":"1.0","source":"hookline/watcher","causationid":"01a2c549-a03a-741d-badc-47afdf25e280","chaindepth":0}', '{"hook":{"id":"106a5842-fc5f-4e6f-a631-76285ed1516d","name":"help","enabled":true,"triggers":["help:wanted"],"when":{},"timing":"after","actions":[{"type":"spawn_agent","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"role":"helper","prompt":"Help."}}],"written":{"name":"help","trigger":"help:wanted","actions":[{"type":"spawn_agent","role":"helper","prompt":"Help."}]},"file":".hookline/hooks.yaml","index":4},"version":1}'),
	(7, '01a2c549-a03a-7428-aa69-453c6d7f7eb4', 'hook:template-defined', NULL, '2026-12-30 04:51:06.425+00', '01a2c549-a03a-741d-badc-47afdf25e280', 'definitions', 7, true, 801, '{"specversion":"1.0","source":"hookline/watcher","causationid":"01a2c549-a03a-741d-badc-47afdf25e280","chaindepth":0}', '{"template":{"name":"feature","stages":[{"name":"plan","gate":{"type":"human_approval","prompt":"Build it?","options":[],"agentTriggered":false},"hooks":{"onEnter":{"id":"5a096218-a4a6-4d8c-8651-975b45ae3347","name":"feature/plan.onEnter","actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"echo planning"}}]}}},{"name":"verify","gate":{"type":"verification_pass","commands":["true"]},"hooks":{"verification":{"id":"f960b90e-984e-467d-8050-9868fcaaacf9","name":"feature/verify.verification","actions":[{"type":"command","timeout":600000,"retry":{"attempts":1,"backoff":1000},"blocking":true,"repeatable":false,"fields":{"command":"true"}}]}}}],"variables":[],"needs":[],"file":".hookline/workflows/feature.yaml"}}'),
	(8, '01a2c549-a03a-742b-965a-91cb863ef929', 'hook:checked', NULL, '2026-12-30 04:51:06.425+00', '01a2c549-a03a-741d-badc-47afdf25e280', 'definitions', 8, true, 218, '{"specversion":"1.0","source":"hookline/watcher","causationid":"01a2c549-a03a-741d-badc-47afdf25e280","chaindepth":0}', '{"diagnostics":[{"severity":"warning","file":".hookline/hooks.yaml","line":3,"column":81,"message":"this action will wait: there is no handler \"deploy\"; add .hookline/handlers/deploy.mjs, or serve it with the SDK"}]}'),
	(9, '01a2c549-a2f8-7496-861c-800767a12318', 'hook:defined', '8ceb06f3-247b-402e-84d5-01259c73de2a', '2026-12-30 04:51:07.109+00', '01a2c549-a2f8-7496-861c-800767a12318', 'definitions', 9, true, 564, '{"specversion":"1.0","source":"hookline/orchestrator","chaindepth":0}', '{"hook":{"id":"8ceb06f3-247b-402e-84d5-01259c73de2a","name":"tell-control","enabled":true,"triggers":["task:blocked"],"when":{},"timing":"after","actions":[{"type":"post_message","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"target":"control","content":"{{taskId}} is blocked"}}],"written":{"id":"8ceb06f3-247b-402e-84d5-01259c73de2a","name":"tell-control","enabled":true,"trigger":"task:blocked","actions":[{"type":"post_message","target":"control","content":"{{taskId}} is blocked"}]},"index":0},"version":1}'),
	(37, '01a2c549-a4a6-74ea-86f6-96297abd1a14', 'deps:changed', NULL, '2026-12-30 04:51:07.558+00', '01a2c549-a4a6-74ea-86f6-96297abd1a14', NULL, NULL, true, 2, '{"specversion":"1.0","source":"hookline/api","chaindepth":0}', '{}'),
	(10, '01a2c549-a332-7420-aec6-c75eb28c4120', 'chain:created', 'login', '2026-12-30 04:51:07.185+00', '01a2c549-a332-7420-aec6-c75eb28c4120', 'chain/login', 1, true, 145, '{"specversion":"1.0","source":"hookline/orchestrator","chaindepth":0}', '{"chainId":"login","chain":{"id":"login","title":"Login","dependsOn":[],"metadata":{},"status":"backlog","createdAt":"2026-12-30T04:51:07.185Z"}}'),
	(11, '01a2c549-a33c-742a-aa27-c6186259cc10', 'task:created', 'login/001-form', '2026-12-30 04:51:07.196+00', '01a2c549-a33c-742a-aa27-c6186259cc10', 'chain/login', 2, true, 366, '{"specversion":"1.0","source":"hookline/orchestrator","chaindepth":0}', '{"taskId":"001-form","task":{"id":"001-form","chainId":"login","title":"Zoë’s 001-form","body":"","metadata":{},"status":"todo","rejections":0,"createdAt":"2026-12-30T04:51:07.196Z","updatedAt":"2026-12-30T04:51:07.196Z"},"chainId":"login","chain":{"id":"login","title":"Login","dependsOn":[],"metadata":{},"status":"todo","createdAt":"2026-12-30T04:51:07.185Z"}}'),
	(12, '01a2c549-a346-7494-9249-013a9e14a854', 'task:created', 'login/002-session', '2026-12-30 04:51:07.205+00', '01a2c549-a346-7494-9249-013a9e14a854', 'chain/login', 3, true, 375, '{"specversion":"1.0","source":"hookline/orchestrator","chaindepth":0}', '{"taskId":"002-session","task":{"id":"002-session","chainId":"login","title":"Zoë’s 002-session","body":"","metadata":{},"status":"todo","rejections":0,"createdAt":"2026-12-30T04:51:07.205Z","updatedAt":"2026-12-30T04:51:07.205Z"},"chainId":"login","chain":{"id":"login","title":"Login","dependsOn":[],"metadata":{},"status":"todo","createdAt":"2026-12-30T04:51:07.185Z"}}'),
	(13, '01a2c549-a354-74b4-bee7-e7b94961b592', 'task:started', 'login/001-form', '2026-12-30 04:51:07.218+00', '01a2c549-a354-74b4-bee7-e7b94961b592', 'chain/login', 4, true, 404, '{"specversion":"1.0","source":"hookline/orchestrator","chaindepth":0}', '{"taskId":"001-form","task":{"id":"001-form","chainId":"login","title":"Zoë’s 001-form","body":"","metadata":{},"status":"in-progress","rejections":0,"createdAt":"2026-12-30T04:51:07.196Z","updatedAt":"2026-12-30T04:51:07.218Z"},"chainId":"login","chain":{"id":"login","title":"Login","dependsOn":[],"metadata":{},"status":"in-progress","createdAt":"2026-12-30T04:51:07.185Z"},"previousStatus":"todo"}'),
	(14, '01a2c549-a355-7407-86a9-49fa6d2c288d', 'chain:started', 'login', '2026-12-30 04:51:07.218+00', '01a2c549-a354-74b4-bee7-e7b94961b592', 'chain/login', 5, true, 149, '{"specversion":"1.0","source":"hookline/orchestrator","causationid":"01a2c549-a354-74b4-bee7-e7b94961b592","chaindepth":0}', '{"chainId":"login","chain":{"id":"login","title":"Login","dependsOn":[],"metadata":{},"status":"in-progress","createdAt":"2026-12-30T04:51:07.185Z"}}'),
	(15, '01a2c549-a360-74e5-aed6-cf7d2056557e', 'hook:requested', 'login/001-form', '2026-12-30 04:51:07.231+00', '01a2c549-a360-74e5-aed6-cf7d2056557e', 'chain/login', 6, true, 810, '{"specversion":"1.0","source":"hookline/orchestrator","chaindepth":0}', '{"number":1,"hooks":[{"id":"20f65c28-671b-4093-bc5b-f23acc7c6f37","name":"check","actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"true"}}]}],"trigger":{"type":"task:submitted","subject":"login/001-form","data":{"taskId":"001-form","task":{"id":"001-form","chainId":"login","title":"Zoë’s 001-form","body":"","metadata":{},"status":"in-review","rejections":0,"createdAt":"2026-12-30T04:51:07.196Z","updatedAt":"2026-12-30T04:51:07.231Z"},"chainId":"login","chain":{"id":"login","title":"Login","dependsOn":[],"metadata":{},"status":"in-review","createdAt":"2026-12-30T04:51:07.185Z"},"previousStatus":"in-progress"}},"guarding":{"move":{"of":"task","subject":"login/001-form","verb":"submit"},"ticket":1,"passed":[]}}'),
	(16, '01a2c549-a366-745a-a21e-e630db8943f2', 'execution:triggered', 'login/001-form', '2026-12-30 04:51:07.238+00', '01a2c549-a360-74e5-aed6-cf7d2056557e', 'execution/4aa8be4c-426b-5f60-bbcc-4d9abcf2093f', 1, false, 389, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-a360-74e5-aed6-cf7d2056557e","executionid":"4aa8be4c-426b-5f60-bbcc-4d9abcf2093f","chaindepth":1}', '{"executionId":"4aa8be4c-426b-5f60-bbcc-4d9abcf2093f","hookId":"20f65c28-671b-4093-bc5b-f23acc7c6f37","hookName":"check","eventId":"01a2c549-a360-74e5-aed6-cf7d2056557e","eventType":"task:submitted","awaitedBy":"chain/login","carried":true,"actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"true"}}]}'),
	(17, '01a2c549-a36e-74d3-a6b5-e14f6e0ba731', 'action:claimed', 'login/001-form', '2026-12-30 04:51:07.246+00', '01a2c549-a360-74e5-aed6-cf7d2056557e', 'execution/4aa8be4c-426b-5f60-bbcc-4d9abcf2093f', 2, false, 106, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-a360-74e5-aed6-cf7d2056557e","executionid":"4aa8be4c-426b-5f60-bbcc-4d9abcf2093f","chaindepth":1}', '{"action":0,"attempt":1,"worker":"command-worker@vm:29644","nonce":"448897fc-bbdb-4b61-8e38-17208f190123"}'),
	(18, '01a2c549-a392-7467-b667-3c9423b5055d', 'execution:succeeded', 'login/001-form', '2026-12-30 04:51:07.282+00', '01a2c549-a360-74e5-aed6-cf7d2056557e', 'execution/4aa8be4c-426b-5f60-bbcc-4d9abcf2093f', 3, true, 328, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-a360-74e5-aed6-cf7d2056557e","executionid":"4aa8be4c-426b-5f60-bbcc-4d9abcf2093f","chaindepth":1}', '{"executionId":"4aa8be4c-426b-5f60-bbcc-4d9abcf2093f","hookId":"20f65c28-671b-4093-bc5b-f23acc7c6f37","hookName":"check","eventId":"01a2c549-a360-74e5-aed6-cf7d2056557e","eventType":"task:submitted","awaitedBy":"chain/login","result":{"action":0,"attempt":1,"status":"succeeded","output":{"stdout":"","stderr":"","exitCode":0}}}'),
	(19, '01a2c549-a39e-74eb-9ab5-9a16784894a5', 'hook:passed', 'login/001-form', '2026-12-30 04:51:07.291+00', '01a2c549-a360-74e5-aed6-cf7d2056557e', 'chain/login', 7, true, 126, '{"specversion":"1.0","source":"hookline/orchestrator","causationid":"01a2c549-a360-74e5-aed6-cf7d2056557e","chaindepth":0}', '{"move":{"of":"task","subject":"login/001-form","verb":"submit"},"ticket":1,"passed":["20f65c28-671b-4093-bc5b-f23acc7c6f37"]}'),
	(20, '01a2c549-a39e-7487-8e29-68875ba1be77', 'task:submitted', 'login/001-form', '2026-12-30 04:51:07.291+00', '01a2c549-a360-74e5-aed6-cf7d2056557e', 'chain/login', 8, true, 407, '{"specversion":"1.0","source":"hookline/orchestrator","causationid":"01a2c549-a39e-74eb-9ab5-9a16784894a5","chaindepth":0}', '{"taskId":"001-form","task":{"id":"001-form","chainId":"login","title":"Zoë’s 001-form","body":"","metadata":{},"status":"in-review","rejections":0,"createdAt":"2026-12-30T04:51:07.196Z","updatedAt":"2026-12-30T04:51:07.291Z"},"chainId":"login","chain":{"id":"login","title":"Login","dependsOn":[],"metadata":{},"status":"in-review","createdAt":"2026-12-30T04:51:07.185Z"},"previousStatus":"in-progress"}'),
	(21, '01a2c549-a3cb-740f-be73-359dbd487969', 'task:approved', 'login/001-form', '2026-12-30 04:51:07.338+00', '01a2c549-a3cb-740f-be73-359dbd487969', 'chain/login', 9, true, 418, '{"specversion":"1.0","source":"hookline/orchestrator","chaindepth":0}', '{"taskId":"001-form","task":{"id":"001-form","chainId":"login","title":"Zoë’s 001-form","body":"","metadata":{},"status":"done","rejections":0,"createdAt":"2026-12-30T04:51:07.196Z","updatedAt":"2026-12-30T04:51:07.338Z"},"chainId":"login","chain":{"id":"login","title":"Login","dependsOn":[],"metadata":{},"status":"todo","createdAt":"2026-12-30T04:51:07.185Z"},"previousStatus":"in-review","firstCompletion":true}'),
	(39, '01a2c549-a4ae-7482-8afb-44c41534c10b', 'deploy:requested', NULL, '2026-12-30 04:51:07.566+00', '01a2c549-a4ae-7482-8afb-44c41534c10b', NULL, NULL, true, 2, '{"specversion":"1.0","source":"hookline/api","chaindepth":0}', '{}'),
	(22, '01a2c549-a3cc-74d2-aabc-dd590195b060', 'task:completed', 'login/001-form', '2026-12-30 04:51:07.338+00', '01a2c549-a3cb-740f-be73-359dbd487969', 'chain/login', 10, true, 418, '{"specversion":"1.0","source":"hookline/orchestrator","causationid":"01a2c549-a3cb-740f-be73-359dbd487969","chaindepth":0}', '{"taskId":"001-form","task":{"id":"001-form","chainId":"login","title":"Zoë’s 001-form","body":"","metadata":{},"status":"done","rejections":0,"createdAt":"2026-12-30T04:51:07.196Z","updatedAt":"2026-12-30T04:51:07.338Z"},"chainId":"login","chain":{"id":"login","title":"Login","dependsOn":[],"metadata":{},"status":"todo","createdAt":"2026-12-30T04:51:07.185Z"},"previousStatus":"in-review","firstCompletion":true}'),
	(23, '01a2c549-a3d9-74e7-9ef8-4006b061e33d', 'task:started', 'login/002-session', '2026-12-30 04:51:07.353+00', '01a2c549-a3d9-74e7-9ef8-4006b061e33d', 'chain/login', 11, true, 413, '{"specversion":"1.0","source":"hookline/orchestrator","chaindepth":0}', '{"taskId":"002-session","task":{"id":"002-session","chainId":"login","title":"Zoë’s 002-session","body":"","metadata":{},"status":"in-progress","rejections":0,"createdAt":"2026-12-30T04:51:07.205Z","updatedAt":"2026-12-30T04:51:07.353Z"},"chainId":"login","chain":{"id":"login","title":"Login","dependsOn":[],"metadata":{},"status":"in-progress","createdAt":"2026-12-30T04:51:07.185Z"},"previousStatus":"todo"}'),
	(24, '01a2c549-a3e2-74da-8294-2ec5f1c348a9', 'task:blocked', 'login/002-session', '2026-12-30 04:51:07.361+00', '01a2c549-a3e2-74da-8294-2ec5f1c348a9', 'chain/login', 12, true, 450, '{"specversion":"1.0","source":"hookline/orchestrator","chaindepth":0}', '{"taskId":"002-session","task":{"id":"002-session","chainId":"login","title":"Zoë’s 002-session","body":"","metadata":{},"status":"blocked","rejections":0,"createdAt":"2026-12-30T04:51:07.205Z","updatedAt":"2026-12-30T04:51:07.361Z","reason":"No keys"},"chainId":"login","chain":{"id":"login","title":"Login","dependsOn":[],"metadata":{},"status":"blocked","createdAt":"2026-12-30T04:51:07.185Z"},"previousStatus":"in-progress","reason":"No keys"}'),
	(25, '01a2c549-a3e8-74e2-8e8c-d2b58bb0dd36', 'execution:triggered', 'login/002-session', '2026-12-30 04:51:07.368+00', '01a2c549-a3e2-74da-8294-2ec5f1c348a9', 'execution/01a2c549-a3e8-7423-8611-2964aab1b989', 1, false, 393, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-a3e2-74da-8294-2ec5f1c348a9","executionid":"01a2c549-a3e8-7423-8611-2964aab1b989","chaindepth":1}', '{"executionId":"01a2c549-a3e8-7423-8611-2964aab1b989","hookId":"8ceb06f3-247b-402e-84d5-01259c73de2a","hookName":"tell-control","eventId":"01a2c549-a3e2-74da-8294-2ec5f1c348a9","eventType":"task:blocked","actions":[{"type":"post_message","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"target":"control","content":"{{taskId}} is blocked"}}]}'),
	(26, '01a2c549-a3ee-7460-bef0-e8db02a7892e', 'action:claimed', 'login/002-session', '2026-12-30 04:51:07.374+00', '01a2c549-a3e2-74da-8294-2ec5f1c348a9', 'execution/01a2c549-a3e8-7423-8611-2964aab1b989', 2, false, 101, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-a3e2-74da-8294-2ec5f1c348a9","executionid":"01a2c549-a3e8-7423-8611-2964aab1b989","chaindepth":1}', '{"action":0,"attempt":1,"worker":"messenger@vm:29651","nonce":"161ba79c-6253-4bee-81bf-af05498e8600"}'),
	(27, '10323fe8-7749-5608-a6cf-529e01b62c2d', 'message:posted', 'inbox:control', '2026-12-30 04:51:07.399+00', '01a2c549-a3e2-74da-8294-2ec5f1c348a9', 'message/01a2c549-a406-74aa-be1f-4eeb5f71e0f9', 1, true, 159, '{"specversion":"1.0","source":"hookline/orchestrator","causationid":"01a2c549-a3e2-74da-8294-2ec5f1c348a9","executionid":"01a2c549-a3e8-7423-8611-2964aab1b989","chaindepth":1}', '{"messageId":"01a2c549-a406-74aa-be1f-4eeb5f71e0f9","target":"control","role":"control","content":"002-session is blocked","metadata":{},"from":"tell-control"}'),
	(28, '01a2c549-a412-7465-8645-bcb2f7889958', 'execution:succeeded', 'login/002-session', '2026-12-30 04:51:07.41+00', '01a2c549-a3e2-74da-8294-2ec5f1c348a9', 'execution/01a2c549-a3e8-7423-8611-2964aab1b989', 3, true, 321, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-a3e2-74da-8294-2ec5f1c348a9","executionid":"01a2c549-a3e8-7423-8611-2964aab1b989","chaindepth":1}', '{"executionId":"01a2c549-a3e8-7423-8611-2964aab1b989","hookId":"8ceb06f3-247b-402e-84d5-01259c73de2a","hookName":"tell-control","eventId":"01a2c549-a3e2-74da-8294-2ec5f1c348a9","eventType":"task:blocked","result":{"action":0,"attempt":1,"status":"succeeded","output":{"messageId":"01a2c549-a406-74aa-be1f-4eeb5f71e0f9"}}}'),
	(29, '01a2c549-a47f-74ec-8a67-485ee0a8a41b', 'workflow:started', 'WF-1', '2026-12-30 04:51:07.517+00', '01a2c549-a47f-74ec-8a67-485ee0a8a41b', 'workflow/WF-1', 1, true, 926, '{"specversion":"1.0","source":"hookline/orchestrator","user":"Ada","chaindepth":0}', '{"workflowId":"WF-1","template":"feature","requestId":"CR-7","stageIndex":0,"stageName":"plan","chainIds":[],"definition":{"name":"feature","stages":[{"name":"plan","gate":{"type":"human_approval","prompt":"Build it?","options":[],"agentTriggered":false},"hooks":{"onEnter":{"id":"5a096218-a4a6-4d8c-8651-975b45ae3347","name":"feature/plan.onEnter","actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"echo planning"}}]}}},{"name":"verify","gate":{"type":"verification_pass","commands":["true"]},"hooks":{"verification":{"id":"f960b90e-984e-467d-8050-9868fcaaacf9","name":"feature/verify.verification","actions":[{"type":"command","timeout":600000,"retry":{"attempts":1,"backoff":1000},"blocking":true,"repeatable":false,"fields":{"command":"true"}}]}}}],"variables":[],"needs":[],"file":".hookline/workflows/feature.yaml"},"variables":{}}'),
	(30, '01a2c549-a47f-743b-8ea0-a2f73bcfcc32', 'stage:entered', 'WF-1', '2026-12-30 04:51:07.517+00', '01a2c549-a47f-74ec-8a67-485ee0a8a41b', 'workflow/WF-1', 2, true, 109, '{"specversion":"1.0","source":"hookline/orchestrator","user":"Ada","causationid":"01a2c549-a47f-74ec-8a67-485ee0a8a41b","chaindepth":0}', '{"workflowId":"WF-1","template":"feature","requestId":"CR-7","stageIndex":0,"stageName":"plan","chainIds":[]}'),
	(31, '01a2c549-a47f-74a4-bafe-f2a36f2635db', 'hook:requested', 'WF-1', '2026-12-30 04:51:07.517+00', '01a2c549-a47f-74ec-8a67-485ee0a8a41b', 'workflow/WF-1', 3, true, 426, '{"specversion":"1.0","source":"hookline/orchestrator","user":"Ada","causationid":"01a2c549-a47f-74ec-8a67-485ee0a8a41b","chaindepth":0}', '{"phase":"onEnter","number":1,"hooks":[{"id":"5a096218-a4a6-4d8c-8651-975b45ae3347","name":"feature/plan.onEnter","actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"echo planning"}}]}],"trigger":{"type":"stage:entered","data":{"workflowId":"WF-1","template":"feature","requestId":"CR-7","stageIndex":0,"stageName":"plan","chainIds":[]}}}'),
	(32, '01a2c549-a484-7418-9639-8b2b1d00e0da', 'execution:triggered', 'WF-1', '2026-12-30 04:51:07.524+00', '01a2c549-a47f-74ec-8a67-485ee0a8a41b', 'execution/0b45ab56-3a8f-5619-8bd8-516a325d76ef', 1, false, 414, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-a47f-74a4-bafe-f2a36f2635db","executionid":"0b45ab56-3a8f-5619-8bd8-516a325d76ef","chaindepth":1}', '{"executionId":"0b45ab56-3a8f-5619-8bd8-516a325d76ef","hookId":"5a096218-a4a6-4d8c-8651-975b45ae3347","hookName":"feature/plan.onEnter","eventId":"01a2c549-a47f-74a4-bafe-f2a36f2635db","eventType":"stage:entered","awaitedBy":"workflow/WF-1","carried":true,"actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"echo planning"}}]}'),
	(34, 'build-1', 'build:requested', NULL, '2026-12-30 04:51:07.545+00', 'build-1', NULL, NULL, true, 16, '{"specversion":"1.0","source":"hookline/api","chaindepth":0}', '{"target":"web"}'),
	(33, '01a2c549-a48d-74be-b6e6-a71ce6207440', 'action:claimed', 'WF-1', '2026-12-30 04:51:07.533+00', '01a2c549-a47f-74ec-8a67-485ee0a8a41b', 'execution/0b45ab56-3a8f-5619-8bd8-516a325d76ef', 2, false, 106, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-a47f-74a4-bafe-f2a36f2635db","executionid":"0b45ab56-3a8f-5619-8bd8-516a325d76ef","chaindepth":1}', '{"action":0,"attempt":1,"worker":"command-worker@vm:29644","nonce":"b091052b-2bb8-4761-b425-9d3772091610"}'),
	(35, '01a2c549-a4a1-745e-9ad7-944a646f1796', 'execution:succeeded', 'WF-1', '2026-12-30 04:51:07.553+00', '01a2c549-a47f-74ec-8a67-485ee0a8a41b', 'execution/0b45ab56-3a8f-5619-8bd8-516a325d76ef', 3, true, 352, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-a47f-74a4-bafe-f2a36f2635db","executionid":"0b45ab56-3a8f-5619-8bd8-516a325d76ef","chaindepth":1}', '{"executionId":"0b45ab56-3a8f-5619-8bd8-516a325d76ef","hookId":"5a096218-a4a6-4d8c-8651-975b45ae3347","hookName":"feature/plan.onEnter","eventId":"01a2c549-a47f-74a4-bafe-f2a36f2635db","eventType":"stage:entered","awaitedBy":"workflow/WF-1","result":{"action":0,"attempt":1,"status":"succeeded","output":{"stdout":"planning","stderr":"","exitCode":0}}}'),
	(36, '01a2c549-a4a5-748a-b278-1299e960b0fc', 'execution:triggered', NULL, '2026-12-30 04:51:07.557+00', 'build-1', 'execution/01a2c549-a4a5-746d-9a9a-b9c05143af13', 1, false, 491, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"build-1","executionid":"01a2c549-a4a5-746d-9a9a-b9c05143af13","chaindepth":1}', '{"executionId":"01a2c549-a4a5-746d-9a9a-b9c05143af13","hookId":"44575cf5-b285-42d7-9644-bf54a517dcef","hookName":"build","eventId":"build-1","eventType":"build:requested","actions":[{"type":"command","id":"make","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"echo {{target}}"}},{"type":"emit_event","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"eventType":"build:ended"}}]}'),
	(38, '01a2c549-a4ab-7476-a61a-cf2e267afb2d', 'action:claimed', NULL, '2026-12-30 04:51:07.563+00', 'build-1', 'execution/01a2c549-a4a5-746d-9a9a-b9c05143af13', 2, false, 106, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"build-1","executionid":"01a2c549-a4a5-746d-9a9a-b9c05143af13","chaindepth":1}', '{"action":0,"attempt":1,"worker":"command-worker@vm:29644","nonce":"75f983e5-c14e-45d3-ae0c-a05fcc8c4161"}'),
	(40, '01a2c549-a4b1-7471-96be-90d5a5d69a70', 'execution:triggered', NULL, '2026-12-30 04:51:07.569+00', '01a2c549-a4a6-74ea-86f6-96297abd1a14', 'execution/01a2c549-a4b1-74aa-926c-5361f22c0d64', 1, false, 348, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-a4a6-74ea-86f6-96297abd1a14","executionid":"01a2c549-a4b1-74aa-926c-5361f22c0d64","chaindepth":1}', '{"executionId":"01a2c549-a4b1-74aa-926c-5361f22c0d64","hookId":"c1481e2e-b555-4a92-8a5a-8c8683c0b974","hookName":"fails","eventId":"01a2c549-a4a6-74ea-86f6-96297abd1a14","eventType":"deps:changed","actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"exit 3"}}]}'),
	(41, '01a2c549-a4b8-74a6-8a40-ed8737de7bbe', 'execution:triggered', NULL, '2026-12-30 04:51:07.576+00', '01a2c549-a4ae-7482-8afb-44c41534c10b', 'execution/01a2c549-a4b8-74af-96f8-d9ac8e29d94e', 1, false, 352, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-a4ae-7482-8afb-44c41534c10b","executionid":"01a2c549-a4b8-74af-96f8-d9ac8e29d94e","chaindepth":1}', '{"executionId":"01a2c549-a4b8-74af-96f8-d9ac8e29d94e","hookId":"d36be649-4248-4e06-ac18-f38ea1119dfe","hookName":"queued","eventId":"01a2c549-a4ae-7482-8afb-44c41534c10b","eventType":"deploy:requested","actions":[{"type":"custom","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"handler":"deploy"}}]}'),
	(42, '01a2c549-a4b8-74a0-ba09-d5b1d23859ea', 'workflow:approval-requested', 'WF-1', '2026-12-30 04:51:07.574+00', '01a2c549-a47f-74ec-8a67-485ee0a8a41b', 'workflow/WF-1', 4, true, 178, '{"specversion":"1.0","source":"hookline/orchestrator","causationid":"01a2c549-a4a1-745e-9ad7-944a646f1796","executionid":"0b45ab56-3a8f-5619-8bd8-516a325d76ef","chaindepth":1}', '{"workflowId":"WF-1","template":"feature","requestId":"CR-7","stageIndex":0,"stageName":"plan","chainIds":[],"prompt":"Build it? Approve with \"hookline workflow approve WF-1\""}'),
	(43, '01a2c549-a4c1-748e-b660-86eebcda3fa1', 'help:wanted', NULL, '2026-12-30 04:51:07.584+00', '01a2c549-a4c1-748e-b660-86eebcda3fa1', NULL, NULL, true, 2, '{"specversion":"1.0","source":"hookline/api","chaindepth":0}', '{}'),
	(44, '01a2c549-a4c6-7433-bee3-085e57dae643', 'execution:triggered', NULL, '2026-12-30 04:51:07.59+00', '01a2c549-a4c1-748e-b660-86eebcda3fa1', 'execution/01a2c549-a4c6-7448-96bc-7ab9707448f5', 1, false, 363, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-a4c1-748e-b660-86eebcda3fa1","executionid":"01a2c549-a4c6-7448-96bc-7ab9707448f5","chaindepth":1}', '{"executionId":"01a2c549-a4c6-7448-96bc-7ab9707448f5","hookId":"106a5842-fc5f-4e6f-a631-76285ed1516d","hookName":"help","eventId":"01a2c549-a4c1-748e-b660-86eebcda3fa1","eventType":"help:wanted","actions":[{"type":"spawn_agent","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"role":"helper","prompt":"Help."}}]}'),
	(45, 'b4cd2136-c3d1-5f69-85e4-2accece9ad8d', 'message:posted', 'inbox:control', '2026-12-30 04:51:07.589+00', '01a2c549-a47f-74ec-8a67-485ee0a8a41b', 'message/01a2c549-a4c2-7458-8a2f-63471bcd5a22', 1, true, 345, '{"specversion":"1.0","source":"hookline/orchestrator","causationid":"01a2c549-a4b8-74a0-ba09-d5b1d23859ea","executionid":"0b45ab56-3a8f-5619-8bd8-516a325d76ef","chaindepth":1}', '{"messageId":"01a2c549-a4c2-7458-8a2f-63471bcd5a22","target":"control","role":"control","content":"Workflow WF-1 waits for a person in stage plan. Build it? Approve with \"hookline workflow approve WF-1\"","metadata":{"eventId":"01a2c549-a4b8-74a0-ba09-d5b1d23859ea","eventType":"workflow:approval-requested","subject":"WF-1"},"from":"hookline"}'),
	(46, '01a2c549-a4cd-7499-9230-0a7fec2d3803', 'action:claimed', NULL, '2026-12-30 04:51:07.597+00', '01a2c549-a4a6-74ea-86f6-96297abd1a14', 'execution/01a2c549-a4b1-74aa-926c-5361f22c0d64', 2, false, 106, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-a4a6-74ea-86f6-96297abd1a14","executionid":"01a2c549-a4b1-74aa-926c-5361f22c0d64","chaindepth":1}', '{"action":0,"attempt":1,"worker":"command-worker@vm:29644","nonce":"ff5122df-1f5e-4052-9aef-c5d475c164fc"}'),
	(47, '01a2c549-a4d0-74ee-9270-6601451f2fc4', 'action:claimed', NULL, '2026-12-30 04:51:07.6+00', '01a2c549-a4c1-748e-b660-86eebcda3fa1', 'execution/01a2c549-a4c6-7448-96bc-7ab9707448f5', 2, false, 105, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-a4c1-748e-b660-86eebcda3fa1","executionid":"01a2c549-a4c6-7448-96bc-7ab9707448f5","chaindepth":1}', '{"action":0,"attempt":1,"worker":"agent-spawner@vm:29646","nonce":"ddc2bb8f-d373-4eb9-bc8c-9df1528a444c"}'),
	(48, '01a2c549-a4dd-74bd-8ade-e8dd5f43f3cc', 'action:finished', NULL, '2026-12-30 04:51:07.613+00', 'build-1', 'execution/01a2c549-a4a5-746d-9a9a-b9c05143af13', 3, false, 107, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"build-1","executionid":"01a2c549-a4a5-746d-9a9a-b9c05143af13","chaindepth":1}', '{"result":{"action":0,"attempt":1,"status":"succeeded","output":{"stdout":"web","stderr":"","exitCode":0}}}'),
	(49, 'ae07aa50-2702-5c70-a4ff-0f9e1319c810', 'session:created', 'role:helper', '2026-12-30 04:51:07.625+00', '01a2c549-a4c1-748e-b660-86eebcda3fa1', 'session/01a2c549-a4e4-7435-92ee-b966f51cb185', 1, true, 179, '{"specversion":"1.0","source":"hookline/orchestrator","causationid":"01a2c549-a4c1-748e-b660-86eebcda3fa1","executionid":"01a2c549-a4c6-7448-96bc-7ab9707448f5","chaindepth":1}', '{"sessionId":"01a2c549-a4e4-7435-92ee-b966f51cb185","role":"helper","context":{},"prompt":"Help.","variables":{"timestamp":"2026-12-30T04:51:07.584Z","triggerType":"help:wanted"}}'),
	(54, '230abb1f-3bcd-53c7-8de8-b0ee0e84625c', 'build:ended', NULL, '2026-12-30 04:51:07.646+00', 'build-1', NULL, NULL, true, 2, '{"specversion":"1.0","source":"hookline/api","causationid":"build-1","executionid":"01a2c549-a4a5-746d-9a9a-b9c05143af13","chaindepth":1}', '{}'),
	(56, '01a2c549-a537-7490-a2fd-fa045e26ac36', 'action:transcribed', NULL, '2026-12-30 04:51:07.703+00', '01a2c549-a4c1-748e-b660-86eebcda3fa1', 'transcript/01a2c549-a4e4-7435-92ee-b966f51cb185', 1, false, 203, '{"specversion":"1.0","source":"hookline/orchestrator","causationid":"ae07aa50-2702-5c70-a4ff-0f9e1319c810","executionid":"01a2c549-a4c6-7448-96bc-7ab9707448f5","chaindepth":1}', '{"entries":[{"time":"2026-12-30T04:51:07.681Z","kind":"prompt","text":"Help.\n\n## How to finish\n\nPrint your answer, and exit.\n"},{"time":"2026-12-30T04:51:07.695Z","kind":"stdout","text":"hello\n"}]}'),
	(50, '01a2c549-a4e7-74fc-8a59-cb012d67cd91', 'action:claimed', NULL, '2026-12-30 04:51:07.623+00', 'build-1', 'execution/01a2c549-a4a5-746d-9a9a-b9c05143af13', 4, false, 101, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"build-1","executionid":"01a2c549-a4a5-746d-9a9a-b9c05143af13","chaindepth":1}', '{"action":1,"attempt":1,"worker":"messenger@vm:29651","nonce":"848aa937-ccec-4cc1-8307-da655955fb3e"}'),
	(51, '01a2c549-a4f9-742f-b20a-3c69e6992c21', 'execution:succeeded', NULL, '2026-12-30 04:51:07.641+00', '01a2c549-a4c1-748e-b660-86eebcda3fa1', 'execution/01a2c549-a4c6-7448-96bc-7ab9707448f5', 3, true, 312, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-a4c1-748e-b660-86eebcda3fa1","executionid":"01a2c549-a4c6-7448-96bc-7ab9707448f5","chaindepth":1}', '{"executionId":"01a2c549-a4c6-7448-96bc-7ab9707448f5","hookId":"106a5842-fc5f-4e6f-a631-76285ed1516d","hookName":"help","eventId":"01a2c549-a4c1-748e-b660-86eebcda3fa1","eventType":"help:wanted","result":{"action":0,"attempt":1,"status":"succeeded","output":{"sessionId":"01a2c549-a4e4-7435-92ee-b966f51cb185"}}}'),
	(52, '01a2c549-a4fd-745e-969a-c5b618c619b2', 'execution:failed', NULL, '2026-12-30 04:51:07.645+00', '01a2c549-a4a6-74ea-86f6-96297abd1a14', 'execution/01a2c549-a4b1-74aa-926c-5361f22c0d64', 3, true, 364, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"01a2c549-a4a6-74ea-86f6-96297abd1a14","executionid":"01a2c549-a4b1-74aa-926c-5361f22c0d64","chaindepth":1}', '{"executionId":"01a2c549-a4b1-74aa-926c-5361f22c0d64","hookId":"c1481e2e-b555-4a92-8a5a-8c8683c0b974","hookName":"fails","eventId":"01a2c549-a4a6-74ea-86f6-96297abd1a14","eventType":"deps:changed","error":"command: exited with code 3","result":{"action":0,"attempt":1,"status":"failed","error":"exited with code 3","output":{"stdout":"","stderr":"","exitCode":3}}}'),
	(53, '01a2c549-a4fd-74d8-b289-f06219b1c9d3', 'session:started', 'role:helper', '2026-12-30 04:51:07.645+00', '01a2c549-a4c1-748e-b660-86eebcda3fa1', 'session/01a2c549-a4e4-7435-92ee-b966f51cb185', 2, true, 198, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"ae07aa50-2702-5c70-a4ff-0f9e1319c810","executionid":"01a2c549-a4c6-7448-96bc-7ab9707448f5","chaindepth":1}', '{"sessionId":"01a2c549-a4e4-7435-92ee-b966f51cb185","role":"helper","runner":"echo","claim":{"action":0,"attempt":1,"worker":"agent-spawner@vm:29646","nonce":"dd9fbec5-8e1e-4898-9281-6f60739d468d"}}'),
	(55, '01a2c549-a50b-7487-be17-356f09cf9f89', 'execution:succeeded', NULL, '2026-12-30 04:51:07.659+00', 'build-1', 'execution/01a2c549-a4a5-746d-9a9a-b9c05143af13', 5, true, 286, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"build-1","executionid":"01a2c549-a4a5-746d-9a9a-b9c05143af13","chaindepth":1}', '{"executionId":"01a2c549-a4a5-746d-9a9a-b9c05143af13","hookId":"44575cf5-b285-42d7-9644-bf54a517dcef","hookName":"build","eventId":"build-1","eventType":"build:requested","result":{"action":1,"attempt":1,"status":"succeeded","output":{"eventId":"230abb1f-3bcd-53c7-8de8-b0ee0e84625c"}}}'),
	(57, '01a2c549-a53b-7428-96b6-fa41bb6ca084', 'session:completed', 'role:helper', '2026-12-30 04:51:07.707+00', '01a2c549-a4c1-748e-b660-86eebcda3fa1', 'session/01a2c549-a4e4-7435-92ee-b966f51cb185', 3, true, 121, '{"specversion":"1.0","source":"hookline/hook-dispatcher","causationid":"ae07aa50-2702-5c70-a4ff-0f9e1319c810","executionid":"01a2c549-a4c6-7448-96bc-7ab9707448f5","chaindepth":1}', '{"sessionId":"01a2c549-a4e4-7435-92ee-b966f51cb185","role":"helper","output":{"stdout":"hello","stderr":"","exitCode":0}}');

INSERT INTO hookline.executions VALUES
	('4aa8be4c-426b-5f60-bbcc-4d9abcf2093f', 16, '20f65c28-671b-4093-bc5b-f23acc7c6f37', '01a2c549-a360-74e5-aed6-cf7d2056557e', 'login/001-form', 'succeeded', '{"trigger":{"executionId":"4aa8be4c-426b-5f60-bbcc-4d9abcf2093f","hookId":"20f65c28-671b-4093-bc5b-f23acc7c6f37","hookName":"check","eventId":"01a2c549-a360-74e5-aed6-cf7d2056557e","eventType":"task:submitted","awaitedBy":"chain/login"},"status":"succeeded","triggeredAt":"2026-12-30T04:51:07.238Z","steps":[{"action":{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"true"}},"status":"succeeded","attempts":1,"earlierAttempts":0,"failures":0,"startedAt":"2026-12-30T04:51:07.246Z","output":{"stdout":"","stderr":"","exitCode":0},"completedAt":"2026-12-30T04:51:07.282Z"}],"current":0,"cancelling":false,"hold":{"action":0,"attempt":1,"worker":"command-worker@vm:29644","nonce":"448897fc-bbdb-4b61-8e38-17208f190123","state":"settled"},"completedAt":"2026-12-30T04:51:07.282Z"}', 1798606267238, 44),
	('01a2c549-a3e8-7423-8611-2964aab1b989', 25, '8ceb06f3-247b-402e-84d5-01259c73de2a', '01a2c549-a3e2-74da-8294-2ec5f1c348a9', 'login/002-session', 'succeeded', '{"trigger":{"executionId":"01a2c549-a3e8-7423-8611-2964aab1b989","hookId":"8ceb06f3-247b-402e-84d5-01259c73de2a","hookName":"tell-control","eventId":"01a2c549-a3e2-74da-8294-2ec5f1c348a9","eventType":"task:blocked"},"status":"succeeded","triggeredAt":"2026-12-30T04:51:07.368Z","steps":[{"action":{"type":"post_message","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"target":"control","content":"{{taskId}} is blocked"}},"status":"succeeded","attempts":1,"earlierAttempts":0,"failures":0,"startedAt":"2026-12-30T04:51:07.374Z","output":{"messageId":"01a2c549-a406-74aa-be1f-4eeb5f71e0f9"},"completedAt":"2026-12-30T04:51:07.410Z"}],"current":0,"cancelling":false,"hold":{"action":0,"attempt":1,"worker":"messenger@vm:29651","nonce":"161ba79c-6253-4bee-81bf-af05498e8600","state":"settled"},"completedAt":"2026-12-30T04:51:07.410Z"}', 1798606267368, 42),
	('0b45ab56-3a8f-5619-8bd8-516a325d76ef', 32, '5a096218-a4a6-4d8c-8651-975b45ae3347', '01a2c549-a47f-74a4-bafe-f2a36f2635db', 'WF-1', 'succeeded', '{"trigger":{"executionId":"0b45ab56-3a8f-5619-8bd8-516a325d76ef","hookId":"5a096218-a4a6-4d8c-8651-975b45ae3347","hookName":"feature/plan.onEnter","eventId":"01a2c549-a47f-74a4-bafe-f2a36f2635db","eventType":"stage:entered","awaitedBy":"workflow/WF-1"},"status":"succeeded","triggeredAt":"2026-12-30T04:51:07.524Z","steps":[{"action":{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"echo planning"}},"status":"succeeded","attempts":1,"earlierAttempts":0,"failures":0,"startedAt":"2026-12-30T04:51:07.533Z","output":{"stdout":"planning","stderr":"","exitCode":0},"completedAt":"2026-12-30T04:51:07.553Z"}],"current":0,"cancelling":false,"hold":{"action":0,"attempt":1,"worker":"command-worker@vm:29644","nonce":"b091052b-2bb8-4761-b425-9d3772091610","state":"settled"},"completedAt":"2026-12-30T04:51:07.553Z"}', 1798606267524, 29),
	('01a2c549-a4a5-746d-9a9a-b9c05143af13', 36, '44575cf5-b285-42d7-9644-bf54a517dcef', 'build-1', NULL, 'succeeded', '{"trigger":{"executionId":"01a2c549-a4a5-746d-9a9a-b9c05143af13","hookId":"44575cf5-b285-42d7-9644-bf54a517dcef","hookName":"build","eventId":"build-1","eventType":"build:requested"},"status":"succeeded","triggeredAt":"2026-12-30T04:51:07.557Z","steps":[{"action":{"type":"command","id":"make","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"echo {{target}}"}},"status":"succeeded","attempts":1,"earlierAttempts":0,"failures":0,"startedAt":"2026-12-30T04:51:07.563Z","output":{"stdout":"web","stderr":"","exitCode":0},"completedAt":"2026-12-30T04:51:07.613Z"},{"action":{"type":"emit_event","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"eventType":"build:ended"}},"status":"succeeded","attempts":1,"earlierAttempts":0,"failures":0,"startedAt":"2026-12-30T04:51:07.623Z","output":{"eventId":"230abb1f-3bcd-53c7-8de8-b0ee0e84625c"},"completedAt":"2026-12-30T04:51:07.659Z"}],"current":1,"cancelling":false,"hold":{"action":1,"attempt":1,"worker":"messenger@vm:29651","nonce":"848aa937-ccec-4cc1-8307-da655955fb3e","state":"settled"},"completedAt":"2026-12-30T04:51:07.659Z"}', 1798606267557, 102),
	('01a2c549-a4b8-74af-96f8-d9ac8e29d94e', 41, 'd36be649-4248-4e06-ac18-f38ea1119dfe', '01a2c549-a4ae-7482-8afb-44c41534c10b', NULL, 'queued', '{"trigger":{"executionId":"01a2c549-a4b8-74af-96f8-d9ac8e29d94e","hookId":"d36be649-4248-4e06-ac18-f38ea1119dfe","hookName":"queued","eventId":"01a2c549-a4ae-7482-8afb-44c41534c10b","eventType":"deploy:requested"},"status":"queued","triggeredAt":"2026-12-30T04:51:07.576Z","steps":[{"action":{"type":"custom","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"handler":"deploy"}},"status":"queued","attempts":0,"earlierAttempts":0,"failures":0}],"current":0,"cancelling":false}', 1798606267576, NULL),
	('01a2c549-a4b1-74aa-926c-5361f22c0d64', 40, 'c1481e2e-b555-4a92-8a5a-8c8683c0b974', '01a2c549-a4a6-74ea-86f6-96297abd1a14', NULL, 'failed', '{"trigger":{"executionId":"01a2c549-a4b1-74aa-926c-5361f22c0d64","hookId":"c1481e2e-b555-4a92-8a5a-8c8683c0b974","hookName":"fails","eventId":"01a2c549-a4a6-74ea-86f6-96297abd1a14","eventType":"deps:changed"},"status":"failed","triggeredAt":"2026-12-30T04:51:07.569Z","steps":[{"action":{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"exit 3"}},"status":"failed","attempts":1,"earlierAttempts":0,"failures":1,"startedAt":"2026-12-30T04:51:07.597Z","output":{"stdout":"","stderr":"","exitCode":3},"error":"exited with code 3","completedAt":"2026-12-30T04:51:07.645Z"}],"current":0,"cancelling":false,"hold":{"action":0,"attempt":1,"worker":"command-worker@vm:29644","nonce":"ff5122df-1f5e-4052-9aef-c5d475c164fc","state":"settled"},"completedAt":"2026-12-30T04:51:07.645Z","error":"command: exited with code 3"}', 1798606267569, 76),
	('01a2c549-a4c6-7448-96bc-7ab9707448f5', 44, '106a5842-fc5f-4e6f-a631-76285ed1516d', '01a2c549-a4c1-748e-b660-86eebcda3fa1', NULL, 'succeeded', '{"trigger":{"executionId":"01a2c549-a4c6-7448-96bc-7ab9707448f5","hookId":"106a5842-fc5f-4e6f-a631-76285ed1516d","hookName":"help","eventId":"01a2c549-a4c1-748e-b660-86eebcda3fa1","eventType":"help:wanted"},"status":"succeeded","triggeredAt":"2026-12-30T04:51:07.590Z","steps":[{"action":{"type":"spawn_agent","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"role":"helper","prompt":"Help."}},"status":"succeeded","attempts":1,"earlierAttempts":0,"failures":0,"startedAt":"2026-12-30T04:51:07.600Z","output":{"sessionId":"01a2c549-a4e4-7435-92ee-b966f51cb185"},"completedAt":"2026-12-30T04:51:07.641Z"}],"current":0,"cancelling":false,"hold":{"action":0,"attempt":1,"worker":"agent-spawner@vm:29646","nonce":"ddc2bb8f-d373-4eb9-bc8c-9df1528a444c","state":"settled"},"completedAt":"2026-12-30T04:51:07.641Z"}', 1798606267590, 51);

INSERT INTO hookline.hooks VALUES
	('d36be649-4248-4e06-ac18-f38ea1119dfe', 4, 'queued', false, '{"executionCount":0,"createdAt":"2026-12-30T04:51:06.425Z","modifiedAt":"2026-12-30T04:51:06.425Z","hook":{"id":"d36be649-4248-4e06-ac18-f38ea1119dfe","name":"queued","enabled":true,"triggers":["deploy:requested"],"when":{},"timing":"after","actions":[{"type":"custom","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"handler":"deploy"}}],"written":{"name":"queued","trigger":"deploy:requested","actions":[{"type":"custom","handler":"deploy"}]},"file":".hookline/hooks.yaml","index":2},"version":1}'),
	('106a5842-fc5f-4e6f-a631-76285ed1516d', 6, 'help', false, '{"executionCount":1,"createdAt":"2026-12-30T04:51:06.425Z","modifiedAt":"2026-12-30T04:51:06.425Z","hook":{"id":"106a5842-fc5f-4e6f-a631-76285ed1516d","name":"help","enabled":true,"triggers":["help:wanted"],"when":{},"timing":"after","actions":[{"type":"spawn_agent","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"role":"helper","prompt":"Help."}}],"written":{"name":"help","trigger":"help:wanted","actions":[{"type":"spawn_agent","role":"helper","prompt":"Help."}]},"file":".hookline/hooks.yaml","index":4},"version":1,"lastExecutedAt":"2026-12-30T04:51:07.641Z"}'),
	('20f65c28-671b-4093-bc5b-f23acc7c6f37', 5, 'check', false, '{"executionCount":1,"createdAt":"2026-12-30T04:51:06.425Z","modifiedAt":"2026-12-30T04:51:06.425Z","hook":{"id":"20f65c28-671b-4093-bc5b-f23acc7c6f37","name":"check","enabled":true,"triggers":["task:submitted"],"when":{},"timing":"before","actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"true"}}],"written":{"name":"check","trigger":"task:submit","timing":"before","actions":[{"type":"command","command":"true"}]},"file":".hookline/hooks.yaml","index":3},"version":1,"lastExecutedAt":"2026-12-30T04:51:07.282Z"}'),
	('8ceb06f3-247b-402e-84d5-01259c73de2a', 9, 'tell-control', false, '{"executionCount":1,"createdAt":"2026-12-30T04:51:07.109Z","modifiedAt":"2026-12-30T04:51:07.109Z","hook":{"id":"8ceb06f3-247b-402e-84d5-01259c73de2a","name":"tell-control","enabled":true,"triggers":["task:blocked"],"when":{},"timing":"after","actions":[{"type":"post_message","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"target":"control","content":"{{taskId}} is blocked"}}],"written":{"id":"8ceb06f3-247b-402e-84d5-01259c73de2a","name":"tell-control","enabled":true,"trigger":"task:blocked","actions":[{"type":"post_message","target":"control","content":"{{taskId}} is blocked"}]},"index":0},"version":1,"switchedOff":false,"lastExecutedAt":"2026-12-30T04:51:07.410Z"}'),
	('5a096218-a4a6-4d8c-8651-975b45ae3347', 32, 'feature/plan.onEnter', true, '{"executionCount":1,"lastExecutedAt":"2026-12-30T04:51:07.553Z"}'),
	('c1481e2e-b555-4a92-8a5a-8c8683c0b974', 3, 'fails', false, '{"executionCount":0,"createdAt":"2026-12-30T04:51:06.425Z","modifiedAt":"2026-12-30T04:51:06.425Z","hook":{"id":"c1481e2e-b555-4a92-8a5a-8c8683c0b974","name":"fails","enabled":true,"triggers":["deps:changed"],"when":{},"timing":"after","actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"exit 3"}}],"written":{"name":"fails","trigger":"deps:changed","actions":[{"type":"command","command":"exit 3"}]},"file":".hookline/hooks.yaml","index":1},"version":1,"lastExecutedAt":"2026-12-30T04:51:07.645Z"}'),
	('44575cf5-b285-42d7-9644-bf54a517dcef', 2, 'build', false, '{"executionCount":1,"createdAt":"2026-12-30T04:51:06.425Z","modifiedAt":"2026-12-30T04:51:06.425Z","hook":{"id":"44575cf5-b285-42d7-9644-bf54a517dcef","name":"build","enabled":true,"triggers":["build:requested"],"when":{},"timing":"after","actions":[{"type":"command","id":"make","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"echo {{target}}"}},{"type":"emit_event","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":true,"fields":{"eventType":"build:ended"}}],"written":{"name":"build","trigger":"build:requested","actions":[{"type":"command","id":"make","command":"echo {{target}}"},{"type":"emit_event","eventType":"build:ended"}]},"file":".hookline/hooks.yaml","index":0},"version":1,"lastExecutedAt":"2026-12-30T04:51:07.659Z"}');

INSERT INTO hookline.listeners VALUES
	('audit', '{deploy:*}', 8, 'h', '2026-12-30 04:51:13.090587+00');

INSERT INTO hookline.messages VALUES
	('01a2c549-a406-74aa-be1f-4eeb5f71e0f9', 27, 'control', 'control', NULL, NULL, '{"messageId":"01a2c549-a406-74aa-be1f-4eeb5f71e0f9","target":"control","content":"002-session is blocked","metadata":{},"from":"tell-control","postedAt":"2026-12-30T04:51:07.399Z","position":27}'),
	('01a2c549-a4c2-7458-8a2f-63471bcd5a22', 45, 'control', 'control', NULL, NULL, '{"messageId":"01a2c549-a4c2-7458-8a2f-63471bcd5a22","target":"control","content":"Workflow WF-1 waits for a person in stage plan. Build it? Approve with \"hookline workflow approve WF-1\"","metadata":{"eventId":"01a2c549-a4b8-74a0-ba09-d5b1d23859ea","eventType":"workflow:approval-requested","subject":"WF-1"},"from":"hookline","postedAt":"2026-12-30T04:51:07.589Z","position":45}');

INSERT INTO hookline.migrations VALUES
	(1, 1000000000001, 'Events1000000000001'),
	(2, 1000000000002, 'ExecutionTimes1000000000002');

INSERT INTO hookline.open_streams VALUES
	('execution/01a2c549-a4b8-74af-96f8-d9ac8e29d94e', 41);

INSERT INTO hookline.sessions VALUES
	('01a2c549-a4e4-7435-92ee-b966f51cb185', 49, 'helper', 'completed', 53, 57, '{"session":{"sessionId":"01a2c549-a4e4-7435-92ee-b966f51cb185","role":"helper","status":"completed","context":{},"prompt":"Help.","createdAt":"2026-12-30T04:51:07.625Z","runner":"echo","startedAt":"2026-12-30T04:51:07.645Z","output":{"stdout":"hello","stderr":"","exitCode":0},"completedAt":"2026-12-30T04:51:07.707Z"},"cancelling":false,"isCall":false,"hold":{"action":0,"attempt":1,"worker":"agent-spawner@vm:29646","nonce":"dd9fbec5-8e1e-4898-9281-6f60739d468d","state":"settled"}}');

INSERT INTO hookline.settings VALUES
	('token-key', '643f2b7d-382f-40d1-9818-1c59d2a2e83a4752c485-cab0-465f-ac18-b67c1540b8cb'),
	('api-url', 'http://127.0.0.1:46081');

INSERT INTO hookline.sightings VALUES
	('choices', 'file-watch', '{"globs":[],"honoursIgnores":true,"ignoresCase":false}'),
	('choices', 'spec-watch', '{"globs":["specs/*/spec.md","specs/*/plan.md","specs/*/design.md","specs/*/research.md","specs/*/tasks.md","specs/*/implementation.md","specs/*/data-model.md","specs/*/analysis.md","specs/*/checklists/*.md"],"honoursIgnores":false,"ignoresCase":true}');

INSERT INTO hookline.tasks VALUES
	('login/001-form', 11, 'login', 'done', '{"id":"001-form","chainId":"login","title":"Zoë’s 001-form","body":"","metadata":{},"status":"done","rejections":0,"createdAt":"2026-12-30T04:51:07.196Z","updatedAt":"2026-12-30T04:51:07.338Z"}'),
	('login/002-session', 12, 'login', 'blocked', '{"id":"002-session","chainId":"login","title":"Zoë’s 002-session","body":"","metadata":{},"status":"blocked","rejections":0,"createdAt":"2026-12-30T04:51:07.205Z","updatedAt":"2026-12-30T04:51:07.361Z","reason":"No keys"}');

INSERT INTO hookline.workflows VALUES
	('WF-1', 29, 'active', '{"id":"WF-1","definition":{"name":"feature","stages":[{"name":"plan","gate":{"type":"human_approval","prompt":"Build it?","options":[],"agentTriggered":false},"hooks":{"onEnter":{"id":"5a096218-a4a6-4d8c-8651-975b45ae3347","name":"feature/plan.onEnter","actions":[{"type":"command","retry":{"attempts":1,"backoff":1000},"blocking":true,"timeout":600000,"repeatable":false,"fields":{"command":"echo planning"}}]}}},{"name":"verify","gate":{"type":"verification_pass","commands":["true"]},"hooks":{"verification":{"id":"f960b90e-984e-467d-8050-9868fcaaacf9","name":"feature/verify.verification","actions":[{"type":"command","timeout":600000,"retry":{"attempts":1,"backoff":1000},"blocking":true,"repeatable":false,"fields":{"command":"true"}}]}}}],"variables":[],"needs":[],"file":".hookline/workflows/feature.yaml"},"requestId":"CR-7","variables":{},"status":"active","createdAt":"2026-12-30T04:51:07.517Z","updatedAt":"2026-12-30T04:51:07.574Z","stageIndex":0,"visits":[{"enteredAt":"2026-12-30T04:51:07.517Z","told":[],"isAsked":true}],"chains":[],"requests":1,"left":[],"run":{"phase":"onEnter","number":1,"hookId":"5a096218-a4a6-4d8c-8651-975b45ae3347"}}');

SELECT pg_catalog.setval('hookline.migrations_id_seq', 2, true);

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

CREATE INDEX executions_triggered_at_hook_id_status_duration_idx ON hookline.executions USING btree (triggered_at) INCLUDE (hook_id, status, duration);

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
