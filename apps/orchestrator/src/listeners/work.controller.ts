import { Body, Controller, Post } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import { z } from 'zod';
import { Bus, DispatcherClient } from '#bus';
import { ATTEMPT_ENDINGS, HooklineError, isHandlerQueue, jsonBytes, LIMITS } from '#contracts';
import type { DispatcherAnswer, DispatcherRequest, JsonObject, Offer } from '#contracts';
import { Allow } from '../access/access.guard.js';
import { Who } from '../access/caller.js';
import type { Caller } from '../access/caller.js';
import { NO_DISPATCHER } from '../deciding/supervisor.js';
import { longPoll } from '../http/long-poll.js';
import { parsed } from '../http/validation.js';

const name = z.string().regex(/^[\x20-\x7e]{1,300}$/);
const claim = z.object({
  job: name.startsWith('execution/'),
  action: z.int(),
  attempt: z.int(),
  worker: name,
  nonce: name,
});
const output = z
  .record(z.string(), z.unknown())
  .refine((value) => jsonBytes(value) <= LIMITS.eventBytes) as unknown as z.ZodType<JsonObject>;

const BODIES = {
  offers: z.object({ queue: name.refine(isHandlerQueue), most: z.int().min(1).max(10_000) }),
  report: z.object({
    claim,
    outcome: z.object({
      status: z.enum(ATTEMPT_ENDINGS),
      output: output.optional(),
      error: z.string().max(LIMITS.eventBytes).optional(),
      permanent: z.boolean().optional(),
    }),
  }),
  heartbeat: z.object({
    worker: name,
    queues: z.array(name).transform((queues) => queues.filter(isHandlerQueue)),
    claims: z.array(claim),
  }),
};

/** What a worker says to the dispatcher, for the SDK's `handle`, which reaches Hookline only by HTTP. */
@Controller('v1/work')
@ApiExcludeController()
export class WorkController {
  constructor(
    private readonly dispatcher: DispatcherClient,
    private readonly bus: Bus,
  ) {}

  @Post('offers')
  @Allow('admin')
  async offers(@Who() { hasHungUp }: Caller, @Body() body: unknown): Promise<DispatcherAnswer<'offers'>> {
    const request = parsed(BODIES.offers, body, 'the body');
    const look = async (): Promise<Offer[] | undefined> => {
      const { offers } = await this.ask('offers', request);
      return offers.length > 0 ? offers : undefined;
    };
    return { offers: (await longPoll(this.bus, 'offered', look, hasHungUp)) ?? [] };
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
    return this.ask('heartbeat', { ...parsed(BODIES.heartbeat, body, 'the body'), programs: {} });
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
