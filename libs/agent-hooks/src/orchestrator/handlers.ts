import { Injectable } from '@nestjs/common';
import { DEFAULT_AGENT_HOOKS, HOOK_REQUESTED, streamName } from '#contracts';
import type { AgentFact, HooklineEvent } from '#contracts';
import { CommandRunner } from '#engine/commands';
import { scopedId } from '#engine/http';
import type { Caller, Handlers } from '#engine/http';
import { derivedId, EventStore, newId } from '#engine/store';
import { denialsAmong, guardsOf, listenedAgentEvents } from '#hooks';
import { CurrentDefinitions } from '#hooks/orchestrator';
import { Secrets } from '#sdk/secrets';
import { readSession } from '#sessions/orchestrator';
import { AGENT_CALL, verdictOf } from '../agent-call.js';
import type { AgentCallFact } from '../agent-call.js';
import type { AGENT_EVENT_ROUTES, AgentEventBody } from '../api/routes.js';
import { AgentCalls } from './agent-calls.js';

@Injectable()
export class AgentEventHandlers {
  constructor(
    private readonly store: EventStore,
    private readonly definitions: CurrentDefinitions,
    private readonly runner: CommandRunner,
    private readonly calls: AgentCalls,
  ) {}

  readonly routes: Handlers<typeof AGENT_EVENT_ROUTES> = {
    'GET /v1/agent-hooks': async () => {
      const { index, config } = await this.definitions.read();
      return { events: listenedAgentEvents(index), secrets: config.secrets };
    },

    'POST /v1/agent-events': async ({ caller, body }) => {
      const { index, config } = await this.definitions.read();
      if (!listenedAgentEvents(index).includes(body.type)) return { denied: false };

      const call = agentFactOf(caller, body, new Secrets(config.secrets));
      const user = caller.user ?? body.agent;
      const event = { ...call, user, time: new Date().toISOString() };
      const isStop = call.type === 'agent:stopping';
      // Conditions see the whole call, although less of it is stored.
      const guards = isStop && (await this.mustStop(caller)) ? [] : guardsOf(event, index);
      const { stopRetries } = config.agentHooks ?? DEFAULT_AGENT_HOOKS;
      const { agent, agentSession = '', sessionId = '' } = call.data;
      const stream = streamName('agent', isStop ? derivedId(agent, agentSession, sessionId) : newId());
      const denials = denialsAmong(guards, event);
      const { events } = await this.runner.run(
        AGENT_CALL,
        { ...caller, user },
        { stream, gather: () => ({ do: 'report', call, guards, denials, stopRetries }) },
      );
      const latest = events.at(-1) as HooklineEvent<AgentCallFact>;
      const outcome =
        latest.type === HOOK_REQUESTED ? await this.calls.waitFor(latest, caller.hasHungUp) : latest;
      return { ...verdictOf(outcome), eventId: outcome.id };
    },
  };

  /**
   * A session that has asked a question, or is being stopped, was told to end its turn. A guard's agent is not sent
   * back either, since a stop guard that starts an agent would run again for that agent, without end.
   */
  private async mustStop({ scope }: Caller): Promise<boolean> {
    if (scope?.sessionId === undefined) return scope?.isGuard === true;
    const { run, cancelling, created } = await readSession(this.store, scope.sessionId);
    return run?.askedAt !== undefined || cancelling || created.data.forGuard === true;
  }
}

function agentFactOf(caller: Caller, { type, ...body }: AgentEventBody, secrets: Secrets): AgentFact {
  const { scope } = caller;
  const { prompt, command, toolInput, fileName } = body;
  const data = {
    ...body,
    ...secrets.redact({ prompt, command, toolInput, fileName }),
    ...(scope?.sessionId !== undefined && { sessionId: scope.sessionId, role: scope.name }),
    taskId: scopedId(caller, 'taskId'),
    chainId: scopedId(caller, 'chainId'),
    workflowId: scopedId(caller, 'workflowId'),
  };
  return { type, subject: scope?.subject ?? [body.agent, body.agentSession ?? []].flat().join(':'), data };
}
