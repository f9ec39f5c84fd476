import { Module } from '@nestjs/common';
import { AttentionModule } from '../attention/attention.module.js';
import { AgentEventsModule } from '../agent-events/agent-events.module.js';
import { DecidingModule } from '../deciding/deciding.module.js';
import { GithubModule } from '../github/github.module.js';
import { PlanModule } from '../plan/plan.module.js';
import { SupervisionModule } from '../supervision/supervision.module.js';
import { TasksModule } from '../tasks/tasks.module.js';
import { WorkflowsModule } from '../workflows/workflows.module.js';
import { ProcessManager } from './process-manager.js';
import { Reactions } from './reactions.js';

@Module({
  imports: [
    AgentEventsModule,
    AttentionModule,
    DecidingModule,
    GithubModule,
    PlanModule,
    SupervisionModule,
    TasksModule,
    WorkflowsModule,
  ],
  providers: [ProcessManager, Reactions],
})
export class ProcessManagerModule {}
