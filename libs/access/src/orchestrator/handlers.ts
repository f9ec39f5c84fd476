import { Injectable } from '@nestjs/common';
import { HooklineError, TOKENS_STREAM } from '#contracts';
import { CommandRunner } from '#engine/commands';
import { pageFrom } from '#engine/http';
import type { Handlers } from '#engine/http';
import type { ACCESS_ROUTES } from '../api/routes.js';
import type { NamedToken } from '../api/views.js';
import { tokenNamed, TOKENS } from '../tokens.js';
import { Authenticator } from './authenticator.js';
import { NamedTokens, newNamedToken } from './named-tokens.js';

@Injectable()
export class AccessHandlers {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly runner: CommandRunner,
    private readonly tokens: NamedTokens,
  ) {}

  readonly routes: Handlers<typeof ACCESS_ROUTES> = {
    'POST /v1/sign-in': ({ body }) => this.authenticator.signIn(body.code),

    'POST /v1/sign-in-codes': ({ body }) => this.authenticator.linkCode(body.token),

    'POST /v1/tokens': async ({ caller, body: { name, can, expires } }) => {
      const token = newNamedToken();
      const hash = this.tokens.hashOf(token);
      const { receipts } = await this.runner.run(TOKENS, caller, {
        stream: TOKENS_STREAM,
        gather: (_, now) => {
          const expiresAt =
            expires === undefined ? undefined : new Date(Date.parse(now) + expires).toISOString();
          return {
            do: 'create',
            token: { name, can, hash, expiresAt },
            restoredThrough: this.tokens.restoredThrough,
          };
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
      const { receipts } = await this.runner.run(TOKENS, caller, {
        stream: TOKENS_STREAM,
        gather: () => ({ do: 'revoke', name, restoredThrough: this.tokens.restoredThrough }),
      });
      return { ...(tokenNamed(await this.tokens.read(), name) as NamedToken), events: receipts };
    },
  };
}
