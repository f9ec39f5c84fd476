import picomatch from 'picomatch';
import { inDefinitionOrder, isReserved } from '#contracts';
import type { Hook } from '#contracts';

/** Finds the hooks for an event's type without looking at those that name other types. */
export class HookIndex {
  private readonly byType = new Map<string, Hook[]>();
  private readonly byPattern = new Map<string, { matches: picomatch.Matcher; hooks: Hook[] }>();

  constructor(hooks: Hook[]) {
    for (const hook of hooks) {
      for (const trigger of hook.triggers) this.listFor(trigger.toLowerCase()).push(hook);
    }
  }

  /** In definition order, enabled or not. */
  triggeredBy(type: string): Hook[] {
    const folded = type.toLowerCase();
    const found = new Set(this.byType.get(folded));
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
