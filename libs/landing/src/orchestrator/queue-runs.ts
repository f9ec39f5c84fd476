import { Injectable } from '@nestjs/common';
import { streamName } from '#contracts';
import type { StepRequest } from '#contracts';
import { StepStreams } from '#engine/commands';
import { EMPTY_QUEUE, entriesOf } from '../queue.js';
import type { QueueRun } from '../queue.js';
import { afterRun } from '../run-results.js';
import type { QueueVerdict } from '../run-results.js';
import { requestForRun } from '../step-requests.js';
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
    const request = await this.steps.latest<StepRequest<{ run: QueueRun }>>(streamName('landing', target));
    if (!request) return { number: 0, view: { target, state: EMPTY_QUEUE }, verdicts: [] };

    const { number, run } = request.data;
    const { executionId, end } = await this.steps.outcome(request);
    if (!end) return { number, view: { target, state: run.state, executionId, running: run }, verdicts: [] };
    const { state, verdicts } = afterRun(run, end);
    return { number, view: { target, state, executionId }, verdicts };
  }

  request(number: number, run: QueueRun): Promise<void> {
    const tasks = entriesOf(run).map(({ subject }) => subject);
    return this.steps.request(streamName('landing', run.step.target), number, requestForRun(run, tasks));
  }
}
