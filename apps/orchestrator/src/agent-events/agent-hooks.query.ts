import { Query, QueryHandler } from '@nestjs/cqrs';
import type { IQueryHandler } from '@nestjs/cqrs';
import type { AnswerOf } from '#api';
import { listenedAgentEvents } from '#hooks';
import { CurrentDefinitions } from '../deciding/current-definitions.js';

export class GetAgentHooks extends Query<AnswerOf<'GET /v1/agent-hooks'>> {}

@QueryHandler(GetAgentHooks)
export class GetAgentHooksHandler implements IQueryHandler<GetAgentHooks> {
  constructor(private readonly definitions: CurrentDefinitions) {}

  async execute(): Promise<AnswerOf<'GET /v1/agent-hooks'>> {
    const { index, config } = await this.definitions.read();
    return { events: listenedAgentEvents(index), secrets: config.secrets };
  }
}
