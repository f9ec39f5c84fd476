import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiParam } from '@nestjs/swagger';
import { CHAIN_VERBS } from '#contracts';
import type { Chain, ChainDetail, Committed, Page } from '#contracts';
import { chain, chainDetail, committed } from '#contracts/views';
import { Allow } from '../access/access.guard.js';
import { Who } from '../access/caller.js';
import type { Caller } from '../access/caller.js';
import { CqrsController } from '../http/cqrs-controller.js';
import { Answers, pageOf } from '../http/openapi.js';
import { verbOf } from '../http/validation.js';
import { AddChain, TransitionChain } from './chains.commands.js';
import { AddChainBody, ListChainsQuery, TransitionBody } from './tasks.dto.js';
import { GetChain, ListChains } from './tasks.queries.js';

@Controller('v1/chains')
export class ChainsController extends CqrsController {
  @Post()
  @Allow('any-token')
  @Answers(201, chain.extend(committed), 'Add a chain')
  add(@Who() caller: Caller, @Body() body: AddChainBody): Promise<Committed<Partial<Chain>>> {
    return this.commands.execute(new AddChain(caller, body));
  }

  @Post('import')
  @Allow('admin')
  @Answers(201, chain.extend(committed), 'Add a chain, and fire no hook')
  import(@Who() caller: Caller, @Body() body: AddChainBody): Promise<Committed<Partial<Chain>>> {
    return this.commands.execute(new AddChain(caller, body, true));
  }

  @Post(':id/:verb')
  @Allow('any-token')
  @ApiParam({ name: 'verb', enum: CHAIN_VERBS })
  @Answers(
    200,
    chainDetail.extend(committed),
    'Start, approve or reject a chain; the answer waits for its guards',
  )
  transition(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Param('verb') verb: string,
    @Body() { reason }: TransitionBody,
  ): Promise<Committed<ChainDetail>> {
    return this.commands.execute(new TransitionChain(caller, id, verbOf('chain', CHAIN_VERBS, verb), reason));
  }

  @Get()
  @Allow('any-token')
  @Answers(200, pageOf(chain), 'List chains')
  list(@Query() query: ListChainsQuery): Promise<Page<Chain>> {
    return this.queries.execute(new ListChains(query));
  }

  @Get(':id')
  @Allow('any-token')
  @Answers(200, chainDetail, 'Read a chain, with its tasks in order')
  get(@Param('id') id: string): Promise<ChainDetail> {
    return this.queries.execute(new GetChain(id));
  }
}
