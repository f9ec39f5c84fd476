import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import type { Chain, ChainDetail, Committed, Page } from '#contracts';
import { chain, chainDetail, committed } from '#contracts/views';
import { Allow } from '../access/access.guard.js';
import { Who } from '../access/caller.js';
import type { Caller } from '../access/caller.js';
import { CqrsController } from '../http/cqrs-controller.js';
import { Answers, pageOf } from '../http/openapi.js';
import { PageQuery } from '../reading/page.dto.js';
import { AddChain } from './tasks.commands.js';
import { AddChainBody } from './tasks.dto.js';
import { GetChain, ListChains } from './tasks.queries.js';

@Controller('v1/chains')
export class ChainsController extends CqrsController {
  @Post()
  @Allow('any-token')
  @Answers(201, chain.extend(committed), 'Add a chain')
  add(@Who() caller: Caller, @Body() body: AddChainBody): Promise<Committed<Partial<Chain>>> {
    return this.commands.execute(new AddChain(caller, body));
  }

  @Get()
  @Allow('any-token')
  @Answers(200, pageOf(chain), 'List chains')
  list(@Query() query: PageQuery): Promise<Page<Chain>> {
    return this.queries.execute(new ListChains(query));
  }

  @Get(':id')
  @Allow('any-token')
  @Answers(200, chainDetail, 'Read a chain, with its tasks in order')
  get(@Param('id') id: string): Promise<ChainDetail> {
    return this.queries.execute(new GetChain(id));
  }
}
