import { Injectable } from '@nestjs/common';
import { SessionAccess } from '#access/orchestrator';
import { causedByEvent, HooklineError, taskNamedIn } from '#contracts';
import type { AttemptId } from '#contracts';
import type { Identity, Scope } from '#engine/http';
import { EventStore } from '#engine/store';
import { CurrentDefinitions } from '#hooks/orchestrator';
import { Secrets } from '#sdk/secrets';
import type { SessionFact } from '../session-facts.js';
import { foldSession } from '../session.js';
import { whyCannotMove } from '../task-sessions.js';
import { SessionStreams } from './session-streams.js';

@Injectable()
export class SessionTokens implements SessionAccess {
  constructor(
    private readonly store: EventStore,
    private readonly sessions: SessionStreams,
    private readonly definitions: CurrentDefinitions,
  ) {}

  async identify({ job, attempt }: AttemptId): Promise<Identity | undefined> {
    const history = await this.store.readStreams<SessionFact>(job);
    const [created] = history;
    const lease = foldSession(history)?.hold;
    if (created?.type !== 'session:created' || lease?.state !== 'running' || lease.attempt !== attempt)
      return undefined;

    const { sessionId, role, taskId, chainId, variables } = created.data;
    const { subject } = created;
    return {
      user: role,
      scope: {
        cause: causedByEvent(created),
        name: role,
        sessionId,
        subject,
        variables: { ...variables, taskId, chainId },
      },
    };
  }

  /** A session that was replaced or stopped keeps its token until its process ends, so that it can finish its transcript. */
  async refuseIfStopped({ sessionId, variables }: Scope): Promise<void> {
    const task = taskNamedIn(variables);
    if (sessionId === undefined || task === undefined) return;
    const { sessions } = await this.sessions.supervised(task);
    const session = sessions.find(({ created }) => created.data.sessionId === sessionId);
    const reason = session && whyCannotMove(session);
    if (reason !== undefined)
      throw new HooklineError(
        'forbidden',
        `this session may no longer move task ${task}, as ${reason}; end your turn`,
      );
  }

  async secrets(): Promise<Secrets> {
    return new Secrets((await this.definitions.read()).config.secrets);
  }
}
