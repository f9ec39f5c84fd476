import { Module } from '@nestjs/common';
import { DecidingModule } from '../../../../apps/orchestrator/src/deciding/deciding.module.js';
import { AuthoringController } from './authoring.controller.js';
import { AUTHORING_QUERIES } from './authoring.queries.js';
import { HOOK_TEST_QUERIES } from './hook-tests.queries.js';

@Module({
  imports: [DecidingModule],
  controllers: [AuthoringController],
  providers: [...AUTHORING_QUERIES, ...HOOK_TEST_QUERIES],
})
export class AuthoringModule {}
