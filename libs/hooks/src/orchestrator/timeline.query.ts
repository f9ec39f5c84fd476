import { Query, QueryHandler } from '@nestjs/cqrs';
import type { IQueryHandler } from '@nestjs/cqrs';
import { idInStream, isInStream, streamName } from '#contracts';
import type { HooklineEvent } from '#contracts';
import { EventStore } from '#engine/store';
import type { Execution } from '../../../engine/src/api/views.js';
import { attemptsAt } from '../../../engine/src/attempts.js';
import { foldExecution, stepOutputs } from '../../../engine/src/execution.js';
import type { ExecutionFact, ExecutionState } from '../../../engine/src/execution.js';
import type { Timeline } from '../../../history/src/api/views.js';
import { preview } from '../preview.js';

export class GetTimeline extends Query<Timeline> {
  constructor(readonly execution: Execution) {
    super();
  }
}

/** A worker's rendering holds secrets and is never recorded, so the input is rendered again, with masks. */
@QueryHandler(GetTimeline)
export class GetTimelineHandler implements IQueryHandler<GetTimeline> {
  constructor(private readonly store: EventStore) {}

  async execute({ execution }: GetTimeline): Promise<Timeline> {
    const { executionId, contextSnapshot } = execution;
    const history = await this.store.readStreams<ExecutionFact>(streamName('execution', executionId));
    const state = foldExecution(history) as ExecutionState;
    const sessions = await this.sessionsByAction(execution, history);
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
  private async sessionsByAction(
    { executionId, correlationId }: Execution,
    history: HooklineEvent<ExecutionFact>[],
  ): Promise<Map<number, string>> {
    const claims = history.filter((event) => event.type === '@action:claimed');
    const sessions = new Map<number, string>();
    for await (const page of this.store.pages({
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
}
