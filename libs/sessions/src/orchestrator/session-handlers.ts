import { Injectable } from '@nestjs/common';
import { agentCall } from '#actions';
import {
  canonicalRole,
  canRelease,
  HooklineError,
  isUnfinished,
  NAME,
  streamName,
  taskSubject,
} from '#contracts';
import type { Config, Fact } from '#contracts';
import type { Page } from '#engine/api';
import { Bus } from '#engine/bus';
import { CommandRunner, JobControl, SOURCE } from '#engine/commands';
import {
  awaitNews,
  checkedJson,
  equalAndContaining,
  pageFrom,
  ReadModels,
  scopedId,
  withCommandsOpenTo,
} from '#engine/http';
import type { Caller, Handlers } from '#engine/http';
import { draft, EventStore, newId } from '#engine/store';
import { CurrentDefinitions } from '#hooks/orchestrator';
import { isTaskFact } from '#tasks';
import { SESSION_ROUTES } from '../api/routes.js';
import type { Session, SessionDetail, TranscriptEntry } from '../api/views.js';
import { needsWorktree } from '../default-worktree.js';
import { SESSIONS } from '../event-store/read-models.js';
import type { SessionStart } from '../session-facts.js';
import { foldSession, SESSION } from '../session.js';
import type { SessionState } from '../session.js';
import { AgentList } from './agent-list.js';
import { findOwner } from './find-owner.js';
import { readSession } from './read-session.js';
import { SessionStreams } from './session-streams.js';
import { requestWorktree } from './worktree-requests.js';

type Transcribed = Fact<'@session:transcribed', { entries: TranscriptEntry[] }>;

@Injectable()
export class SessionHandlers {
  constructor(
    private readonly store: EventStore,
    private readonly bus: Bus,
    private readonly models: ReadModels,
    private readonly runner: CommandRunner,
    private readonly jobs: JobControl,
    private readonly definitions: CurrentDefinitions,
    private readonly sessions: SessionStreams,
    private readonly agents: AgentList,
  ) {}

  readonly routes: Handlers<typeof SESSION_ROUTES> = {
    'POST /v1/sessions': async ({ caller, body }) => {
      const { context = {}, prompt, worktree, wait } = body;
      if ((body.call || worktree === false) && caller.scope?.sessionId !== undefined) {
        throw new HooklineError(
          'forbidden',
          "an agent can spawn a role, but not choose that role's runner, permissions or checkout",
        );
      }
      const call = body.call && checkedJson(agentCall, body.call, 'call');
      const forGuard = caller.scope?.isGuard;
      const awaited: true | undefined =
        (wait === true && caller.scope !== undefined && caller.scope.sessionId === undefined) || undefined;
      const [sessionId, role] = [newId(), canonicalRole(body.role)];
      const [taskId, chainId] = (['taskId', 'chainId'] as const).map((name) => {
        const given = body[name] ?? context[name];
        return typeof given === 'string' && NAME.test(given) ? given : scopedId(caller, name);
      });
      const subject =
        taskId === undefined ? (caller.scope?.subject ?? `role:${role}`) : taskSubject(taskId, chainId);
      const { event: _, steps: __, secrets: ___, ...variables } = caller.scope?.variables ?? {};
      const start = {
        sessionId,
        role,
        taskId,
        chainId,
        context,
        prompt,
        variables,
        worktree,
        call,
        forGuard,
        awaited,
      };
      const { config } = await this.definitions.read();
      if (await this.needsWorktree(config, start)) start.worktree = true;
      await requestWorktree(this.store, config, { subject, data: start }, caller.scope?.cause);
      const owner = await findOwner(this.store, caller.scope?.cause, start);
      const workflowId = owner && 'version' in owner ? owner.subject : scopedId(caller, 'workflowId');

      const { events, receipts } = await this.runner.run(SESSION, caller, {
        stream: streamName('session', sessionId),
        opens: true,
        gather: () => ({ type: 'session:created', subject, data: { ...start, workflowId, owner } }),
      });
      return { ...(foldSession(events) as SessionState).session, events: receipts };
    },

    'GET /v1/sessions': async ({ query }) => {
      await this.models.catchUp();
      const { role, search, status } = query;
      const filter = { role: equalAndContaining(role && canonicalRole(role), search), status };
      const { items, next } = await this.models.page(SESSIONS, query, filter);
      return { items: await this.withWaitReasons(items.map(({ state }) => state.session)), next };
    },

    'GET /v1/sessions/:id': async ({ caller, id }) => {
      const { session } = await readSession(this.store, id);
      const allowed: SessionDetail['allowed'] = isUnfinished(session.status) ? ['cancel'] : [];
      if (canRelease(session.status)) allowed.push('release');
      const [explained = session] = await this.withWaitReasons([session]);
      return withCommandsOpenTo(
        caller,
        { ...explained, allowed },
        (verb) => SESSION_ROUTES[`POST /v1/sessions/:id/${verb}`],
      );
    },

    'POST /v1/sessions/:id/cancel': ({ caller, id }) => this.control(caller, 'cancel', id),

    'POST /v1/sessions/:id/release': ({ caller, id }) => this.control(caller, 'release', id),

    'GET /v1/sessions/:id/transcript': ({ caller, id, query }) =>
      awaitNews(
        this.bus,
        ['committed'],
        caller,
        () => this.transcript(id, Number(query.after ?? 0)),
        ({ items, next }) => !query.wait || items.length > 0 || next === null,
      ),

    'POST /v1/sessions/:id/transcript': async ({ caller: { scope }, id, body }) => {
      if (scope?.sessionId !== id)
        throw new HooklineError('forbidden', "only a session's own token can add to its transcript");
      const { part, entries } = body;
      const fact: Transcribed = { type: '@session:transcribed', data: { entries } };
      const events = [draft(fact, { source: SOURCE, time: new Date().toISOString(), cause: scope.cause })];
      // The part's number is the stream's version, so a part that is sent twice is stored once.
      await this.store.append({ events, stream: { name: streamName('transcript', id), version: part } });
      return {};
    },

    'GET /v1/agents': async ({ query }) => pageFrom(await this.agents.read(), query),
  };

