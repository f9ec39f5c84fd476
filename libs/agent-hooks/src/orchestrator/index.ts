import type { Part } from '#engine/http';
import { AgentCalls } from './agent-calls.js';
import { AgentGuardReactor } from './agent-guard-reactor.js';
import { AgentEventHandlers } from './handlers.js';
import { ListenedEventsPublisher } from './listened-events-publisher.js';

export const AGENT_HOOKS_PART: Part = {
  handlers: [AgentEventHandlers],
  providers: [AgentCalls],
  background: [ListenedEventsPublisher, AgentGuardReactor],
};
