import { Controller } from '@nestjs/common';
import type { Committed, Page } from '../../../engine/src/api/views.js';
import { CqrsController } from '../../../engine/src/http/cqrs-controller.js';
import { offeredTo } from '../../../engine/src/http/rights.js';
import { Route } from '../../../engine/src/http/route.js';
import type { Input } from '../../../engine/src/http/route.js';
import type { Chain, ChainDetail } from '../api/views.js';
import { AddChain, TransitionChain } from './chains.commands.js';
import { GetChain, ListChains } from './tasks.queries.js';

@Controller()
export class ChainsController extends CqrsController {
  @Route('POST /v1/chains')
  add({ caller, body }: Input<'POST /v1/chains'>): Promise<Committed<Chain>> {
    return this.commands.execute(new AddChain(caller, body)) as Promise<Committed<Chain>>;
  }

  @Route('POST /v1/chains/import')
  import({ caller, body }: Input<'POST /v1/chains/import'>): Promise<Committed<Chain>> {
    return this.commands.execute(new AddChain(caller, body, true)) as Promise<Committed<Chain>>;
  }

  @Route('POST /v1/chains/:id/:verb')
  transition({
    caller,
    id,
    verb,
    body,
  }: Input<'POST /v1/chains/:id/:verb'>): Promise<Committed<ChainDetail>> {
    return this.commands.execute(new TransitionChain(caller, id, verb, body.reason, body.ifVersion));
  }

  @Route('GET /v1/chains')
  list({ query }: Input<'GET /v1/chains'>): Promise<Page<Chain>> {
    return this.queries.execute(new ListChains(query));
  }

  @Route('GET /v1/chains/:id')
  async get({ caller, id }: Input<'GET /v1/chains/:id'>): Promise<ChainDetail> {
    const chain = await this.queries.execute(new GetChain(id));
    return offeredTo(caller, chain, () => 'POST /v1/chains/:id/:verb');
  }
}
