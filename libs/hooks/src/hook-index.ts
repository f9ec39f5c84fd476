import picomatch from 'picomatch';
import { inDefinitionOrder, isReserved, SCHEDULE_DUE, streamName } from '#contracts';
import type { Hook } from '#contracts';

export class HookIndex {
  private readonly byType = new Map<string, Hook[]>();
  private readonly byPattern = new Map<string, { matches: picomatch.Matcher; hooks: Hook[] }>();
  private readonly byScheduleStream = new Map<string | undefined, Hook>();

  constructor(hooks: Hook[]) {
    for (const hook of hooks) {
      if (hook.schedule) this.byScheduleStream.set(streamName('schedule', hook.id), hook);
      else for (const trigger of hook.triggers) this.listFor(trigger.toLowerCase()).push(hook);
    }
  }

  /** In definition order, enabled or not. A hook with a schedule answers only that schedule's events. */
  triggeredBy(type: string, stream?: string): Hook[] {
    const folded = type.toLowerCase();
    const found = new Set(this.byType.get(folded));
    const scheduled = type === SCHEDULE_DUE && this.byScheduleStream.get(stream);
    if (scheduled) found.add(scheduled);
    for (const { matches, hooks } of isReserved(type) ? [] : this.byPattern.values()) {
      if (matches(folded)) for (const hook of hooks) found.add(hook);
    }
    return [...found].sort(inDefinitionOrder);
  }

  private listFor(trigger: string): Hook[] {
    if (trigger.includes('*')) {
      const entry = this.byPattern.get(trigger) ?? { matches: picomatch(trigger), hooks: [] };
      this.byPattern.set(trigger, entry);
      return entry.hooks;
    }
    const hooks = this.byType.get(trigger) ?? [];
    this.byType.set(trigger, hooks);
    return hooks;
  }
}
