import { Injectable } from '@nestjs/common';
import { streamName } from '#contracts';
import type { Fact, HookRequest } from '#contracts';
import { differ } from '#hooks';
import { LandingSteps } from '../../../landing/src/orchestrator/landing-steps.js';
import { afterPullRequestStep } from '../pull-request-results.js';
import type { PullRequestRun, PullRequestState } from '../pull-request-state.js';
import type { PullRequestView } from '../wait-on-pull-request.js';

type Observation = Fact<'@pull-request:observed', { state: PullRequestState }>;

export type LatestPullRequest = PullRequestView & { subject: string; version: number };

/** The stream of a task's pull request: a request for each step, and between them each change in what it waits for. */
@Injectable()
export class PullRequestRuns {
  constructor(private readonly steps: LandingSteps) {}

  async latest(subject: string): Promise<LatestPullRequest> {
    const stream = streamName('pull-request', subject);
    const event = await this.steps.latest<HookRequest<{ run: PullRequestRun }> | Observation>(stream);
    const place = { subject, version: event?.streamversion ?? 0 };
    if (event?.type !== 'hook:requested') return { ...place, state: event?.data.state ?? {} };

    const { run } = event.data;
    const { executionId, end } = await this.steps.outcome(event);
    return end
      ? { ...place, executionId, state: afterPullRequestStep(run, end) }
      : { ...place, executionId, state: run.state, running: run.step };
  }

  /** Stores a new state, with its step if it has one. A state that is as it was stores nothing. */
  async save(
    latest: LatestPullRequest,
    { state, step }: Pick<PullRequestRun, 'state'> & Partial<PullRequestRun>,
  ): Promise<void> {
    const { subject, version } = latest;
    const stream = streamName('pull-request', subject);
    const run = step && { step, state };
    // A state that may stand for long is stored, so that it does not depend on the record of an execution.
    const isFromStep = latest.executionId !== undefined && !state.obstacle;
    if (run) await this.steps.request(stream, version, run, [subject]);
    else if (isFromStep || differ(state, latest.state))
      await this.steps.append(stream, version, {
        type: '@pull-request:observed',
        data: { state },
      } satisfies Observation);
  }
}
