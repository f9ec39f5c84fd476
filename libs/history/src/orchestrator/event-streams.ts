import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { Injectable } from '@nestjs/common';
import type { BeforeApplicationShutdown } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { hasCode, HooklineError, messageOf } from '#contracts';
import { Bus } from '#engine/bus';
import { onTokenEnd } from '#engine/http';
import type { Caller } from '#engine/http';
import { Log } from '#engine/service';
import { EventStore, Reader } from '#engine/store';
import type { StreamQuery } from '../api/event-routes.js';
import { eventFilterOf } from './event-filter.js';

const KEEP_ALIVE_MS = 15_000;

/**
 * Each client reads the store at its own pace, so a slow one buffers nothing. A stream ends with its token, and sends
 * no event that came after that.
 */
@Injectable()
export class EventStreams implements BeforeApplicationShutdown {
  private readonly open = new Set<ServerResponse>();

  constructor(
    private readonly store: EventStore,
    private readonly bus: Bus,
    private readonly log: Log,
  ) {}

  async serve(
    caller: Caller,
    query: StreamQuery,
    lastEventId: string | undefined,
    reply: FastifyReply,
  ): Promise<void> {
    if (lastEventId && !/^\d{1,15}$/.test(lastEventId))
      throw new HooklineError('invalid-request', 'Last-Event-ID must be a position');
    const from = Number(lastEventId || (query.after ?? (await this.store.head())));
    const reader = new Reader(this.store, from, eventFilterOf(query));

    const response = reply.hijack().raw;
    if (response.destroyed) return;
    const closed = new AbortController();
    response.on('close', closed.abort.bind(closed));
    response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' });
    // A client that loses the connection before any event still knows where to resume.
    response.write(`id: ${from}\n\n`);
    this.open.add(response);
    const keepAlive = setInterval(() => response.write(':\n\n'), KEEP_ALIVE_MS);
    onTokenEnd(caller, response, closed.abort.bind(closed));
    const stopListening = this.bus.onSignal('committed', reader.nudge);

    try {
      for await (const events of reader.batches(closed.signal)) {
        await caller.checkToken?.();
        const text = events
          .map((event) => `id: ${event.position}\ndata: ${JSON.stringify(event)}\n\n`)
          .join('');
        if (!response.write(text)) await once(response, 'drain', { signal: closed.signal });
      }
    } catch (error) {
      if (!closed.signal.aborted && !hasCode(error, 'unauthorized'))
        this.log.warn({}, `an event stream ended: ${messageOf(error)}`);
    } finally {
      stopListening();
      clearInterval(keepAlive);
      this.open.delete(response);
      response.end();
    }
  }

  beforeApplicationShutdown(): void {
    for (const response of this.open) response.destroy();
  }
}
