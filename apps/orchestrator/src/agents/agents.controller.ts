import { Controller } from '@nestjs/common';
import type { Agent, Page } from '#contracts';
import { CqrsController } from '../http/cqrs-controller.js';
import { Route } from '../http/route.js';
import type { Input } from '../http/route.js';
import { pageFrom } from '../reading/page.dto.js';
import { ListAgents } from './agents.query.js';

@Controller()
export class AgentsController extends CqrsController {
  @Route('GET /v1/agents')
  async list({ query }: Input<'GET /v1/agents'>): Promise<Page<Agent>> {
    return pageFrom(await this.queries.execute(new ListAgents()), query);
  }
}
