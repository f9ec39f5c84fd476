import { Module } from '@nestjs/common';
import { DecidingModule } from '../../../../apps/orchestrator/src/deciding/deciding.module.js';
import { HooksModule } from '../../../hooks/src/orchestrator/hooks.module.js';
import { ListenersModule } from '../../../hooks/src/orchestrator/listeners.module.js';
import { TasksModule } from '../../../tasks/src/orchestrator/tasks.module.js';
import { ListChangesHandler } from './changes.query.js';
import { HistoryController } from './history.controller.js';
import { HISTORY_QUERIES } from './history.queries.js';
import { ReplayEventsHandler } from './replay.command.js';
import { GetTraceHandler } from './trace.query.js';

@Module({
  imports: [DecidingModule, HooksModule, ListenersModule, TasksModule],
  controllers: [HistoryController],
  providers: [ReplayEventsHandler, GetTraceHandler, ListChangesHandler, ...HISTORY_QUERIES],
})
export class HistoryModule {}
