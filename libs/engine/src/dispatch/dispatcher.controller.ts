import { Controller } from '@nestjs/common';
import { EventPattern, MessagePattern } from '@nestjs/microservices';
import { dispatcherPattern } from '#contracts';
import type { Commit, DispatcherRequest } from '#contracts';
import type { Signal } from '#engine/bus';
import { DispatcherService } from './dispatcher.service.js';
import type { Answer } from './dispatcher.service.js';
import { explain, overview } from './explanations.js';

@Controller()
export class DispatcherController {
  constructor(private readonly service: DispatcherService) {}

  @EventPattern<Signal>('committed')
  committed(commit: Commit): void {
    this.service.deliver(commit);
  }

  @EventPattern<Signal>('appending')
  appending(type: string): void {
    this.service.expect(type);
  }

  @EventPattern<Signal>('api-url')
  apiUrl(url: string): void {
    this.service.apiUrl = url;
  }

  @MessagePattern(dispatcherPattern('work'))
  work(request: DispatcherRequest<'work'>): Answer<'work'> {
    const jobs = [...request.results, ...request.running].map(({ job }) => job);
    return this.service.ask(jobs, ({ workers }) => workers.receive(request));
  }

  @MessagePattern(dispatcherPattern('cancel'))
  cancel({ job, user, reason }: DispatcherRequest<'cancel'>): Answer<'cancel'> {
    return this.service.ask([job], ({ dispatch }) => dispatch.cancel(job, user, reason));
  }

  @MessagePattern(dispatcherPattern('explain'))
  explain({ jobs }: DispatcherRequest<'explain'>): Answer<'explain'> {
    return this.service.ask([], (state) => explain(state, jobs));
  }

  @MessagePattern(dispatcherPattern('overview'))
  overview(): Answer<'overview'> {
    return this.service.ask([], overview);
  }
}
