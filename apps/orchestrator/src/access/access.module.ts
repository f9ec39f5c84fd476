import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { DecidingModule } from '../deciding/deciding.module.js';
import { AccessGuard } from './access.guard.js';
import { Authenticator } from './authenticator.js';
import { SignInController } from './sign-in.controller.js';

@Module({
  imports: [DecidingModule],
  controllers: [SignInController],
  providers: [Authenticator, { provide: APP_GUARD, useClass: AccessGuard }],
})
export class AccessModule {}
