import type { HooklineEvent } from '#contracts';
import { endedRequest, Reacts } from '../../../engine/src/reactor/reactor.js';
import type { Reactor } from '../../../engine/src/reactor/reactor.js';
import { DefinitionsAtEvent } from '../../../hooks/src/orchestrator/definitions-at-event.js';
import { AgentCalls } from './agent-calls.js';

/** Records an agent's call when its guards have ended. */
@Reacts({ name: "settling an agent's call" })
export class AgentGuardReactor implements Reactor {
  constructor(
    private readonly calls: AgentCalls,
    private readonly definitions: DefinitionsAtEvent,
  ) {}

  async react(event: HooklineEvent): Promise<void> {
    const ended = endedRequest(event, 'agent');
    if (ended) await this.calls.settle(ended.stream, ended.requestId, this.definitions.value.config);
  }
}
