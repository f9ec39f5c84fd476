import { idInStream, streamName } from '#contracts';
import type { Fact, HooklineEvent } from '#contracts';
import { EventStore, requestedExecutionId } from '#engine/store';
import { foldExecution } from '../execution.js';
import type { ExecutionFact, ExecutionState } from '../execution.js';

export async function requestedExecutions(
  store: EventStore,
  stream: string,
  runs: { number: number; hookId: string }[],
): Promise<(ExecutionState | undefined)[]> {
  const ids = runs.map(({ number, hookId }) => requestedExecutionId(stream, number, hookId));
  const histories = await readHistories<ExecutionFact>(
    store,
    ids.map((id) => streamName('execution', id)),
  );
  return ids.map((id) => foldExecution(histories.get(id) ?? []));
}

export async function readHistories<F extends Fact<string, unknown>>(
  store: EventStore,
  streams: string[],
): Promise<Map<string, HooklineEvent<F>[]>> {
  return groupByStream(streams.length === 0 ? [] : await store.readStreams<F>(...streams));
}

export function groupByStream<F extends Fact<string, unknown>>(
  events: HooklineEvent<F>[],
): Map<string, HooklineEvent<F>[]> {
  const histories = new Map<string, HooklineEvent<F>[]>();
  for (const event of events)
    if (!histories.get(idInStream(event))?.push(event)) histories.set(idInStream(event), [event]);
  return histories;
}
