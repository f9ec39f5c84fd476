import { AGENT_EVENTS, GUARDED_AGENT_EVENTS } from '#contracts';
import type { AgentEventType, InlineHook, JsonObject } from '#contracts';
import { variablesOf } from '#templates';
import { failedCondition } from './conditions.js';
import type { HookIndex } from './hook-index.js';
import { preview } from './preview.js';

/** The agent events that are a trigger of some enabled hook. No other is stored. */
export function listenedAgentEvents(index: HookIndex): AgentEventType[] {
  return AGENT_EVENTS.filter((type) => index.triggeredBy(type).some(({ enabled }) => enabled));
}

/** The events on which a guard could hold for some call of a session. `known` has the variables that all of its calls share. */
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
