import { Module } from '@nestjs/common';
import { CqrsModule } from '@nestjs/cqrs';
import type { Service } from '#service';
import { AccessModule } from './access/access.module.js';
import { AgentEventsModule } from './agent-events/agent-events.module.js';
import { AgentsModule } from './agents/agents.module.js';
import { AddressPublisher } from './address-publisher.js';
import { AuthoringModule } from './authoring/authoring.module.js';
import { EventsModule } from './events/events.module.js';
import { ExecutionsModule } from './executions/executions.module.js';
import { HistoryModule } from './history/history.module.js';
import { HooksModule } from './hooks/hooks.module.js';
import { serveDashboard } from './http/dashboard.js';
import { HttpModule } from './http/http.module.js';
import { acceptJson } from './http/json-body.js';
import { ListenersModule } from './listeners/listeners.module.js';
import { PlanModule } from './plan/plan.module.js';
import { ProcessManagerModule } from './process-manager/process-manager.module.js';
import { QuestionsModule } from './questions/questions.module.js';
import { SessionsModule } from './sessions/sessions.module.js';
import { StatusModule } from './status/status.module.js';
import { TasksModule } from './tasks/tasks.module.js';
import { WebhooksModule } from './webhooks/webhooks.module.js';
import { WorkflowsModule } from './workflows/workflows.module.js';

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
