import { Module } from '@nestjs/common';
import { AgentEventsModule } from '../../../../libs/agent-hooks/src/orchestrator/agent-events.module.js';
import { AttentionModule } from '../../../../libs/attention/src/orchestrator/attention.module.js';
import { GithubModule } from '../../../../libs/github/src/orchestrator/github.module.js';
import { SupervisionModule } from '../../../../libs/sessions/src/orchestrator/supervision.module.js';
import { PlanModule } from '../../../../libs/tasks/src/orchestrator/plan.module.js';
import { TasksModule } from '../../../../libs/tasks/src/orchestrator/tasks.module.js';
import { WorkflowsModule } from '../../../../libs/workflows/src/orchestrator/workflows.module.js';
import { DecidingModule } from '../deciding/deciding.module.js';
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
