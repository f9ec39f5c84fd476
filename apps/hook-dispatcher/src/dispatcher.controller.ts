import { Controller } from '@nestjs/common';
import { Ctx, EventPattern, MessagePattern, Payload } from '@nestjs/microservices';
import type { EventContext } from '#bus';
import { dispatcherPattern } from '#contracts';
import type { DispatcherAnswer, DispatcherRequest, DispatcherRequests, HooklineEvent } from '#contracts';
import { DispatcherService } from './dispatcher.service.js';
import { explain, overview } from './explanations.js';

/** A standby has no answer, and so leaves each request to the active dispatcher. */
type Answer<Name extends keyof DispatcherRequests> = Promise<DispatcherAnswer<Name> | undefined>;

@Controller()
export class DispatcherController {
  constructor(private readonly service: DispatcherService) {}

  @EventPattern<string>('*')
  event(@Payload() event: HooklineEvent, @Ctx() { previous }: EventContext): void {
    this.service.deliver(event, previous);
  }

  @MessagePattern(dispatcherPattern('claim'))
  claim(claim: DispatcherRequest<'claim'>): Answer<'claim'> {
    return this.service.ask([], (dispatch) => dispatch.claim(claim));
  }

  @MessagePattern(dispatcherPattern('offers'))
  offers({ queue, most }: DispatcherRequest<'offers'>): Answer<'offers'> {
    return this.service.ask([], (dispatch) => dispatch.offers(queue, most));
  }

  @MessagePattern(dispatcherPattern('report'))
  report({ claim, outcome }: DispatcherRequest<'report'>): Answer<'report'> {
    return this.service.ask([claim.job], (dispatch) => dispatch.report(claim, outcome));
  }

  @MessagePattern(dispatcherPattern('heartbeat'))
  heartbeat(heartbeat: DispatcherRequest<'heartbeat'>): Answer<'heartbeat'> {
    const jobs = heartbeat.claims.map(({ job }) => job);
    return this.service.ask(jobs, (dispatch) => dispatch.heartbeat(heartbeat));
  }

  @MessagePattern(dispatcherPattern('cancel'))
  cancel({ job, user }: DispatcherRequest<'cancel'>): Answer<'cancel'> {
    return this.service.ask([job], (dispatch) => dispatch.cancel(job, user));
  }

  @MessagePattern(dispatcherPattern('retry'))
  retry({ job, user }: DispatcherRequest<'retry'>): Answer<'retry'> {
    return this.service.ask([job], (dispatch) => dispatch.retry(job, user));
  }

  @MessagePattern(dispatcherPattern('release'))
  release({ job, user }: DispatcherRequest<'release'>): Answer<'release'> {
    return this.service.ask([job], (dispatch) => dispatch.release(job, user));
  }

  @MessagePattern(dispatcherPattern('explain'))
  explain({ jobs }: DispatcherRequest<'explain'>): Answer<'explain'> {
    return this.service.ask([], (dispatch) => explain(dispatch, jobs));
  }

  @MessagePattern(dispatcherPattern('overview'))
  overview(): Answer<'overview'> {
    return this.service.ask([], overview);
  }
}
