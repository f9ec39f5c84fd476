import { APP_GUARD } from '@nestjs/core';
import type { Part } from '#engine/http';
import { AccessGuard } from './access.guard.js';
import { Authenticator } from './authenticator.js';
import { AccessHandlers } from './handlers.js';
import { NamedTokens } from './named-tokens.js';

export const ACCESS_PART: Part = {
  handlers: [AccessHandlers],
  providers: [Authenticator, NamedTokens, { provide: APP_GUARD, useClass: AccessGuard }],
};

export { Authenticator } from './authenticator.js';
export * from './session-access.js';
