import { Injectable } from '@nestjs/common';
import { idInStream, streamName } from '#contracts';
import type { Fact, StepRequest } from '#contracts';
import { StepStreams } from '#engine/commands';
import { EventStore } from '#engine/store';
import { differ } from '#hooks';
import { requestForRun } from '#landing';
import { afterPullRequestStep } from '../pull-request-results.js';
import { isFollowed, NO_PULL_REQUEST } from '../pull-request-state.js';
import type { PullRequestRun, PullRequestState } from '../pull-request-state.js';
import type { PullRequestView } from '../wait-on-pull-request.js';

/** A stream whose latest event is `ended` has nothing left to follow. */
type Observation = Fact<'@pull-request:observed' | '@pull-request:ended', { state: PullRequestState }>;

export type LatestPullRequest = PullRequestView & { subject: string; version: number };

@Injectable()
export class PullRequestRuns {
  constructor(
    private readonly store: EventStore,
    private readonly steps: StepStreams,
  ) {}

  async unended(): Promise<string[]> {
    const streams = await this.store.streamsNotEndedBy('pull-request', '@pull-request:ended');
    return streams.map((stream) => idInStream({ stream }));
  }

  async latest(subject: string): Promise<LatestPullRequest> {
    const stream = streamName('pull-request', subject);
    const event = await this.steps.latest<StepRequest<{ run: PullRequestRun }> | Observation>(stream);
    const place = { subject, version: event?.streamversion ?? 0 };
    if (event?.type !== 'action:requested') return { ...place, state: event?.data.state ?? NO_PULL_REQUEST };

    const { run } = event.data;
    const { executionId, end } = await this.steps.outcome(event);
    return end
      ? { ...place, executionId, state: afterPullRequestStep(run, end) }
      : { ...place, executionId, state: run.state, running: run.step };
  }

  async save(
    latest: LatestPullRequest,
    { state, step }: Pick<PullRequestRun, 'state'> & Partial<PullRequestRun>,
    task = latest.subject,
  ): Promise<void> {
    const { subject, version } = latest;
    const stream = streamName('pull-request', subject);
    const run = step && { step, state };
    // A state that may stand for long is stored, so that it does not depend on the record of an execution.
    const isFromStep = latest.executionId !== undefined && !state.attempt?.obstacle;
    if (run) await this.steps.request(stream, version, requestForRun(run, [task]));
    else if (isFromStep || differ(state, latest.state))
      await this.steps.append(stream, version, {
        type: isFollowed(state) ? '@pull-request:observed' : '@pull-request:ended',
        data: { state },
      } satisfies Observation);
  }
}
