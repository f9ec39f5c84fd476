import { Module } from '@nestjs/common';
import { DecidingModule } from '../../../../apps/orchestrator/src/deciding/deciding.module.js';
import { TaskWaits } from '../../../attention/src/orchestrator/task-waits.js';
import { ReadingModule } from '../../../engine/src/http/reading.module.js';
import { WorkflowsModule } from '../../../workflows/src/orchestrator/workflows.module.js';
import { CHAIN_COMMANDS } from './chains.commands.js';
import { ChainsController } from './chains.controller.js';
import { Dependencies } from './dependencies.js';
import { TaskCreator } from './task-creator.js';
import { TaskLocator } from './task-locator.js';
import { TASK_COMMANDS } from './tasks.commands.js';
import { TasksController } from './tasks.controller.js';
import { TASK_QUERIES } from './tasks.queries.js';
import { Transitions } from './transitions.js';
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
