import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { DecidingModule } from '../../../../apps/orchestrator/src/deciding/deciding.module.js';
import { AccessGuard } from './access.guard.js';
import { Authenticator } from './authenticator.js';
import { NamedTokens } from './named-tokens.js';
import { SignInController } from './sign-in.controller.js';
import { TokensController } from './tokens.controller.js';
import { TOKEN_HANDLERS } from './tokens.handlers.js';

@Module({
  imports: [DecidingModule],
  controllers: [SignInController, TokensController],
  providers: [Authenticator, NamedTokens, ...TOKEN_HANDLERS, { provide: APP_GUARD, useClass: AccessGuard }],
})
export class AccessModule {}
