import { Controller, Get, Query } from '@nestjs/common';
import type { Agent, Page } from '#contracts';
import { agent } from '#contracts/views';
import { Allow } from '../access/access.guard.js';
import { CqrsController } from '../http/cqrs-controller.js';
import { Answers, pageOf } from '../http/openapi.js';
import { pageFrom, PageQuery } from '../reading/page.dto.js';
import { ListAgents } from './agents.query.js';

@Controller('v1/agents')
export class AgentsController extends CqrsController {
  @Get()
  @Allow('any-token')
  @Answers(200, pageOf(agent), 'List the agents that files and runners define, and whether each can run now')
  async list(@Query() query: PageQuery): Promise<Page<Agent>> {
    return pageFrom(await this.queries.execute(new ListAgents()), query);
  }
}
