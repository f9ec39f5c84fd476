import type { ServerResponse } from 'node:http';
import { Controller, Res } from '@nestjs/common';
import type { BeforeApplicationShutdown } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { HooklineError } from '#contracts';
import type { DispatcherAnswer, DispatcherRequest, DispatcherRequests, AttemptId } from '#contracts';
import { Bus, DispatcherClient, workSignal } from '#engine/bus';
import { NO_DISPATCHER } from '../../../engine/src/commands/job-control.js';
import { onTokenEnd } from '../../../engine/src/http/caller.js';
import { longPoll } from '../../../engine/src/http/long-poll.js';
import { Route } from '../../../engine/src/http/route.js';
import type { Input } from '../../../engine/src/http/route.js';

/** Passes the requests of the SDK's `handle` on to the dispatcher. */
@Controller()
export class WorkController implements BeforeApplicationShutdown {
  private readonly streams = new Set<ServerResponse>();

  constructor(
    private readonly dispatcher: DispatcherClient,
    private readonly bus: Bus,
  ) {}

  @Route('POST /v1/work')
  work({ body }: Input<'POST /v1/work'>): Promise<DispatcherAnswer<'work'>> {
    return this.ask('work', { ...body, programs: {}, maxBytes: this.bus.maxMessageBytes });
  }

  @Route('GET /v1/work/signals')
  signals({ caller, query }: Input<'GET /v1/work/signals'>, @Res() reply: FastifyReply): void {
    const response = reply.hijack().raw;
    if (response.destroyed) return;
    const stop = this.bus.onSignal(workSignal(query.queue), (grown) => {
      if (grown === query.queue && !response.writableNeedDrain) response.write('\n');
    });
    this.streams.add(response.on('close', stop).on('close', () => this.streams.delete(response)));
    onTokenEnd(caller, response, () => {
      stop();
      response.end();
    });
    response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' }).write('\n');
  }

  @Route('POST /v1/work/offers')
  async offers({ caller, body }: Input<'POST /v1/work/offers'>): Promise<DispatcherAnswer<'offers'>> {
    const look = async (): Promise<AttemptId[] | undefined> => {
      const { offers } = await this.ask('offers', body);
      return offers.length > 0 ? offers : undefined;
    };
    return { offers: (await longPoll(this.bus, workSignal(body.queue), look, caller.hasHungUp)) ?? [] };
  }

  @Route('POST /v1/work/claim')
  claim({ body }: Input<'POST /v1/work/claim'>): Promise<DispatcherAnswer<'claim'>> {
    return this.ask('claim', body);
  }

  @Route('POST /v1/work/report')
  report({ body }: Input<'POST /v1/work/report'>): Promise<DispatcherAnswer<'report'>> {
    return this.ask('report', body);
  }

  @Route('POST /v1/work/heartbeat')
  heartbeat({ body }: Input<'POST /v1/work/heartbeat'>): Promise<DispatcherAnswer<'heartbeat'>> {
    return this.ask('heartbeat', body);
  }

  beforeApplicationShutdown(): void {
    for (const response of this.streams) response.destroy();
  }

  private async ask<Name extends keyof DispatcherRequests>(
    name: Name,
    request: DispatcherRequest<Name>,
  ): Promise<DispatcherAnswer<Name>> {
    const answer = await this.dispatcher.ask(name, request);
    if (!answer) throw new HooklineError('unavailable', NO_DISPATCHER);
    return answer;
  }
}
