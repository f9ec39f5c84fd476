import { Injectable } from '@nestjs/common';
import { HooklineError, NAME, NAME_RULE } from '#contracts';
import type { Pulled } from '#contracts';
import { Bus } from '#engine/bus';
import { longPoll, pageFrom } from '#engine/http';
import type { Handlers } from '#engine/http';
import { Listeners } from '#engine/store';
import type { LISTENER_ROUTES } from '../api/listener-routes.js';

@Injectable()
export class ListenerHandlers {
  constructor(
    private readonly listeners: Listeners,
    private readonly bus: Bus,
  ) {}

  readonly routes: Handlers<typeof LISTENER_ROUTES> = {
    'GET /v1/listeners': async ({ query }) => pageFrom(await this.listeners.list(), query),

    'POST /v1/listeners/:name/pull': async ({ caller, name, body }) => {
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
    },

    'POST /v1/listeners/:name/acknowledge': async ({ name, body }) => ({
      active: await this.listeners.acknowledge(name, body),
    }),

    'DELETE /v1/listeners/:name': async ({ name }) => {
      await requireListener(this.listeners, name);
      await this.listeners.remove(name);
      return { name };
    },
  };
}

export async function requireListener(
  listeners: Listeners,
  name: string,
): Promise<{ types: string[]; position: number }> {
  const found = await listeners.find(name);
  if (found) return found;
  throw new HooklineError('not-found', `there is no listener "${name}"; "hookline status" shows them`);
}
