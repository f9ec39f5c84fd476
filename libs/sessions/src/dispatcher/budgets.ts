import type { Draft } from '#contracts';
import type { EventStore } from '#engine/store';
import { NOTHING_SPENT, spend, SPENDING_TYPES } from '../budget.js';
import type { Spending, Spent } from '../budget.js';
import type { SessionFact } from '../session-facts.js';

export class Budgets {
  private readonly roots = new Map<string, Spending>();
  private day = { midnight: 0, spent: NOTHING_SPENT };

  async loadToday(store: EventStore): Promise<void> {
    const since = new Date(midnightOf(Date.now()));
    for (const fact of await store.readDecidedSince<SessionFact>(SPENDING_TYPES, since)) this.noteDay(fact);
  }

  /** A root that is not in memory has no uncommitted record, so the store has all of its spending. */
  async open(store: EventStore, roots: string[]): Promise<void> {
    const unread = [...new Set(roots)].filter((root) => !this.roots.has(root));
    if (unread.length === 0) return;
    const facts = await store.descendants<SessionFact>(unread, SPENDING_TYPES);
    for (const root of unread) this.roots.set(root, NOTHING_SPENT);
    for (const fact of facts) if (fact.stream !== undefined) this.noteRoot(fact);
  }

  close(root: string): void {
    this.roots.delete(root);
  }

  note(fact: Draft<SessionFact>): void {
    this.noteRoot(fact);
    this.noteDay(fact);
  }

  spentAt(now: number, root: string): Spent {
    return { root: this.roots.get(root) ?? NOTHING_SPENT, day: this.spentOn(midnightOf(now)) };
  }

  private noteRoot(fact: Draft<SessionFact>): void {
    const { correlationid: root } = fact;
    this.roots.set(root, spend(this.roots.get(root) ?? NOTHING_SPENT, fact, 'root'));
  }

  private noteDay(fact: Draft<SessionFact>): void {
    const midnight = midnightOf(Date.parse(fact.time));
    this.day = { midnight, spent: spend(this.spentOn(midnight), fact, 'day') };
  }

  private spentOn(midnight: number): Spending {
    return midnight === this.day.midnight ? this.day.spent : NOTHING_SPENT;
  }
}

export function nextMidnight(time: number): number {
  return new Date(time).setHours(24, 0, 0, 0);
}

function midnightOf(time: number): number {
  return new Date(time).setHours(0, 0, 0, 0);
}
