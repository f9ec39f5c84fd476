import type { InlineHook } from './definitions.js';
import type { Fact, HooklineEvent } from './events.js';
import type { Action } from './hook.js';

export const HOOK_REQUESTED = 'hook:requested';
export const STEP_REQUESTED = 'action:requested';

/** `Why` is what the asking stream needs in order to go on afterwards. */
type RequestData<Why> = Why & {
  /** Counts within the stream. The ids of the request's executions are derived from it, so they need no search. */
  number: number;
  trigger: Fact;
  /** Set when a transition waits for the result. The run then waits neither for its subject's hooks nor for a slot. */
  guarding?: object;
  /** The id of the past event that `trigger` repeats. */
  replayOf?: string;
};

/** Asks the dispatcher to run some of the user's hooks, for a transition or a stage that waits on their result. */
export type HookRequest<Why = object> = Fact<
  typeof HOOK_REQUESTED,
  RequestData<Why> & { hooks: InlineHook[] }
>;

/** One action that Hookline itself needs run. No hook defines it, and no loop limit applies to it. */
export type Step = {
  name: string;
  action: Action;
  /** What the execution's id is derived from in place of `name`, in a request that an earlier release stored. */
  formerId?: string;
};

export type StepRequest<Why = object> = Fact<typeof STEP_REQUESTED, RequestData<Why> & { step: Step }>;

export type RunRequest<Why = object> = HookRequest<Why> | StepRequest<Why>;

export function isRunRequest<F extends Fact<string, unknown>>(
  fact: F,
): fact is Extract<F, { type: RunRequest['type'] }> {
  return fact.type === HOOK_REQUESTED || fact.type === STEP_REQUESTED;
}

export function asRunRequest(event: Fact): RunRequest | undefined {
  return [HOOK_REQUESTED, STEP_REQUESTED].includes(event.type) ? (event as RunRequest) : undefined;
}

export function stepRequestedBy(event: Fact): Step | undefined {
  return event.type === STEP_REQUESTED ? (event as StepRequest).data.step : undefined;
}

export function idOfStep({ formerId, name }: Step): string {
  return formerId ?? name;
}

export function requestedRuns({ type, data }: RunRequest): { id: string; name: string }[] {
  return type === HOOK_REQUESTED ? data.hooks : [{ id: idOfStep(data.step), name: data.step.name }];
}

/** Only events that Hookline decided can carry hooks: an emitted event's `hooks` is plain data. */
export function inlineHooks({ stream, data }: HooklineEvent): InlineHook[] {
  return stream === undefined ? [] : ((data.hooks as InlineHook[] | undefined) ?? []);
}

export function triggerOf(event: HooklineEvent): HooklineEvent {
  const request = asRunRequest(event);
  if (request) return { ...event, ...request.data.trigger };
  return inlineHooks(event).length > 0 ? { ...event, data: { ...event.data, hooks: undefined } } : event;
}
