import { Module } from '@nestjs/common';
import { DecidingModule } from '../../../../apps/orchestrator/src/deciding/deciding.module.js';
import { ReadingModule } from '../../../engine/src/http/reading.module.js';
import { ExecutionViews } from './execution-views.js';
import { ControlExecutionHandler } from './executions.commands.js';
import { ExecutionsController } from './executions.controller.js';
import { EXECUTION_QUERIES } from './executions.queries.js';
import { GetTimelineHandler } from './timeline.query.js';

@Module({
  imports: [DecidingModule, ReadingModule],
  controllers: [ExecutionsController],
  providers: [ExecutionViews, ControlExecutionHandler, GetTimelineHandler, ...EXECUTION_QUERIES],
  exports: [ExecutionViews],
})
export class ExecutionsModule {}
