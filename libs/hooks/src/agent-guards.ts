import { AGENT_EVENTS } from '#contracts';
import type { AgentEventType, InlineHook, JsonObject } from '#contracts';
import { variablesOf } from '#templates';
import type { HookIndex } from './hook-index.js';
import { preview } from './preview.js';

/** The agent events that are a trigger of some enabled hook. No other is stored. */
export function listenedAgentEvents(index: HookIndex): AgentEventType[] {
  return AGENT_EVENTS.filter((type) => index.triggeredBy(type).some(({ enabled }) => enabled));
}

/** The guards that start with a `deny`, and so must fail, each with its reason. */
export function denialsAmong(
  guards: InlineHook[],
  event: JsonObject,
): { hookName: string; reason: string }[] {
  return guards.flatMap(({ name, actions: [first] }) => {
    const isCertain = first?.type === 'deny' && first.blocking && !first.when;
    const reason = isCertain && preview(first, variablesOf(event)).reason;
    return typeof reason === 'string' ? { hookName: name, reason } : [];
  });
}
