import { Controller } from '@nestjs/common';
import { HooklineError, NAME, NAME_RULE } from '#contracts';
import type { Pulled } from '#contracts';
import { Bus } from '#engine/bus';
import { Listeners } from '#engine/store';
import type { Page } from '../../../engine/src/api/views.js';
import { longPoll } from '../../../engine/src/http/long-poll.js';
import { pageFrom } from '../../../engine/src/http/page.dto.js';
import { Route } from '../../../engine/src/http/route.js';
import type { Input } from '../../../engine/src/http/route.js';
import type { Listener } from '../../../history/src/api/views.js';

/** A listener's checkpoint is not in the history, so these routes use the store directly and not commands or queries. */
@Controller()
export class ListenersController {
  constructor(
    private readonly listeners: Listeners,
    private readonly bus: Bus,
  ) {}

  @Route('GET /v1/listeners')
  async list({ query }: Input<'GET /v1/listeners'>): Promise<Page<Listener>> {
    return pageFrom(await this.listeners.list(), query);
  }

  @Route('POST /v1/listeners/:name/pull')
  async pull({ caller, name, body }: Input<'POST /v1/listeners/:name/pull'>): Promise<Pulled> {
    if (!NAME.test(name))
      throw new HooklineError('invalid-request', `a listener's name must be ${NAME_RULE}`);
    const look = async (): Promise<Pulled | undefined> => {
      const pulled = await this.listeners.next(name, body);
      if (!pulled?.events.length) return undefined;
      await caller.checkToken?.();
      return pulled;
    };
    return (
      (await (body.wait ? longPoll(this.bus, 'committed', look, caller.hasHungUp) : look())) ?? {
        events: [],
        replayed: false,
      }
    );
  }

  @Route('POST /v1/listeners/:name/acknowledge')
  async acknowledge({
    name,
    body,
  }: Input<'POST /v1/listeners/:name/acknowledge'>): Promise<{ active: boolean }> {
    return { active: await this.listeners.acknowledge(name, body) };
  }

  @Route('DELETE /v1/listeners/:name')
  async remove({ name }: Input<'DELETE /v1/listeners/:name'>): Promise<{ name: string }> {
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
