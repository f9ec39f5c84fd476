import { Injectable } from '@nestjs/common';
import { idOfStep, isUnfinished, STEP_REQUESTED } from '#contracts';
import type { Fact, HooklineEvent, Step, StepRequest } from '#contracts';
import { draft, EventStore, requestedExecutionId } from '#engine/store';
import { currentStep } from '../execution.js';
import type { StepEnd } from '../execution.js';
import { SOURCE } from './command-runner.js';
import { requestedExecutions } from './stream-reads.js';
import { StreamVersions } from './stream-versions.js';

/** Streams that run one step at a time. Each event holds the stream's whole state, so only the latest is ever read. */
@Injectable()
export class StepStreams {
  constructor(
    private readonly store: EventStore,
    private readonly versions: StreamVersions,
  ) {}

  async latest<F extends Fact<string, unknown>>(stream: string): Promise<HooklineEvent<F> | undefined> {
    const version = await this.versions.of(stream);
    return version === 0 ? undefined : (await this.store.readStreamAfter<F>(stream, version - 1)).at(-1);
  }

  async outcome(request: HooklineEvent<StepRequest>): Promise<{ executionId: string; end?: StepEnd }> {
    const {
      stream = '',
      time,
      data: { number, step },
    } = request;
    const hookId = idOfStep(step);
    const executionId = requestedExecutionId(stream, number, hookId);
    const [execution] = await requestedExecutions(this.store, stream, [{ number, hookId }]);
    if (!execution || isUnfinished(execution.status)) return { executionId };
    const { output = {}, error = execution.error ?? execution.status } = currentStep(execution);
    const ending = execution.status === 'succeeded' ? { output } : { error };
    return { executionId, end: { executionId, time: execution.completedAt ?? time, ...ending } };
  }

  request(stream: string, version: number, data: { step: Step; trigger: Fact }): Promise<void> {
    return this.append(stream, version, { type: STEP_REQUESTED, data: { ...data, number: version + 1 } });
  }

  async append(name: string, version: number, fact: Fact<string, unknown>): Promise<void> {
    const event = draft(fact, { source: SOURCE, time: new Date().toISOString() });
    await this.store.append({ events: [event], stream: { name, version } });
  }
}
