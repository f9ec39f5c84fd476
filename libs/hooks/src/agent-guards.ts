import { AGENT_EVENTS, GUARDED_AGENT_EVENTS } from '#contracts';
import type { AgentEventType, InlineHook, JsonObject } from '#contracts';
import { variablesOf } from '#templates';
import { failedCondition } from './conditions.js';
import type { HookIndex } from './hook-index.js';
import { preview } from './preview.js';

/** An agent's event is stored only if it triggers some enabled hook. */
export function listenedAgentEvents(index: HookIndex): AgentEventType[] {
  return AGENT_EVENTS.filter((type) => index.triggeredBy(type).some(({ enabled }) => enabled));
}

/** `known` has the variables that all of a session's calls share; any other condition could hold. */
export function guardedAgentEvents(index: HookIndex, known: JsonObject): AgentEventType[] {
  const couldHold = (triggerType: string, when: Record<string, string[]>): boolean => {
    const decidable = Object.entries(when).filter(([name]) => Object.hasOwn(known, name));
    return failedCondition(Object.fromEntries(decidable), { ...known, triggerType }) === undefined;
  };
  return AGENT_EVENTS.filter(
    (type) =>
      GUARDED_AGENT_EVENTS.includes(type) &&
      index
        .triggeredBy(type)
        .some(({ enabled, timing, when }) => enabled && timing === 'before' && couldHold(type, when)),
  );
}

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
