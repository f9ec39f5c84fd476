import type { InlineHook } from './definitions.js';
import { isInStream } from './events.js';
import type { HooklineEvent } from './events.js';
import type { JsonObject } from './json.js';
import { STEP_REQUESTED } from './requests.js';

/** A pull request's state as it was stored before it had a phase. */
type FlatState = {
  approval?: {
    entry: JsonObject;
    queue: { rejected: JsonObject[] };
    merging?: 'requested' | 'enqueued';
    rejection?: string;
    foreignBranch?: string;
    updatedTo?: string;
  } & Partial<Record<'isPublished' | 'wasClosed' | 'hasTurn' | 'failedWithTarget', true>> &
    Partial<Record<'otherHead' | 'wait', JsonObject>>;
  merged?: { commit: string; approved?: string; isPulled?: true };
  latest?: JsonObject;
  obstacle?: JsonObject;
  errors?: number;
};

export function withPhasedObservation(event: HooklineEvent): HooklineEvent {
  return { ...event, data: { state: phased(event.data.state as JsonObject) } };
}

/** A step of landing was stored as a request for one made-up hook. No user's hook can have a `landing` action. */
export function asStepIfLanding(event: HooklineEvent): HooklineEvent {
  const [hook] = event.data.hooks as InlineHook[];
  const action = hook?.actions[0];
  if (!hook || action?.type !== 'landing') return event;
  const { hooks: _, ...data } = event.data;
  const run = data.run as JsonObject;
  if (isInStream(event, 'pull-request')) data.run = { ...run, state: phased(run.state as JsonObject) };
  return {
    ...event,
    type: STEP_REQUESTED,
    data: { ...data, step: { name: hook.name, action, formerId: hook.id } },
  };
}

function phased(state: JsonObject): JsonObject {
  if ('phase' in state) return state;
  const { approval, merged, latest, obstacle, errors = 0, ...kept } = state as FlatState;
  const attempt = latest && { ...latest, errors, obstacle };
  const { hasTurn, wait } = (!merged && approval) || {};
  return { ...kept, phase: phaseOf({ approval, merged }), hasTurn, wait, attempt };
}

function phaseOf({ approval, merged }: FlatState): JsonObject {
  if (merged)
    return { name: merged.isPulled ? 'pulled' : 'merged', commit: merged.commit, approved: merged.approved };
  if (!approval) return { name: 'unapproved' };
  const { entry, queue, rejection, merging, otherHead, updatedTo, failedWithTarget } = approval;
  if (rejection !== undefined) return { name: 'rejecting', entry, reason: rejection };
  if (queue.rejected[0])
    return { name: 'updating-worktree', ...queue.rejected[0], branch: approval.foreignBranch };
  if (approval.wasClosed) return { name: 'closed', entry };
  if (!approval.isPublished) return { name: 'publishing', entry };
  const name = merging === 'requested' ? 'merging' : (merging ?? 'open');
  return { name, entry, queue, otherHead, updatedTo, failedWithTarget };
}
