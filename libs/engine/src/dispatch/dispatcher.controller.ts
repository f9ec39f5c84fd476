import { Controller } from '@nestjs/common';
import { EventPattern, MessagePattern } from '@nestjs/microservices';
import { dispatcherPattern } from '#contracts';
import type { Commit, DispatcherAnswer, DispatcherRequest, DispatcherRequests } from '#contracts';
import type { Signal } from '#engine/bus';
import { DispatcherService } from './dispatcher.service.js';
import { explain, overview } from './explanations.js';

/** A standby dispatcher answers `undefined`, which leaves the request to the active one. */
type Answer<Name extends keyof DispatcherRequests> = Promise<DispatcherAnswer<Name> | undefined>;

@Controller()
export class DispatcherController {
  constructor(private readonly service: DispatcherService) {}

  @EventPattern<Signal>('committed')
  committed(commit: Commit): void {
    this.service.deliver(commit);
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

  @MessagePattern(dispatcherPattern('offers'))
  offers({ queue, most }: DispatcherRequest<'offers'>): Answer<'offers'> {
    return this.service.ask([], ({ dispatch }) => ({
      offers: dispatch.offers(queue, most).map(([, offer]) => offer),
    }));
  }

  @MessagePattern(dispatcherPattern('claim'))
  claim(claim: DispatcherRequest<'claim'>): Answer<'claim'> {
    return this.service.ask([], ({ workers }) => ({ assignment: workers.claim(claim) }));
  }

  @MessagePattern(dispatcherPattern('report'))
  report({ claim, outcome }: DispatcherRequest<'report'>): Answer<'report'> {
    return this.service.ask([claim.job], ({ workers }) => ({ accepted: workers.report(claim, outcome) }));
  }

  @MessagePattern(dispatcherPattern('heartbeat'))
  heartbeat({ worker, queues, claims }: DispatcherRequest<'heartbeat'>): Answer<'heartbeat'> {
    return this.service.ask(
      claims.map(({ job }) => job),
      ({ workers }) => {
        workers.notePresence(worker, Object.fromEntries(queues.map((queue) => [queue, 0])), {});
        const stop = claims.flatMap((claim) =>
          workers.renew(claim).map(({ reason }) => ({ nonce: claim.nonce, reason })),
        );
        return { stop, api: workers.apiUrl(), programs: [] };
      },
    );
  }

  @MessagePattern(dispatcherPattern('cancel'))
  cancel({ job, user, reason }: DispatcherRequest<'cancel'>): Answer<'cancel'> {
    return this.service.ask([job], ({ dispatch }) => dispatch.cancel(job, user, reason));
  }

  @MessagePattern(dispatcherPattern('retry'))
  retry({ job, user, latest }: DispatcherRequest<'retry'>): Answer<'retry'> {
    return this.service.ask([job], ({ dispatch }) => dispatch.retry(job, user, latest));
  }

  @MessagePattern(dispatcherPattern('release'))
  release({ job, user }: DispatcherRequest<'release'>): Answer<'release'> {
    return this.service.ask([job], ({ dispatch }) => dispatch.sessions.release(job, user));
  }

  @MessagePattern(dispatcherPattern('ask'))
  ask(request: DispatcherRequest<'ask'>): Answer<'ask'> {
    return this.service.ask([request.job], ({ dispatch }) => dispatch.sessions.ask(request));
  }

  @MessagePattern(dispatcherPattern('answer'))
  answer(request: DispatcherRequest<'answer'>): Answer<'answer'> {
    return this.service.ask([request.job], ({ dispatch }) => dispatch.sessions.answer(request));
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
