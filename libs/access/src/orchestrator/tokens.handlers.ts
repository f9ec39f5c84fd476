import { Command, CommandHandler, Query, QueryHandler } from '@nestjs/cqrs';
import type { ICommandHandler, IQueryHandler } from '@nestjs/cqrs';
import { HooklineError, TOKENS_STREAM } from '#contracts';
import type { PageQuery } from '../../../engine/src/api/query-parameters.js';
import type { Committed, Page } from '../../../engine/src/api/views.js';
import { Decisions } from '../../../engine/src/commands/decisions.js';
import type { Caller } from '../../../engine/src/http/caller.js';
import { pageFrom } from '../../../engine/src/http/page.dto.js';
import type { CreateTokenBody } from '../api/routes.js';
import type { CreatedToken, NamedToken } from '../api/views.js';
import { createToken, revokeToken, tokenNamed } from '../tokens.js';
import type { TokenFact } from '../tokens.js';
import { NamedTokens, newNamedToken } from './named-tokens.js';

export class CreateToken extends Command<Committed<CreatedToken>> {
  constructor(
    readonly caller: Caller,
    readonly request: CreateTokenBody,
  ) {
    super();
  }
}

@CommandHandler(CreateToken)
class CreateTokenHandler implements ICommandHandler<CreateToken> {
  constructor(
    private readonly decisions: Decisions,
    private readonly tokens: NamedTokens,
  ) {}

  async execute({ caller, request: { name, can, expires } }: CreateToken): Promise<Committed<CreatedToken>> {
    const token = newNamedToken();
    const hash = this.tokens.hashOf(token);
    const { receipts } = await this.decisions.make<TokenFact>(caller, {
      stream: () => TOKENS_STREAM,
      decide: (history, now) => {
        const expiresAt =
          expires === undefined ? undefined : new Date(Date.parse(now) + expires).toISOString();
        return createToken(this.tokens.fold(history, now), { name, can, hash, expiresAt });
      },
    });
    const created = (await this.tokens.read()).find((each) => each.hash === hash);
    if (!created)
      throw new HooklineError(
        'already-exists',
        'this Idempotency-Key has created a token, which cannot be shown again; if it is lost, revoke it and create another',
      );
    return { ...created.view, token, events: receipts };
  }
}

export class RevokeToken extends Command<Committed<NamedToken>> {
  constructor(
    readonly caller: Caller,
    readonly name: string,
  ) {
    super();
  }
}

@CommandHandler(RevokeToken)
class RevokeTokenHandler implements ICommandHandler<RevokeToken> {
  constructor(
    private readonly decisions: Decisions,
    private readonly tokens: NamedTokens,
  ) {}

  async execute({ caller, name }: RevokeToken): Promise<Committed<NamedToken>> {
    const { receipts } = await this.decisions.make<TokenFact>(caller, {
      stream: () => TOKENS_STREAM,
      decide: (history, now) => revokeToken(this.tokens.fold(history, now), name),
    });
    return { ...(tokenNamed(await this.tokens.read(), name) as NamedToken), events: receipts };
  }
}

export class ListTokens extends Query<Page<NamedToken>> {
  constructor(readonly page: PageQuery) {
    super();
  }
}

@QueryHandler(ListTokens)
class ListTokensHandler implements IQueryHandler<ListTokens> {
  constructor(private readonly tokens: NamedTokens) {}

  async execute({ page }: ListTokens): Promise<Page<NamedToken>> {
    const views = (await this.tokens.read()).map(({ view }) => view);
    return pageFrom(views, page);
  }
}

export const TOKEN_HANDLERS = [CreateTokenHandler, RevokeTokenHandler, ListTokensHandler];
