import { Module } from '@nestjs/common';
import { DecidingModule } from '../../../../apps/orchestrator/src/deciding/deciding.module.js';
import { ReadingModule } from '../../../engine/src/http/reading.module.js';
import { PlanModule } from '../../../tasks/src/orchestrator/plan.module.js';
import { AgentCosts } from './agent-costs.js';
import { AttentionModule } from './attention.module.js';
import { GetReportHandler } from './report.query.js';
import { GetStatisticsHandler } from './statistics.query.js';
import { StatusController } from './status.controller.js';
import { GetStatusHandler } from './status.query.js';

@Module({
  imports: [AttentionModule, DecidingModule, PlanModule, ReadingModule],
  controllers: [StatusController],
  providers: [AgentCosts, GetStatusHandler, GetReportHandler, GetStatisticsHandler],
})
export class StatusModule {}
