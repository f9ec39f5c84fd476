import { Command, CommandHandler, Query, QueryHandler } from '@nestjs/cqrs';
import type { ICommandHandler, IQueryHandler } from '@nestjs/cqrs';
import type { CreateTokenBody, PageQuery } from '#api';
import { HooklineError, TOKENS_STREAM } from '#contracts';
import type { Committed, CreatedToken, NamedToken, Page } from '#contracts';
import { createToken, revokeToken, tokenNamed } from '#lifecycle';
import type { TokenFact } from '#lifecycle';
import { Decisions } from '../deciding/decisions.js';
import { pageFrom } from '../reading/page.dto.js';
import type { Caller } from './caller.js';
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
