import { Controller, Injectable } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { dispatcherPattern } from '#contracts';
import type { DispatcherRequest } from '#contracts';
import { DispatcherService } from '#engine/dispatch';
import type { Answer, Dispatch } from '#engine/dispatch';
import { Metrics } from '#engine/service';
import { EventStore } from '#engine/store';
import type { Definitions } from '#hooks';
import { Sessions } from './sessions.js';

@Injectable()
export class SessionPlugin {
  private readonly ends;

  constructor(
    private readonly store: EventStore,
    metrics: Metrics,
  ) {
    this.ends = metrics.counter('sessions', 'Agent sessions that have ended.', ['status']);
  }

  async open(dispatch: Dispatch, definitions: Definitions): Promise<Sessions> {
    const sessions = new Sessions(dispatch, this.store, definitions, this.ends);
    await sessions.load();
    return sessions;
  }
}

@Controller()
export class SessionRequests {
  constructor(private readonly service: DispatcherService) {}

  @MessagePattern(dispatcherPattern('release'))
  release(request: DispatcherRequest<'release'>): Answer<'release'> {
    return this.service.ask([request.job], ({ dispatch }) => dispatch.plugin(Sessions).release(request));
  }

  @MessagePattern(dispatcherPattern('abandon'))
  abandon(request: DispatcherRequest<'abandon'>): Answer<'abandon'> {
    return this.service.ask([request.job], ({ dispatch }) => dispatch.plugin(Sessions).abandon(request));
  }

  @MessagePattern(dispatcherPattern('ask'))
  ask(request: DispatcherRequest<'ask'>): Answer<'ask'> {
    return this.service.ask([request.job], ({ dispatch }) => dispatch.plugin(Sessions).ask(request));
  }

  @MessagePattern(dispatcherPattern('answer'))
  answer(request: DispatcherRequest<'answer'>): Answer<'answer'> {
    return this.service.ask([request.job], ({ dispatch }) => dispatch.plugin(Sessions).answer(request));
  }
}

export * from './session-job.js';
