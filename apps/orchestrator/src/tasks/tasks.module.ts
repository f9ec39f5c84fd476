import { Module } from '@nestjs/common';
import { DecidingModule } from '../deciding/deciding.module.js';
import { ReadingModule } from '../reading/reading.module.js';
import { WorkflowsModule } from '../workflows/workflows.module.js';
import { Additions } from './additions.js';
import { CHAIN_COMMANDS } from './chains.commands.js';
import { ChainsController } from './chains.controller.js';
import { Moves } from './moves.js';
import { TaskLocator } from './task-locator.js';
import { TASK_COMMANDS } from './tasks.commands.js';
import { TasksController } from './tasks.controller.js';
import { TASK_QUERIES } from './tasks.queries.js';
import { Verdicts } from './verdicts.js';

@Module({
  imports: [DecidingModule, ReadingModule, WorkflowsModule],
  controllers: [TasksController, ChainsController],
  providers: [Additions, Moves, TaskLocator, Verdicts, ...TASK_COMMANDS, ...CHAIN_COMMANDS, ...TASK_QUERIES],
  exports: [Moves, TaskLocator],
})
export class TasksModule {}
