import { Injectable } from '@nestjs/common';
import { HooklineError, TOKENS_STREAM } from '#contracts';
import { Decisions } from '../../../engine/src/commands/decisions.js';
import type { Handlers } from '../../../engine/src/http/handlers.js';
import { pageFrom } from '../../../engine/src/http/page.dto.js';
import { ACCESS_ROUTES } from '../api/routes.js';
import type { NamedToken } from '../api/views.js';
import { createToken, revokeToken, tokenNamed } from '../tokens.js';
import type { TokenFact } from '../tokens.js';
import { Authenticator } from './authenticator.js';
import { NamedTokens, newNamedToken } from './named-tokens.js';

@Injectable()
export class AccessHandlers {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly decisions: Decisions,
    private readonly tokens: NamedTokens,
  ) {}

  readonly routes: Handlers<typeof ACCESS_ROUTES> = {
    'POST /v1/sign-in': ({ body }) => this.authenticator.signIn(body.code),

    'POST /v1/sign-in-codes': ({ body }) => this.authenticator.linkCode(body.token),

    'POST /v1/tokens': async ({ caller, body: { name, can, expires } }) => {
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
    },

    'GET /v1/tokens': async ({ query }) => {
      const views = (await this.tokens.read()).map(({ view }) => view);
      return pageFrom(views, query);
    },

    'DELETE /v1/tokens/:name': async ({ caller, name }) => {
      const { receipts } = await this.decisions.make<TokenFact>(caller, {
        stream: () => TOKENS_STREAM,
        decide: (history, now) => revokeToken(this.tokens.fold(history, now), name),
      });
      return { ...(tokenNamed(await this.tokens.read(), name) as NamedToken), events: receipts };
    },
  };
}
