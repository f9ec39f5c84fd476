import type { InlineHook } from './definitions.js';
import type { Fact, HooklineEvent } from './events.js';

/**
 * Asks the dispatcher to run some hooks, for a transition or a stage that waits on their result.
 * `Why` is what the asking stream needs in order to go on afterwards.
 */
export type HookRequest<Why = object> = Fact<
  typeof HOOK_REQUESTED,
  Why & {
    /**
     * The request's number within its stream. Its executions' ids are derived from it, so they can be read without a
     * search.
     */
    number: number;
    hooks: InlineHook[];
    /** What the hooks see as their event. */
    trigger: Fact;
    /** Set when the hooks are guards, which run without waiting for their subject's other hooks or for a slot. */
    guarding?: object;
    /** The id of the past event that `trigger` repeats. */
    replayOf?: string;
  }
>;

export const HOOK_REQUESTED = 'hook:requested';

export function asHookRequest(event: Fact): HookRequest | undefined {
  return event.type === HOOK_REQUESTED ? (event as HookRequest) : undefined;
}

/**
 * The hooks that an event carries. Only events that Hookline decided can carry hooks: an emitted event's `hooks` is
 * plain data.
 */
export function inlineHooks({ stream, data }: HooklineEvent): InlineHook[] {
  return stream === undefined ? [] : ((data.hooks as InlineHook[] | undefined) ?? []);
}

/** An event as its hooks see it. */
export function triggerOf(event: HooklineEvent): HooklineEvent {
  const request = asHookRequest(event);
  if (request) return { ...event, ...request.data.trigger };
  return inlineHooks(event).length > 0 ? { ...event, data: { ...event.data, hooks: undefined } } : event;
}
