import { Controller } from '@nestjs/common';
import type { Committed, CreatedToken, NamedToken, Page } from '#contracts';
import { CqrsController } from '../http/cqrs-controller.js';
import { Route } from '../http/route.js';
import type { Input } from '../http/route.js';
import { CreateToken, ListTokens, RevokeToken } from './tokens.handlers.js';

@Controller()
export class TokensController extends CqrsController {
  @Route('POST /v1/tokens')
  create({ caller, body }: Input<'POST /v1/tokens'>): Promise<Committed<CreatedToken>> {
    return this.commands.execute(new CreateToken(caller, body));
  }

  @Route('GET /v1/tokens')
  list({ query }: Input<'GET /v1/tokens'>): Promise<Page<NamedToken>> {
    return this.queries.execute(new ListTokens(query));
  }

  @Route('DELETE /v1/tokens/:name')
  revoke({ caller, name }: Input<'DELETE /v1/tokens/:name'>): Promise<Committed<NamedToken>> {
    return this.commands.execute(new RevokeToken(caller, name));
  }
}
