import { Module } from '@nestjs/common';
import { LandingTasks } from '../../../../libs/landing/src/orchestrator/landing-tasks.js';
import { PLAN_QUERIES } from '../../../../libs/landing/src/orchestrator/landing.queries.js';
import { MergeQueue } from '../../../../libs/landing/src/orchestrator/merge-queue.js';
import { TargetAudit } from '../../../../libs/landing/src/orchestrator/target-audit.js';
import { DecidingModule } from '../deciding/deciding.module.js';
import { ReadingModule } from '../reading/reading.module.js';
import { TasksModule } from '../tasks/tasks.module.js';
import { Autostart } from './autostart.js';
import { GetPlanHandler } from './graph.query.js';
import { SetPausedHandler } from './plan.commands.js';
import { PlanController } from './plan.controller.js';
import { Scheduler } from './scheduler.js';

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
