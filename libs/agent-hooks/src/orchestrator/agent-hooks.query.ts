import { Query, QueryHandler } from '@nestjs/cqrs';
import type { IQueryHandler } from '@nestjs/cqrs';
import { listenedAgentEvents } from '#hooks';
import { CurrentDefinitions } from '../../../hooks/src/orchestrator/current-definitions.js';
import type { AnswerOf } from '../../../sdk/src/all-routes.js';

export class GetAgentHooks extends Query<AnswerOf<'GET /v1/agent-hooks'>> {}

@QueryHandler(GetAgentHooks)
export class GetAgentHooksHandler implements IQueryHandler<GetAgentHooks> {
  constructor(private readonly definitions: CurrentDefinitions) {}

  async execute(): Promise<AnswerOf<'GET /v1/agent-hooks'>> {
    const { index, config } = await this.definitions.read();
    return { events: listenedAgentEvents(index), secrets: config.secrets };
  }
}
