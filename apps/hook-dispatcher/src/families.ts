import { LRUCache } from 'lru-cache';
import type { HooklineEvent } from '#contracts';
import type { Ancestor, Ancestry } from '#hooks';
import type { ExecutionStart } from '#lifecycle';
import type { EventStore } from '#store';

/** The executions that one root event has caused, which the loop limits are judged by. */
export class Family {
  private readonly members = new Map<string, Ancestor & { parentId?: string }>();
  private total = 0;

  add({ type, subject, data: { executionId, hookId, hookName, parentId } }: ExecutionStart): void {
    this.members.set(executionId, { hookId, hookName, subject, parentId });
    if (type === 'execution:triggered') this.total++;
  }

  ancestry(parentId: string | undefined): Ancestry {
    const line: Ancestor[] = [];
    for (
      let member = this.members.get(parentId ?? '');
      member;
      member = this.members.get(member.parentId ?? '')
    ) {
      line.push(member);
    }
    return { line: line.reverse(), total: this.total };
  }
}

/** The dispatcher alone adds to a family, and commits one batch before it asks for the next, so the cache is exact. */
export class Families {
  private readonly recent = new LRUCache<string, Family>({ max: 5000 });

  constructor(private readonly store: EventStore) {}

  async of(events: HooklineEvent[]): Promise<(event: HooklineEvent) => Family> {
    const families = new Map<string, Family>();
    const unread: string[] = [];
    for (const { id, correlationid } of events) {
      if (families.has(correlationid)) continue;
      const known = this.recent.get(correlationid);
      families.set(correlationid, known ?? new Family());
      // A root that is only now being read has caused nothing yet.
      if (!known && id !== correlationid) unread.push(correlationid);
    }
    if (unread.length > 0) {
      const starts = await this.store.descendants<ExecutionStart>(unread, [
        'execution:triggered',
        'execution:skipped',
      ]);
      for (const start of starts) families.get(start.correlationid)?.add(start);
    }
    for (const [root, family] of families) this.recent.set(root, family);
    return ({ correlationid }) => families.get(correlationid) as Family;
  }
}
