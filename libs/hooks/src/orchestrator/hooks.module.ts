import { Module } from '@nestjs/common';
import { DecidingModule } from '../../../../apps/orchestrator/src/deciding/deciding.module.js';
import { ReadingModule } from '../../../engine/src/http/reading.module.js';
import { AcceptDefinitionsHandler } from './accept-definitions.command.js';
import { HookRuns } from './hook-runs.js';
import { HOOK_COMMANDS } from './hooks.commands.js';
import { HooksController } from './hooks.controller.js';
import { HOOK_QUERIES } from './hooks.queries.js';
import { RegistryChanges } from './registry-changes.js';

@Module({
  imports: [DecidingModule, ReadingModule],
  controllers: [HooksController],
  providers: [RegistryChanges, HookRuns, AcceptDefinitionsHandler, ...HOOK_COMMANDS, ...HOOK_QUERIES],
  exports: [HookRuns],
})
export class HooksModule {}
