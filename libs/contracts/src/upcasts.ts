import { TASK_EVENT_TYPES } from './event-types.js';
import type { HooklineEvent } from './events.js';
import { isJsonObject } from './json.js';
import type { JsonObject } from './json.js';
import { withPhasedObservation, asStepIfLanding } from './landing-upcasts.js';

/** Each name that an earlier release stored, with the name that it is read as. Never remove a line. */
export const RENAMED_TYPES: ReadonlyMap<string, string> = new Map([
  ['action:cancel-requested', '@session:cancel-requested'],
  ['action:claimed', '@action:claimed'],
  ['action:finished', '@action:finished'],
  ['action:issue-read', '@issue:read'],
  ['action:locked', '@task:locked'],
  ['action:observed', '@pull-request:observed'],
  ['action:read', '@message:read'],
  ['action:recovered', '@polling:recovered'],
  ['action:requeued', '@session:requeued'],
  ['action:run-ended', '@session:run-ended'],
  ['action:runner-limited', '@runner:limited'],
  ['action:runner-restored', '@runner:restored'],
  ['action:skipped', '@action:skipped'],
  ['action:task-moved', '@session:task-moved'],
  ['action:token-created', '@token:created'],
  ['action:token-revoked', '@token:revoked'],
  ['action:transcribed', '@session:transcribed'],
  ['action:unlocked', '@task:unlocked'],
  ['execution:admitted', '@execution:admitted'],
  ['execution:cancel-requested', '@execution:cancel-requested'],
  ['execution:debounced', '@execution:debounced'],
  ['execution:delayed', '@execution:delayed'],
  ['execution:prune-started', '@history:prune-started'],
  ['execution:retried', '@execution:retried'],
  ['execution:triggered', '@execution:triggered'],
  ['hook:paused', 'hook:work-paused'],
  ['hook:resumed', 'hook:work-resumed'],
]);

type Reshape = (event: HooklineEvent) => HooklineEvent;

const withPriority: Reshape = (event) => {
  const { task } = event.data;
  if (!isJsonObject(task) || 'priority' in task) return event;
  return { ...event, data: { ...event.data, task: { ...task, priority: 0 } } };
};

const withCurrentTriggers: Reshape = (event) => {
  const hook = event.data.hook as JsonObject & { triggers: string[] };
  return { ...event, data: { ...event.data, hook: { ...hook, triggers: hook.triggers.map(currentType) } } };
};

const withCause: Reshape = (event) =>
  'cause' in event.data ? event : { ...event, data: { ...event.data, cause: 'usage-limit' } };

/**
 * Keyed by current type. A reshape is also given current events, and must return them unchanged. A reshape may change
 * the type, but a query by type still goes by what is stored.
 */
const RESHAPES: ReadonlyMap<string, Reshape> = new Map([
  ...TASK_EVENT_TYPES.map((type) => [type, withPriority] as const),
  ['@runner:limited', withCause],
  ['session:parked', withCause],
  ['hook:defined', withCurrentTriggers],
  ['hook:requested', asStepIfLanding],
  ['@pull-request:observed', withPhasedObservation],
]);

export function currentType(type: string): string {
  return RENAMED_TYPES.get(type) ?? type;
}

/** An emitted event has no stream, and stays as it was given. */
export function upcast(stored: HooklineEvent): HooklineEvent {
  if (stored.stream === undefined && !RENAMED_TYPES.has(stored.type)) return stored;
  const type = currentType(stored.type);
  const event = type === stored.type ? stored : { ...stored, type };
  return RESHAPES.get(type)?.(event) ?? event;
}

const FORMER_TYPES = new Map([...RENAMED_TYPES].map(([former, type]) => [type, former]));

export function firstType(type: string): string {
  return FORMER_TYPES.get(type) ?? type;
}

export function storedTypes(types: readonly string[]): string[] {
  return [...new Set(types.flatMap((type) => [currentType(type), firstType(type)]))];
}
