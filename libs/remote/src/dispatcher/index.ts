import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { dispatcherPattern } from '#contracts';
import type { DispatcherRequest } from '#contracts';
import { DispatcherService } from '#engine/dispatch';
import type { Answer } from '#engine/dispatch';
import { taskOf } from './placements.js';

@Controller()
export class LeaseRequests {
  constructor(private readonly service: DispatcherService) {}

  @MessagePattern(dispatcherPattern('lease'))
  lease({ job: stream, action, attempt }: DispatcherRequest<'lease'>): Answer<'lease'> {
    return this.service.ask([], ({ dispatch }) => {
      const job = dispatch.jobs.get(stream);
      const lease = job?.lease?.state === 'running' ? job.lease : undefined;
      const holds = lease?.remote && lease.action === action && lease.attempt === attempt;
      return { task: job && holds ? taskOf(job) : undefined };
    });
  }
}

export { Placements } from './placements.js';
