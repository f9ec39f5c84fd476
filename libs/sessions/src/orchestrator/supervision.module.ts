import { Module } from '@nestjs/common';
import { DecidingModule } from '../../../../apps/orchestrator/src/deciding/deciding.module.js';
import { TasksModule } from '../../../tasks/src/orchestrator/tasks.module.js';
import { Successors } from './successors.js';
import { Supervisor } from './supervisor.js';

@Module({
  imports: [DecidingModule, TasksModule],
  providers: [Successors, Supervisor],
  exports: [Supervisor],
})
export class SupervisionModule {}
