import { Module } from '@nestjs/common';
import { DecidingModule } from '../deciding/deciding.module.js';
import { TasksModule } from '../tasks/tasks.module.js';
import { Successors } from './successors.js';
import { Supervisor } from './supervisor.js';

@Module({
  imports: [DecidingModule, TasksModule],
  providers: [Successors, Supervisor],
  exports: [Supervisor],
})
export class SupervisionModule {}
