import { Module } from '@nestjs/common';
import { DecidingModule } from '../../../../apps/orchestrator/src/deciding/deciding.module.js';
import { AgentCalls } from './agent-calls.js';
import { ReportAgentEventHandler } from './agent-events.command.js';
import { AgentEventsController } from './agent-events.controller.js';
import { GetAgentHooksHandler } from './agent-hooks.query.js';
import { ListenedEventsPublisher } from './listened-events-publisher.js';

@Module({
  imports: [DecidingModule],
  controllers: [AgentEventsController],
  providers: [AgentCalls, GetAgentHooksHandler, ListenedEventsPublisher, ReportAgentEventHandler],
  exports: [AgentCalls],
})
export class AgentEventsModule {}
