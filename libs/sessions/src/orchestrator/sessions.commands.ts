import { Command, CommandHandler } from '@nestjs/cqrs';
import type { ICommandHandler } from '@nestjs/cqrs';
import { agentCall } from '#actions';
import { canonicalRole, HooklineError, NAME, streamName, taskSubject } from '#contracts';
import { EventStore, newId } from '#engine/store';
import type { Committed } from '../../../engine/src/api/views.js';
import { Decisions } from '../../../engine/src/commands/decisions.js';
import { JobControl } from '../../../engine/src/commands/job-control.js';
import { Streams } from '../../../engine/src/commands/streams.js';
import { scopedId } from '../../../engine/src/http/caller.js';
import type { Caller } from '../../../engine/src/http/caller.js';
import { checkedJson } from '../../../engine/src/http/validation.js';
import { CurrentDefinitions } from '../../../hooks/src/orchestrator/current-definitions.js';
import { isTaskFact } from '../../../tasks/src/board.js';
import type { CreateSessionBody, PostMessageBody } from '../api/routes.js';
import type { Message, Session } from '../api/views.js';
import { needsWorktree } from '../default-worktree.js';
import type { SessionStart } from '../session-facts.js';
import { foldSession } from '../session.js';
import { findOwner } from './find-owner.js';
import { readSession } from './read-session.js';

export class CreateSession extends Command<Committed<Partial<Session>>> {
  constructor(
    readonly caller: Caller,
    readonly request: CreateSessionBody,
  ) {
    super();
  }
}

@CommandHandler(CreateSession)
class CreateSessionHandler implements ICommandHandler<CreateSession> {
  constructor(
    private readonly store: EventStore,
    private readonly decisions: Decisions,
    private readonly definitions: CurrentDefinitions,
    private readonly streams: Streams,
  ) {}

  async execute({ caller, request }: CreateSession): Promise<Committed<Partial<Session>>> {
    const { context = {}, prompt, worktree, wait } = request;
    if ((request.call || worktree === false) && caller.scope?.sessionId !== undefined) {
      throw new HooklineError(
        'forbidden',
        "an agent can spawn a role, but not choose that role's runner, permissions or checkout",
      );
    }
    const call = request.call && checkedJson(agentCall, request.call, 'call');
    const forGuard = caller.scope?.isGuard;
    const awaited: true | undefined =
      (wait === true && caller.scope !== undefined && caller.scope.sessionId === undefined) || undefined;
    const [sessionId, role] = [newId(), canonicalRole(request.role)];
    // Its task is the one that the request names, else its context, else the event that led here.
    const [taskId, chainId] = (['taskId', 'chainId'] as const).map((name) => {
      const given = request[name] ?? context[name];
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
    if (await this.needsWorktree(start)) start.worktree = true;
    const owner = await findOwner(this.store, caller.scope?.cause, start);
    const workflowId = owner && 'version' in owner ? owner.subject : scopedId(caller, 'workflowId');

    const { events, receipts } = await this.decisions.make<SessionStart>(caller, {
      stream: () => streamName('session', sessionId),
      opens: true,
      decide: () => [{ type: 'session:created', subject, data: { ...start, workflowId, owner } }],
    });
    return { ...foldSession(events)?.session, events: receipts };
  }

  private async needsWorktree(start: SessionStart['data']): Promise<boolean> {
    const { config } = await this.definitions.read();
    if (start.taskId === undefined || !needsWorktree(config, start)) return needsWorktree(config, start);
    const { events, sessions } = await this.streams.supervised(taskSubject(start.taskId, start.chainId));
    const status = events.findLast(isTaskFact)?.data.task.status;
    return needsWorktree(config, start, { status, earlier: sessions.map(({ created }) => created.data) });
  }
}

export class ControlSession extends Command<Session> {
  constructor(
    readonly caller: Caller,
    readonly verb: 'cancel' | 'release',
    readonly id: string,
  ) {
    super();
  }
}

@CommandHandler(ControlSession)
class ControlSessionHandler implements ICommandHandler<ControlSession> {
  constructor(
    private readonly store: EventStore,
    private readonly jobs: JobControl,
  ) {}

  async execute({ caller: { scope, user }, verb, id }: ControlSession): Promise<Session> {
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
}

export class PostMessage extends Command<Committed<Partial<Message>>> {
  constructor(
    readonly caller: Caller,
    readonly target: string,
    readonly message: PostMessageBody,
  ) {
    super();
  }
}

export const SESSION_COMMANDS = [CreateSessionHandler, ControlSessionHandler];
