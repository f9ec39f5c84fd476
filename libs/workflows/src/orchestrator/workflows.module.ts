import { Module } from '@nestjs/common';
import { DecidingModule } from '../../../../apps/orchestrator/src/deciding/deciding.module.js';
import { ReadingModule } from '../../../engine/src/http/reading.module.js';
import { WorkflowViews } from './workflow-views.js';
import { WORKFLOW_COMMANDS } from './workflows.commands.js';
import { WorkflowsController } from './workflows.controller.js';
import { Workflows } from './workflows.js';
import { WORKFLOW_QUERIES } from './workflows.queries.js';

@Module({
  imports: [DecidingModule, ReadingModule],
  controllers: [WorkflowsController],
  providers: [Workflows, WorkflowViews, ...WORKFLOW_COMMANDS, ...WORKFLOW_QUERIES],
  exports: [Workflows, WorkflowViews],
})
export class WorkflowsModule {}