  private async transcript(id: string, after: number): Promise<Page<TranscriptEntry>> {
    // The session is read before its transcript, which is complete by the time that the session ends.
    const { session } = await readSession(this.store, id);
    const stream = streamName('transcript', session.sessionId);
    const parts = await this.store.readStreamAfter<Transcribed>(stream, after);
    const pruned =
      parts.length === 0 && !isUnfinished(session.status) && (await this.store.pruned.find(stream));
    if (pruned)
      return {
        items: [{ time: pruned.time, kind: 'note', text: 'This transcript was pruned.' }],
        next: null,
      };
    return {
      items: parts.flatMap(({ data }) => data.entries),
      next: isUnfinished(session.status) ? String(parts.at(-1)?.streamversion ?? after) : null,
    };
  }

  private async needsWorktree(config: Config, start: SessionStart['data']): Promise<boolean> {
    if (start.taskId === undefined || !needsWorktree(config, start)) return needsWorktree(config, start);
    const { events, sessions } = await this.sessions.supervised(taskSubject(start.taskId, start.chainId));
    const status = events.findLast(isTaskFact)?.data.task.status;
    return needsWorktree(config, start, { status, earlier: sessions.map(({ created }) => created.data) });
  }

  private async control({ scope, user }: Caller, verb: 'cancel' | 'release', id: string): Promise<Session> {
    const { created } = await readSession(this.store, id);
    if (scope && (scope.sessionId !== undefined || scope.cause.executionid !== created.executionid)) {
      throw new HooklineError(
        'forbidden',
        'only a person, or the execution that spawned it, can cancel a session',
      );
    }
    await this.jobs.send(verb, streamName('session', created.data.sessionId), user);
    return (await readSession(this.store, created.data.sessionId)).session;
  }

  private async withWaitReasons(sessions: Session[]): Promise<Session[]> {
    const streamOf = ({ sessionId }: Session): string => streamName('session', sessionId);
    const reasons = await this.jobs.explain(
      sessions.filter(({ status }) => status === 'waiting').map(streamOf),
    );
    return sessions.map((session) => ({
      ...session,
      waiting: session.waiting ?? reasons[streamOf(session)],
    }));
  }
}
