import { Module } from '@nestjs/common';
import { DecidingModule } from '../deciding/deciding.module.js';
import { ListenersModule } from '../listeners/listeners.module.js';
import { ReadingModule } from '../reading/reading.module.js';
import { TasksModule } from '../tasks/tasks.module.js';
import { WorkflowsModule } from '../workflows/workflows.module.js';
import { StalledWork } from './stalled-work.js';
import { GetStatisticsHandler } from './statistics.query.js';
import { StatusController } from './status.controller.js';
import { GetStatusHandler } from './status.query.js';

@Module({
  imports: [DecidingModule, ListenersModule, ReadingModule, TasksModule, WorkflowsModule],
  controllers: [StatusController],
  providers: [StalledWork, GetStatusHandler, GetStatisticsHandler],
})
export class StatusModule {}
