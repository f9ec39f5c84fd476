import type { HooklineEvent } from '#contracts';
import { endedRequest, Reacts } from '#engine/reactor';
import type { Reactor } from '#engine/reactor';
import { DefinitionsAtEvent } from '#hooks/orchestrator';
import { AgentCalls } from './agent-calls.js';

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
