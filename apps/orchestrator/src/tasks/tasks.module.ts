import { Module } from '@nestjs/common';
import { DecidingModule } from '../deciding/deciding.module.js';
import { ReadingModule } from '../reading/reading.module.js';
import { WorkflowsModule } from '../workflows/workflows.module.js';
import { TaskCreator } from './task-creator.js';
import { CHAIN_COMMANDS } from './chains.commands.js';
import { ChainsController } from './chains.controller.js';
import { Transitions } from './transitions.js';
import { TaskLocator } from './task-locator.js';
import { TASK_COMMANDS } from './tasks.commands.js';
import { TasksController } from './tasks.controller.js';
import { TASK_QUERIES } from './tasks.queries.js';
import { Dependencies } from './dependencies.js';
import { TaskWaits } from './task-waits.js';
import { Verdicts } from './verdicts.js';

@Module({
  imports: [DecidingModule, ReadingModule, WorkflowsModule],
  controllers: [TasksController, ChainsController],
  providers: [
    TaskCreator,
    Transitions,
    TaskLocator,
    TaskWaits,
    Dependencies,
    Verdicts,
    ...TASK_COMMANDS,
    ...CHAIN_COMMANDS,
    ...TASK_QUERIES,
  ],
  exports: [TaskCreator, Transitions, TaskLocator, TaskWaits, Dependencies],
})
export class TasksModule {}
