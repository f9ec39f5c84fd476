import { Module } from '@nestjs/common';
import { DecidingModule } from '../../../../apps/orchestrator/src/deciding/deciding.module.js';
import { ReadingModule } from '../../../engine/src/http/reading.module.js';
import { ListenersModule } from '../../../hooks/src/orchestrator/listeners.module.js';
import { SessionsModule } from '../../../sessions/src/orchestrator/sessions.module.js';
import { TasksModule } from '../../../tasks/src/orchestrator/tasks.module.js';
import { WorkflowsModule } from '../../../workflows/src/orchestrator/workflows.module.js';
import { AttentionList } from './attention-list.js';
import { AttentionMonitor } from './attention-monitor.js';
import { AttentionStream } from './attention-stream.js';
import { AttentionController } from './attention.controller.js';
import { DismissAttentionHandler, ListAttentionHandler } from './attention.handlers.js';
import { OpenWork } from './open-work.js';
import { RecentTrouble } from './recent-trouble.js';
import { ServiceChecks } from './service-checks.js';

/** The list of what needs a person, and the events that tell of its changes. */
@Module({
  imports: [DecidingModule, ListenersModule, ReadingModule, SessionsModule, TasksModule, WorkflowsModule],
  controllers: [AttentionController],
  providers: [
    AttentionList,
    AttentionMonitor,
    AttentionStream,
    OpenWork,
    RecentTrouble,
    ServiceChecks,
    ListAttentionHandler,
    DismissAttentionHandler,
  ],
  exports: [AttentionList, AttentionMonitor, OpenWork],
})
export class AttentionModule {}
