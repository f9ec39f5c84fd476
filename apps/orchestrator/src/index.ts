import { Module } from '@nestjs/common';
import { APP_FILTER, APP_GUARD, APP_PIPE } from '@nestjs/core';
import { CqrsModule } from '@nestjs/cqrs';
import type { Service } from '#service';
import { EventStore, Listeners } from '#store';
import { AccessGuard } from './access/access.guard.js';
import { Authenticator } from './access/authenticator.js';
import { SignInController } from './access/sign-in.controller.js';
import { AgentsController } from './agents/agents.controller.js';
import { ListAgentsHandler } from './agents/agents.query.js';
import { Announcer } from './announcer.js';
import { AuthoringController } from './authoring/authoring.controller.js';
import { AUTHORING_QUERIES } from './authoring/authoring.queries.js';
import { Decisions } from './deciding/decisions.js';
import { DefinitionsInForce } from './deciding/definitions-in-force.js';
import { Streams } from './deciding/streams.js';
import { Supervisor } from './deciding/supervisor.js';
import { EventStreams } from './events/event-streams.js';
import { EmitEventsHandler } from './events/events.commands.js';
import { EventsController } from './events/events.controller.js';
import { EVENT_QUERIES } from './events/events.queries.js';
import { ExecutionViews } from './executions/execution-views.js';
import { SteerExecutionHandler } from './executions/executions.commands.js';
import { ExecutionsController } from './executions/executions.controller.js';
import { EXECUTION_QUERIES } from './executions/executions.queries.js';
import { GetTimelineHandler } from './executions/timeline.query.js';
import { Ingest } from './events/ingest.js';
import { HistoryController } from './history/history.controller.js';
import { QUESTIONS } from './history/questions.queries.js';
import { ReplayEventsHandler } from './history/replay.command.js';
import { GetTraceHandler } from './history/trace.query.js';
import { ListenersController } from './listeners/listeners.controller.js';
import { WorkController } from './listeners/work.controller.js';
import { HookRuns } from './hooks/hook-runs.js';
import { HOOK_COMMANDS } from './hooks/hooks.commands.js';
import { RegistryChanges } from './hooks/registry-changes.js';
import { ReceiveDeliveryHandler } from './webhooks/webhooks.commands.js';
import { WebhooksController } from './webhooks/webhooks.controller.js';
import { HooksController } from './hooks/hooks.controller.js';
import { HOOK_QUERIES } from './hooks/hooks.queries.js';
import { serveDashboard } from './http/dashboard.js';
import { acceptJson } from './http/json-body.js';
import { OpenApi } from './http/openapi.js';
import { ProblemFilter } from './http/problem.filter.js';
import { ValidationPipe } from './http/validation.js';
import { ProcessManager } from './process-manager/process-manager.js';
import { Reactions } from './process-manager/reactions.js';
import { ReadModels } from './reading/read-models.js';
import { TakeUnreadHandler } from './sessions/inbox.commands.js';
import { SESSION_COMMANDS } from './sessions/sessions.commands.js';
import { SessionsController } from './sessions/sessions.controller.js';
import { SESSION_QUERIES } from './sessions/sessions.queries.js';
import { TRANSCRIPT_HANDLERS } from './sessions/transcripts.js';
import { LineStatus } from './status/line-status.js';
import { GetStatisticsHandler } from './status/statistics.query.js';
import { StatusController } from './status/status.controller.js';
import { GetStatusHandler } from './status/status.query.js';
import { Additions } from './tasks/additions.js';
import { CHAIN_COMMANDS } from './tasks/chains.commands.js';
import { ChainsController } from './tasks/chains.controller.js';
import { Moves } from './tasks/moves.js';
import { TaskLocator } from './tasks/task-locator.js';
import { TASK_COMMANDS } from './tasks/tasks.commands.js';
import { TasksController } from './tasks/tasks.controller.js';
import { TASK_QUERIES } from './tasks/tasks.queries.js';
import { WorkflowViews } from './workflows/workflow-views.js';
import { WORKFLOW_COMMANDS } from './workflows/workflows.commands.js';
import { WorkflowsController } from './workflows/workflows.controller.js';
import { Workflows } from './workflows/workflows.js';
import { WORKFLOW_QUERIES } from './workflows/workflows.queries.js';

@Module({
  imports: [CqrsModule.forRoot()],
  controllers: [
    TasksController,
    ChainsController,
    WorkflowsController,
    EventsController,
    ExecutionsController,
    SessionsController,
    AgentsController,
    HooksController,
    AuthoringController,
    WebhooksController,
    HistoryController,
    ListenersController,
    WorkController,
    StatusController,
    SignInController,
  ],
  providers: [
    { provide: APP_GUARD, useClass: AccessGuard },
    { provide: APP_PIPE, useClass: ValidationPipe },
    { provide: APP_FILTER, useClass: ProblemFilter },
    ...[Announcer, Authenticator, OpenApi, ReadModels],
    ...[Decisions, DefinitionsInForce, Streams, Supervisor, ProcessManager, Reactions],
    ...[Additions, Moves, TaskLocator, ...TASK_COMMANDS, ...CHAIN_COMMANDS, ...TASK_QUERIES],
    ...[Workflows, WorkflowViews, ...WORKFLOW_COMMANDS, ...WORKFLOW_QUERIES],
    ...[EventStreams, EmitEventsHandler, ...EVENT_QUERIES],
    ...[ExecutionViews, SteerExecutionHandler, GetTimelineHandler, ...EXECUTION_QUERIES],
    ...[
      ...SESSION_COMMANDS,
      ...SESSION_QUERIES,
      ...TRANSCRIPT_HANDLERS,
      TakeUnreadHandler,
      ListAgentsHandler,
    ],
    { provide: Listeners, inject: [EventStore], useFactory: (store: EventStore) => new Listeners(store) },
    ...[Ingest, ReplayEventsHandler, GetTraceHandler, ...QUESTIONS],
    ...[RegistryChanges, HookRuns, ...HOOK_COMMANDS, ...HOOK_QUERIES, ...AUTHORING_QUERIES],
    ...[ReceiveDeliveryHandler, LineStatus, GetStatusHandler, GetStatisticsHandler],
  ],
})
class OrchestratorModule {}

export const service: Service = {
  module: OrchestratorModule,
  usesStore: true,
  usesWorkspace: false,
  configure: (app) => {
    acceptJson(app.getHttpAdapter().getInstance());
    serveDashboard(app.getHttpAdapter().getInstance());
    app.get(OpenApi).describe(app);
  },
};
