import { Injectable } from '@nestjs/common';
import { briefOf, DEFAULT_CONFIG, HooklineError, LIMITS, triggerOf } from '#contracts';
import type { HooklineEvent } from '#contracts';
import type { Caller } from '#engine/http';
import { derivedId, EventStore, Listeners } from '#engine/store';
import type { EventFilter } from '#engine/store';
import { HookIndex, plan, Reruns } from '#hooks';
import { HookRuns, requireListener } from '#hooks/orchestrator';
import type { ReplayBody } from '../api/routes.js';
import type { Replay } from '../api/views.js';
import { rangeFilterOf } from './range-filter.js';

interface Target {
  filter: EventFilter;
  take(events: HooklineEvent[]): Promise<Replay['items']>;
}

/** The cursor keeps the head that the first page saw, so a replay never meets its own effects. */
@Injectable()
export class Replays {
  constructor(
    private readonly store: EventStore,
    private readonly listeners: Listeners,
    private readonly runs: HookRuns,
    private readonly reruns: Reruns,
  ) {}

  async page(caller: Caller, request: ReplayBody): Promise<Replay> {
    const { listener, hook = '' } = request;
    const target = await (listener === undefined
      ? this.toHook(hook, request, caller)
      : this.toListener(listener, request));
    const range = rangeFilterOf(request);
    const [after = range.after, through = target.filter.through ?? (await this.store.head())] =
      request.after?.split('-').map(Number) ?? [];
    const { events, more } = await this.store.read({
      ...range,
      ...target.filter,
      after,
      through,
      limit: LIMITS.pageItems,
    });
    return { items: await target.take(events), next: more ? `${events.at(-1)?.position}-${through}` : null };
  }

  /** A listener is sent again only the events before its checkpoint, since it will get the later ones anyway. */
  private async toListener(name: string, { parked }: ReplayBody): Promise<Target> {
    const { types, position } = await requireListener(this.listeners, name);
    return {
      filter: { triggers: parked ? undefined : types, through: position },
      take: async (events) =>
        (await this.listeners.sendAgain(name, events, parked ? 'parked' : 'all')).map(briefOf),
    };
  }

  private async toHook(nameOrId: string, { execute = false }: ReplayBody, caller: Caller): Promise<Target> {
    const hook = await this.runs.find(nameOrId, { mustBeEnabled: execute });
    if (hook.timing === 'before')
      throw new HooklineError(
        'transition-refused',
        `hook "${hook.name}" is a guard, and what it guarded has happened; try it with "hookline hooks run"`,
      );
    const alone = { index: new HookIndex([{ ...hook, enabled: true }]), config: DEFAULT_CONFIG };
    const wouldRun = (event: HooklineEvent): boolean =>
      plan(event, alone, { ancestors: [], total: 0 }).some(
        (planned) => planned.hook.id === hook.id && planned.verdict === 'run',
      );

    const take: Target['take'] = async (events) => {
      const items: Replay['items'] = [];
      // Events are replayed one at a time, which keeps each subject's order.
      for (const event of events.filter(wouldRun)) {
        const commandId = caller.commandId && derivedId(caller.commandId, event.id);
        const { receipts, refusal } = execute
          ? await this.runs.request({ ...caller, commandId }, hook, triggerOf(event), event)
          : { receipts: [], refusal: await this.reruns.refusalToRun(hook, triggerOf(event), event) };
        items.push({ ...briefOf(event), requestId: receipts[0]?.id, refusal });
      }
      return items;
    };
    return { filter: { triggers: hook.triggers }, take };
  }
}
