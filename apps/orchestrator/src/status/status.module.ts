import { Module } from '@nestjs/common';
import { AttentionModule } from '../attention/attention.module.js';
import { DecidingModule } from '../deciding/deciding.module.js';
import { PlanModule } from '../plan/plan.module.js';
import { ReadingModule } from '../reading/reading.module.js';
import { AgentCosts } from './agent-costs.js';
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
