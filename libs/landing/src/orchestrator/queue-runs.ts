import { Injectable } from '@nestjs/common';
import { streamName } from '#contracts';
import type { StepRequest } from '#contracts';
import { StepStreams } from '#engine/commands';
import { EMPTY_QUEUE, entriesOf } from '../queue.js';
import type { QueueRun } from '../queue.js';
import { afterRun } from '../run-results.js';
import type { QueueVerdict } from '../run-results.js';
import { requestForRun } from '../step-requests.js';
import type { VerifyResult } from '../steps.js';
import type { Trial } from '../trials.js';
import type { QueueView } from '../wait-in-queue.js';

export interface LatestRun {
  number: number;
  view: QueueView;
  verdicts: QueueVerdict[];
}

@Injectable()
export class QueueRuns {
  constructor(private readonly steps: StepStreams) {}

  async latest(target: string): Promise<LatestRun> {
    const request = await this.steps.latest<StepRequest<{ run: QueueRun }>>(streamOf(target));
    if (!request) return { number: 0, view: { target, state: EMPTY_QUEUE }, verdicts: [] };

    const { number, run } = request.data;
    const { executionId, end } = await this.steps.outcome(request);
    if (!end) return { number, view: { target, state: run.state, executionId, running: run }, verdicts: [] };
    const { state, verdicts } = afterRun(run, end);
    return { number, view: { target, state, executionId }, verdicts };
  }

  /** The latest of each lane. */
  async trials(target: string): Promise<(Trial & { number: number })[]> {
    const trials: (Trial & { number: number })[] = [];
    for (;;) {
      const request = await this.steps.latest<StepRequest<{ run: QueueRun }>>(
        streamOf(target, trials.length),
      );
      if (!request) return trials;
      const { executionId, end } = await this.steps.outcome(request);
      const { tree, failure } = (end && 'output' in end ? end.output : {}) as Partial<VerifyResult>;
      const { number, run } = request.data;
      trials.push({ number, run, executionId, isRunning: !end, tree: failure ? undefined : tree });
    }
  }

  request(number: number, run: QueueRun, lane?: number): Promise<void> {
    const tasks = entriesOf(run).map(({ subject }) => subject);
    return this.steps.request(streamOf(run.step.target, lane), number, requestForRun(run, tasks));
  }
}

/** No branch has a colon in its name. */
function streamOf(target: string, lane?: number): string {
  return streamName('landing', lane === undefined ? target : `${target}:${lane}`);
}
