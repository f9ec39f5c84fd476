import type { Part } from '../../../engine/src/http/api-module.js';
import { AgentCalls } from './agent-calls.js';
import { AgentEventHandlers } from './handlers.js';
import { ListenedEventsPublisher } from './listened-events-publisher.js';
import { AgentGuardReactor } from './agent-guard-reactor.js';

export const AGENT_HOOKS_PART: Part = {
  handlers: [AgentEventHandlers],
  providers: [AgentCalls],
  background: [ListenedEventsPublisher, AgentGuardReactor],
};
