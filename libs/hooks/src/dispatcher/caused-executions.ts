import { LRUCache } from 'lru-cache';
import type { HooklineEvent } from '#contracts';
import type { ExecutionStart } from '#engine';
import type { EventStore } from '#engine/store';
import type { Ancestor, Ancestry } from '../planner.js';

export class CausedExecutions {
  private readonly executions = new Map<string, Ancestor & { parentId?: string }>();
  private total = 0;

  add({ type, subject, data: { executionId, hookId, hookName, parentId, uncounted } }: ExecutionStart): void {
    this.executions.set(executionId, { hookId, hookName, subject, parentId });
    if (type === '@execution:triggered' && !uncounted) this.total++;
  }

  ancestry(parentId: string | undefined): Ancestry {
    const ancestors: Ancestor[] = [];
    for (
      let execution = this.executions.get(parentId ?? '');
      execution;
      execution = this.executions.get(execution.parentId ?? '')
    ) {
      ancestors.push(execution);
    }
    return { ancestors: ancestors.reverse(), total: this.total };
  }
}

/**
 * Only the dispatcher starts executions, and it commits one batch before it reads the next, so this cache is always
 * exact.
 */
export class CausedExecutionsCache {
  private readonly recent = new LRUCache<string, CausedExecutions>({ max: 5000 });
  /** The roots of events that are loaded and not yet handled, which must not be evicted meanwhile. */
  private readonly pending = new Map<HooklineEvent, CausedExecutions>();

  constructor(private readonly store: EventStore) {}

  async load(events: HooklineEvent[]): Promise<void> {
    const byRoot = new Map<string, CausedExecutions>();
    const unread: string[] = [];
    for (const { id, correlationid } of events) {
      if (byRoot.has(correlationid)) continue;
      const known = this.recent.get(correlationid);
      byRoot.set(correlationid, known ?? new CausedExecutions());
      // An event that is its own root has caused nothing yet, so there is nothing to read.
      if (!known && id !== correlationid) unread.push(correlationid);
    }
    if (unread.length > 0) {
      const starts = await this.store.descendants<ExecutionStart>(unread, [
        '@execution:triggered',
        'execution:skipped',
      ]);
      for (const start of starts) byRoot.get(start.correlationid)?.add(start);
    }
    for (const [root, caused] of byRoot) this.recent.set(root, caused);
    for (const event of events) this.pending.set(event, byRoot.get(event.correlationid) as CausedExecutions);
  }

  /** None for an event that was not loaded. */
  take(event: HooklineEvent): CausedExecutions | undefined {
    const caused = this.pending.get(event);
    this.pending.delete(event);
    return caused;
  }
}
