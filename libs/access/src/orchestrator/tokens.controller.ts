import { Controller } from '@nestjs/common';
import type { Committed, Page } from '../../../engine/src/api/views.js';
import { CqrsController } from '../../../engine/src/http/cqrs-controller.js';
import { Route } from '../../../engine/src/http/route.js';
import type { Input } from '../../../engine/src/http/route.js';
import type { CreatedToken, NamedToken } from '../api/views.js';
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
