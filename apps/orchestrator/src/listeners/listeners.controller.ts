import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { Bus } from '#bus';
import { HooklineError, NAME, NAME_RULE } from '#contracts';
import type { Listener, Page, Pulled } from '#contracts';
import { listener } from '#contracts/history-views';
import { event } from '#contracts/views';
import { Listeners } from '#store';
import { Allow } from '../access/access.guard.js';
import { Who } from '../access/caller.js';
import type { Caller } from '../access/caller.js';
import { longPoll } from '../http/long-poll.js';
import { Answers, pageOf, Takes } from '../http/openapi.js';
import { parsed } from '../http/validation.js';
import { pageFrom, PageQuery } from '../reading/page.dto.js';
import { acknowledgement, pull } from './listeners.dto.js';

/** A listener's place is no part of the history, so these are neither commands nor queries on it. */
@Controller('v1/listeners')
export class ListenersController {
  constructor(
    private readonly listeners: Listeners,
    private readonly bus: Bus,
  ) {}

  @Get()
  @Allow('any-token')
  @Answers(200, pageOf(listener), 'List the named listeners')
  async list(@Query() query: PageQuery): Promise<Page<Listener>> {
    return pageFrom(await this.listeners.list(), query);
  }

  @Post(':name/pull')
  @Allow('admin')
  @Takes(pull)
  @Answers(
    200,
    z.object({ events: z.array(event), replayed: z.boolean() }),
    "Wait up to two seconds for a listener's next events, which come again until they are acknowledged",
  )
  async pull(
    @Who() { hasHungUp }: Caller,
    @Param('name') name: string,
    @Body() body: unknown,
  ): Promise<Pulled> {
    if (!NAME.test(name))
      throw new HooklineError('invalid-request', `a listener's name must be ${NAME_RULE}`);
    const request = parsed(pull, body, 'the body');
    const look = async (): Promise<Pulled | undefined> => {
      const pulled = await this.listeners.next(name, request);
      return pulled?.events.length ? pulled : undefined;
    };
    return (
      (await (request.wait ? longPoll(this.bus, 'committed', look, hasHungUp) : look())) ?? {
        events: [],
        replayed: false,
      }
    );
  }

  @Post(':name/acknowledge')
  @Allow('admin')
  @Takes(acknowledgement)
  @Answers(
    200,
    z.object({ active: z.boolean() }),
    'Say what a listener has dealt with, and renew its lease of six seconds',
  )
  async acknowledge(@Param('name') name: string, @Body() body: unknown): Promise<{ active: boolean }> {
    return { active: await this.listeners.acknowledge(name, parsed(acknowledgement, body, 'the body')) };
  }

  @Delete(':name')
  @Allow('admin')
  @Answers(200, z.object({ name: z.string() }), "Forget a listener's place and its parked events")
  async remove(@Param('name') name: string): Promise<{ name: string }> {
    await requireListener(this.listeners, name);
    await this.listeners.remove(name);
    return { name };
  }
}

export async function requireListener(
  listeners: Listeners,
  name: string,
): Promise<{ types: string[]; position: number }> {
  const found = await listeners.find(name);
  if (found) return found;
  throw new HooklineError('not-found', `there is no listener "${name}"; "hookline status" shows them`);
}
