import { Module } from '@nestjs/common';
import { DecidingModule } from '../../../../apps/orchestrator/src/deciding/deciding.module.js';
import { ReadingModule } from '../../../engine/src/http/reading.module.js';
import { LandingTasks } from '../../../landing/src/orchestrator/landing-tasks.js';
import { PLAN_QUERIES } from '../../../landing/src/orchestrator/landing.queries.js';
import { MergeQueue } from '../../../landing/src/orchestrator/merge-queue.js';
import { TargetAudit } from '../../../landing/src/orchestrator/target-audit.js';
import { Autostart } from './autostart.js';
import { GetPlanHandler } from './graph.query.js';
import { SetPausedHandler } from './plan.commands.js';
import { PlanController } from './plan.controller.js';
import { Scheduler } from './scheduler.js';
import { TasksModule } from './tasks.module.js';

/** What moves tasks by itself: `autostart` and the merge queues, and the pause that stops both. */
@Module({
  imports: [DecidingModule, ReadingModule, TasksModule],
  controllers: [PlanController],
  providers: [
    Autostart,
    LandingTasks,
    MergeQueue,
    Scheduler,
    TargetAudit,
    SetPausedHandler,
    GetPlanHandler,
    ...PLAN_QUERIES,
  ],
  exports: [LandingTasks, Scheduler, TargetAudit],
})
export class PlanModule {}
