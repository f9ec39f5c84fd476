import type { ServerResponse } from 'node:http';
import { Controller, Res } from '@nestjs/common';
import type { BeforeApplicationShutdown } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { HooklineError } from '#contracts';
import type { DispatcherAnswer } from '#contracts';
import { Bus, DispatcherClient, workSignal } from '#engine/bus';
import { NO_DISPATCHER } from '../../../engine/src/commands/job-control.js';
import { onTokenEnd } from '../../../engine/src/http/caller.js';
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
  async work({ body }: Input<'POST /v1/work'>): Promise<DispatcherAnswer<'work'>> {
    const answer = await this.dispatcher.ask('work', {
      ...body,
      programs: {},
      maxBytes: this.bus.maxMessageBytes,
    });
    if (!answer) throw new HooklineError('unavailable', NO_DISPATCHER);
    return answer;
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

  beforeApplicationShutdown(): void {
    for (const response of this.streams) response.destroy();
  }
}
