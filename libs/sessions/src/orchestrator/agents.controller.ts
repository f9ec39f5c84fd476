import { Controller } from '@nestjs/common';
import type { Page } from '../../../engine/src/api/views.js';
import { CqrsController } from '../../../engine/src/http/cqrs-controller.js';
import { pageFrom } from '../../../engine/src/http/page.dto.js';
import { Route } from '../../../engine/src/http/route.js';
import type { Input } from '../../../engine/src/http/route.js';
import type { Agent } from '../api/views.js';
import { ListAgents } from './agents.query.js';

@Controller()
export class AgentsController extends CqrsController {
  @Route('GET /v1/agents')
  async list({ query }: Input<'GET /v1/agents'>): Promise<Page<Agent>> {
    return pageFrom(await this.queries.execute(new ListAgents()), query);
  }
}
