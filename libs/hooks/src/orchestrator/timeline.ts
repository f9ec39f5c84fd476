import { idInStream, isInStream, streamName } from '#contracts';
import type { HooklineEvent } from '#contracts';
import { attemptsAt, foldExecution, stepOutputs } from '#engine';
import type { ExecutionFact, ExecutionState } from '#engine';
import type { Execution } from '#engine/api';
import { EventStore } from '#engine/store';
import type { Timeline } from '../api/views.js';
import { preview } from '../preview.js';

/** A worker's rendering holds secrets and is never recorded, so the input is rendered again, with masks. */
export async function readTimeline(store: EventStore, execution: Execution): Promise<Timeline> {
  const { executionId, contextSnapshot } = execution;
  const history = await store.readStreams<ExecutionFact>(streamName('execution', executionId));
  const state = foldExecution(history) as ExecutionState;
  const sessions = await sessionsByAction(store, execution, history);
  return {
    actions: state.steps.map(({ action }, index) => {
      const steps = stepOutputs({ ...state, current: Math.min(index, state.current) });
      return {
        input: preview(action, { ...contextSnapshot, steps }),
        attempts: attemptsAt(index, history),
        sessionId: sessions.get(index),
      };
    }),
  };
}

/** An attempt names its session only when it ends, so a session is credited to the action that was claimed last. */
async function sessionsByAction(
  store: EventStore,
  { executionId, correlationId }: Execution,
  history: HooklineEvent<ExecutionFact>[],
): Promise<Map<number, string>> {
  const claims = history.filter((event) => event.type === '@action:claimed');
  const sessions = new Map<number, string>();
  for await (const page of store.pages({
    correlationId,
    type: 'session:created',
    after: claims[0]?.position,
  })) {
    for (const event of page.filter(
      (each) => each.executionid === executionId && isInStream(each, 'session'),
    )) {
      const claim = claims.findLast(({ position }) => position < event.position);
      if (claim) sessions.set(claim.data.action, idInStream(event));
    }
  }
  return sessions;
}
