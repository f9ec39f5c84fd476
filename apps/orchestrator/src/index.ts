import { Module } from '@nestjs/common';
import { CqrsModule } from '@nestjs/cqrs';
import type { Service } from '#engine/service';
import { AccessModule } from '../../../libs/access/src/orchestrator/access.module.js';
import { AgentEventsModule } from '../../../libs/agent-hooks/src/orchestrator/agent-events.module.js';
import { StatusModule } from '../../../libs/attention/src/orchestrator/status.module.js';
import { AddressPublisher } from '../../../libs/engine/src/http/address-publisher.js';
import { HttpModule } from '../../../libs/engine/src/http/http.module.js';
import { acceptJson } from '../../../libs/engine/src/http/json-body.js';
import { WebhooksModule } from '../../../libs/github/src/orchestrator/webhooks.module.js';
import { EventsModule } from '../../../libs/history/src/orchestrator/events.module.js';
import { HistoryModule } from '../../../libs/history/src/orchestrator/history.module.js';
import { AuthoringModule } from '../../../libs/hooks/src/orchestrator/authoring.module.js';
import { ExecutionsModule } from '../../../libs/hooks/src/orchestrator/executions.module.js';
import { HooksModule } from '../../../libs/hooks/src/orchestrator/hooks.module.js';
import { ListenersModule } from '../../../libs/hooks/src/orchestrator/listeners.module.js';
import { AgentsModule } from '../../../libs/sessions/src/orchestrator/agents.module.js';
import { QuestionsModule } from '../../../libs/sessions/src/orchestrator/questions.module.js';
import { SessionsModule } from '../../../libs/sessions/src/orchestrator/sessions.module.js';
import { PlanModule } from '../../../libs/tasks/src/orchestrator/plan.module.js';
import { TasksModule } from '../../../libs/tasks/src/orchestrator/tasks.module.js';
import { WorkflowsModule } from '../../../libs/workflows/src/orchestrator/workflows.module.js';
import { serveDashboard } from './http/dashboard.js';
import { ProcessManagerModule } from './process-manager/process-manager.module.js';

@Module({
  imports: [
    CqrsModule.forRoot(),
    AccessModule,
    AgentEventsModule,
    AgentsModule,
    AuthoringModule,
    EventsModule,
    ExecutionsModule,
    HistoryModule,
    HooksModule,
    HttpModule,
    ListenersModule,
    PlanModule,
    ProcessManagerModule,
    SessionsModule,
    QuestionsModule,
    StatusModule,
    TasksModule,
    WebhooksModule,
    WorkflowsModule,
  ],
  providers: [AddressPublisher],
})
class OrchestratorModule {}

export const service: Service = {
  module: OrchestratorModule,
  usesStore: true,
  usesWorkspace: false,
  configure: (app) => {
    acceptJson(app.getHttpAdapter().getInstance());
    serveDashboard(app.getHttpAdapter().getInstance());
  },
};
