import { NOTHING_SPENT, spend, SPENDING_TYPES } from '#lifecycle';
import type { SessionFact, Spending } from '#lifecycle';
import type { EventStore } from '#store';
import type { SessionJob } from './jobs/session-job.js';

export interface RootBudget {
  spent: Spending;
  sessions: Set<SessionJob>;
}

/** The sessions in memory, by root event, with what each root has spent. */
export class Sessions {
  private readonly budgets = new Map<string, RootBudget>();

  /** A budget that is not in memory has no uncommitted record, so the store has all of its spending. */
  async open(store: EventStore, roots: string[]): Promise<void> {
    const unread = [...new Set(roots)].filter((root) => !this.budgets.has(root));
    if (unread.length === 0) return;
    const facts = await store.descendants<SessionFact>(unread, SPENDING_TYPES);
    for (const root of unread) this.budgets.set(root, { spent: NOTHING_SPENT, sessions: new Set() });
    for (const fact of facts) if (fact.stream !== undefined) this.note(fact.correlationid, fact);
  }

  budgetOf(root: string): RootBudget {
    return this.budgets.get(root) as RootBudget;
  }

  note(root: string, fact: SessionFact): void {
    const budget = this.budgetOf(root);
    budget.spent = spend(budget.spent, fact);
  }

  all(): SessionJob[] {
    return [...this.budgets.values()].flatMap(({ sessions }) => [...sessions]);
  }

  add(job: SessionJob): void {
    this.budgetOf(job.cause.correlationid).sessions.add(job);
  }

  forget(job: SessionJob): void {
    const { correlationid } = job.cause;
    const { sessions } = this.budgetOf(correlationid);
    if (sessions.delete(job) && sessions.size === 0) this.budgets.delete(correlationid);
  }
}
