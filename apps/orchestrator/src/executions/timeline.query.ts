import { Query, QueryHandler } from '@nestjs/cqrs';
import type { IQueryHandler } from '@nestjs/cqrs';
import { streamName } from '#contracts';
import type { Execution, Timeline } from '#contracts';
import { preview } from '#hooks';
import { attemptsAt, foldExecution, stepOutputs } from '#lifecycle';
import type { ExecutionFact, ExecutionState } from '#lifecycle';
import { EventStore } from '#store';

export class GetTimeline extends Query<Timeline> {
  constructor(readonly execution: Execution) {
    super();
  }
}

/** A worker's rendering holds secrets and is never recorded, so the input is rendered again, with masks. */
@QueryHandler(GetTimeline)
export class GetTimelineHandler implements IQueryHandler<GetTimeline> {
  constructor(private readonly store: EventStore) {}

  async execute({ execution: { executionId, contextSnapshot } }: GetTimeline): Promise<Timeline> {
    const history = await this.store.readStreams<ExecutionFact>(streamName('execution', executionId));
    const state = foldExecution(history) as ExecutionState;
    return {
      actions: state.steps.map(({ action }, index) => {
        const steps = stepOutputs({ ...state, current: Math.min(index, state.current) });
        return {
          input: preview(action, { ...contextSnapshot, steps }),
          attempts: attemptsAt(index, history),
        };
      }),
    };
  }
}
