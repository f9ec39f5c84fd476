import type { ServerResponse } from 'node:http';
import { Body, Controller, Get, Post, Query, Res } from '@nestjs/common';
import type { BeforeApplicationShutdown } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { Bus, DispatcherClient, workSignal } from '#bus';
import { ATTEMPT_ENDINGS, HooklineError, isHandlerQueue, jsonBytes, LIMITS } from '#contracts';
import type { DispatcherAnswer, DispatcherRequest, JsonObject, Offer } from '#contracts';
import { Allow } from '../access/access.guard.js';
import { Who } from '../access/caller.js';
import type { Caller } from '../access/caller.js';
import { NO_DISPATCHER } from '../deciding/supervisor.js';
import { longPoll } from '../http/long-poll.js';
import { parsed } from '../http/validation.js';

const name = z.string().regex(/^[\x20-\x7e]{1,300}$/);
const queue = name.refine(isHandlerQueue);
const attempt = z.object({ job: name.startsWith('execution/'), action: z.int(), attempt: z.int() });
const claim = attempt.extend({ worker: name, nonce: name });
const output = z
  .record(z.string(), z.unknown())
  .refine((value) => jsonBytes(value) <= LIMITS.eventBytes) as unknown as z.ZodType<JsonObject>;
const outcome = z.object({
  status: z.enum(ATTEMPT_ENDINGS),
  output: output.optional(),
  error: z.string().max(LIMITS.eventBytes).optional(),
  permanent: z.boolean().optional(),
});

const BODIES = {
  work: z.object({
    worker: name,
    nonce: name,
    free: z.record(queue, z.int()),
    running: z.array(attempt),
    results: z.array(attempt.extend({ outcome })),
  }),
  offers: z.object({ queue, most: z.int().min(1).max(10_000) }),
  report: z.object({ claim, outcome }),
  heartbeat: z.object({
    worker: name,
    queues: z.array(name).transform((queues) => queues.filter(isHandlerQueue)),
    claims: z.array(claim),
  }),
};

/** What a worker says to the dispatcher, for the SDK's `handle`, which reaches Hookline only by HTTP. */
@Controller('v1/work')
@ApiExcludeController()
export class WorkController implements BeforeApplicationShutdown {
  private readonly streams = new Set<ServerResponse>();

  constructor(
    private readonly dispatcher: DispatcherClient,
    private readonly bus: Bus,
  ) {}

  @Post()
  @Allow('admin')
  work(@Body() body: unknown): Promise<DispatcherAnswer<'work'>> {
    const request = parsed(BODIES.work, body, 'the body');
    return this.ask('work', { ...request, programs: {}, maxBytes: this.bus.maxMessageBytes });
  }

  /** A stream with a line break at its start, and another each time that the queue has new work. */
  @Get('signals')
  @Allow('admin')
  signals(@Query('queue') named: unknown, @Res() reply: FastifyReply): void {
    const wanted = parsed(queue, named, 'the queue');
    const response = reply.hijack().raw;
    if (response.destroyed) return;
    const stop = this.bus.onSignal(workSignal(wanted), (grown) => {
      if (grown === wanted && !response.writableNeedDrain) response.write('\n');
    });
    this.streams.add(response.on('close', stop).on('close', () => this.streams.delete(response)));
    response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' }).write('\n');
  }

  beforeApplicationShutdown(): void {
    for (const response of this.streams) response.destroy();
  }

  @Post('offers')
  @Allow('admin')
  async offers(@Who() { hasHungUp }: Caller, @Body() body: unknown): Promise<DispatcherAnswer<'offers'>> {
    const request = parsed(BODIES.offers, body, 'the body');
    const look = async (): Promise<Offer[] | undefined> => {
      const { offers } = await this.ask('offers', request);
      return offers.length > 0 ? offers : undefined;
    };
    return { offers: (await longPoll(this.bus, workSignal(request.queue), look, hasHungUp)) ?? [] };
  }

  @Post('claim')
  @Allow('admin')
  claim(@Body() body: unknown): Promise<DispatcherAnswer<'claim'>> {
    return this.ask('claim', parsed(claim, body, 'the body'));
  }

  @Post('report')
  @Allow('admin')
  report(@Body() body: unknown): Promise<DispatcherAnswer<'report'>> {
    return this.ask('report', parsed(BODIES.report, body, 'the body'));
  }

  @Post('heartbeat')
  @Allow('admin')
  heartbeat(@Body() body: unknown): Promise<DispatcherAnswer<'heartbeat'>> {
    return this.ask('heartbeat', parsed(BODIES.heartbeat, body, 'the body'));
  }

  private async ask<Name extends keyof typeof BODIES | 'claim'>(
    name: Name,
    request: DispatcherRequest<Name>,
  ): Promise<DispatcherAnswer<Name>> {
    const answer = await this.dispatcher.ask(name, request);
    if (!answer) throw new HooklineError('unavailable', NO_DISPATCHER);
    return answer;
  }
}
