import type { ServerResponse } from 'node:http';
import { Injectable } from '@nestjs/common';
import type { BeforeApplicationShutdown } from '@nestjs/common';
import { HooklineError } from '#contracts';
import { Bus, DispatcherClient, workSignal } from '#engine/bus';
import { NO_DISPATCHER } from '#engine/commands';
import { onTokenEnd } from '#engine/http';
import type { Handlers } from '#engine/http';
import type { WORK_ROUTES } from '../api/work-routes.js';

@Injectable()
export class WorkHandlers implements BeforeApplicationShutdown {
  private readonly streams = new Set<ServerResponse>();

  constructor(
    private readonly dispatcher: DispatcherClient,
    private readonly bus: Bus,
  ) {}

  readonly routes: Handlers<typeof WORK_ROUTES> = {
    'POST /v1/work': async ({ body }) => {
      const answer = await this.dispatcher.ask('work', {
        ...body,
        programs: {},
        maxBytes: this.bus.maxMessageBytes,
      });
      if (!answer) throw new HooklineError('unavailable', NO_DISPATCHER);
      return answer;
    },

    'GET /v1/work/signals': ({ caller, query, reply }) => {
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
      response
        .writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' })
        .write('\n');
    },
  };

  beforeApplicationShutdown(): void {
    for (const response of this.streams) response.destroy();
  }
}
