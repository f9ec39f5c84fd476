import { Injectable } from '@nestjs/common';
import { isUnfinished, streamName } from '#contracts';
import type { HookRequest } from '#contracts';
import { hookAt } from '#hooks';
import { afterRun, currentStep, EMPTY_QUEUE, entriesOf, landingAction } from '#lifecycle';
import type { QueueRun, QueueVerdict, QueueView } from '#lifecycle';
import { draft, EventStore, requestedExecutionId } from '#store';
import { SOURCE } from './decisions.js';
import { Streams } from './streams.js';
import { StreamVersions } from './stream-versions.js';

export type QueueRequest = HookRequest<{ run: QueueRun }>;

export interface LatestRun {
  /** How many steps the queue has requested. */
  number: number;
  view: QueueView;
  /** What follows from the latest step, once it has ended. */
  verdicts: QueueVerdict[];
}

/** The stream of a target's merge queue. It holds one request for each step, and only the latest is ever read. */
@Injectable()
export class QueueRuns {
  constructor(
    private readonly store: EventStore,
    private readonly versions: StreamVersions,
    private readonly streams: Streams,
  ) {}

  async latest(target: string): Promise<LatestRun> {
    const stream = streamName('landing', target);
    const version = await this.versions.of(stream);
    const request = (await this.store.readStreamAfter<QueueRequest>(stream, version - 1)).at(-1);
    if (!request) return { number: 0, view: { target, state: EMPTY_QUEUE }, verdicts: [] };

    const { number, run, hooks } = request.data;
    const hookId = hooks[0]?.id ?? '';
    const executionId = requestedExecutionId(stream, number, hookId);
    const [execution] = await this.streams.requested(stream, [{ number, hookId }]);
    if (!execution || isUnfinished(execution.status))
      return { number, view: { target, state: run.state, executionId, running: run }, verdicts: [] };

    const { output = {}, error = execution.error ?? execution.status } = currentStep(execution);
    const ending = execution.status === 'succeeded' ? { output } : { error };
    const { state, verdicts } = afterRun(run, {
      executionId,
      time: execution.completedAt ?? request.time,
      ...ending,
    });
    return { number, view: { target, state, executionId }, verdicts };
  }

  /** Requests the step after step `number`, unless another has been requested meanwhile. Each step is a root event. */
  async request(number: number, run: QueueRun): Promise<void> {
    const { target, step } = run.step;
    const hook = hookAt('landing', step, [landingAction(run.step)]);
    const tasks = entriesOf(run).map(({ subject }) => subject);
    const request: QueueRequest = {
      type: 'hook:requested',
      data: {
        number: number + 1,
        hooks: hook ? [hook] : [],
        trigger: { type: `landing:${step}`, data: { target, tasks } },
        run,
      },
    };
    await this.store.append({
      events: [draft(request, { source: SOURCE, time: new Date().toISOString() })],
      stream: { name: streamName('landing', target), version: number },
    });
  }
}
