import { Injectable } from '@nestjs/common';
import { isUnfinished } from '#contracts';
import type { Fact, HooklineEvent, HookRequest } from '#contracts';
import { draft, EventStore, requestedExecutionId } from '#engine/store';
import { hookAt } from '#hooks';
import { SOURCE } from '../../../engine/src/commands/command-runner.js';
import { requestedExecutions } from '../../../engine/src/commands/stream-reads.js';
import { StreamVersions } from '../../../engine/src/commands/stream-versions.js';
import { currentStep } from '../../../engine/src/execution.js';
import type { RunEnd } from '../run-results.js';
import { landingAction } from '../step-requests.js';
import type { LandingStep } from '../steps.js';

/** The stream of a merge queue or a pull request. Each event holds the whole state, so only the latest is ever read. */
@Injectable()
export class LandingSteps {
  constructor(
    private readonly store: EventStore,
    private readonly versions: StreamVersions,
  ) {}

  async latest<F extends Fact<string, unknown>>(stream: string): Promise<HooklineEvent<F> | undefined> {
    const version = await this.versions.of(stream);
    return version === 0 ? undefined : (await this.store.readStreamAfter<F>(stream, version - 1)).at(-1);
  }

  /** The execution of a requested step, and how it ended if it has. */
  async outcome({
    stream = '',
    time,
    data,
  }: HooklineEvent<HookRequest>): Promise<{ executionId: string; end?: RunEnd }> {
    const { number, hooks } = data;
    const hookId = hooks[0]?.id ?? '';
    const executionId = requestedExecutionId(stream, number, hookId);
    const [execution] = await requestedExecutions(this.store, stream, [{ number, hookId }]);
    if (!execution || isUnfinished(execution.status)) return { executionId };
    const { output = {}, error = execution.error ?? execution.status } = currentStep(execution);
    const ending = execution.status === 'succeeded' ? { output } : { error };
    return { executionId, end: { executionId, time: execution.completedAt ?? time, ...ending } };
  }

  /** Requests a step for some tasks, unless the stream has moved on from `version`. Each step is a root event. */
  request(stream: string, version: number, run: { step: LandingStep }, tasks: string[]): Promise<void> {
    const { target, step } = run.step;
    const hook = hookAt('landing', step, [landingAction(run.step)]);
    const request: HookRequest<{ run: object }> = {
      type: 'hook:requested',
      data: {
        number: version + 1,
        hooks: hook ? [hook] : [],
        trigger: { type: `landing:${step}`, data: { target, tasks } },
        run,
      },
    };
    return this.append(stream, version, request);
  }

  async append(name: string, version: number, fact: Fact<string, unknown>): Promise<void> {
    const event = draft(fact, { source: SOURCE, time: new Date().toISOString() });
    await this.store.append({ events: [event], stream: { name, version } });
  }
}
