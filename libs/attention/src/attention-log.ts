import { HooklineError } from '#contracts';
import type { Fact } from '#contracts';
import type { AttentionItem } from './api/views.js';

export type AttentionFact =
  | Fact<'attention:raised', AttentionItem>
  | Fact<'attention:cleared', AttentionItem & { dismissed?: true }>;

export class AttentionLog {
  version = 0;
  readonly raised = new Map<string, AttentionItem>();
  readonly dismissed = new Map<string, string>();

  apply({ type, data, time }: AttentionFact & { time: string }): void {
    this.version++;
    if (type === 'attention:raised') this.raised.set(data.id, data);
    else this.raised.delete(data.id);
    if ('dismissed' in data) this.dismissed.set(data.id, time);
  }
}

/** How long a change must last before it is recorded, so that nobody hears of a moment between two steps. */
const SETTLE_MS = 1000;
/** A missing service is given longer, since it may be starting, or handing over to another. */
const SERVICE_SETTLE_MS = 30_000;

export interface Observation {
  items: AttentionItem[];
  /** A service did not answer, so an item may be missing although its cause is not. */
  isPartial: boolean;
  now: number;
}

/**
 * Compares the list with the log. `pending` has the time at which each difference was first seen. It returns the facts
 * for the differences that have lasted, and the new `pending`.
 */
export function settledChanges(
  { raised }: AttentionLog,
  { items, isPartial, now }: Observation,
  pending: ReadonlyMap<string, number>,
): { facts: AttentionFact[]; pending: Map<string, number> } {
  const present = new Set(items.map(({ id }) => id));
  const gone = isPartial ? [] : [...raised.values()].filter(({ id }) => !present.has(id));
  const changes = [
    ...gone.map((item) => factOf('attention:cleared', item)),
    ...items.filter(({ id }) => !raised.has(id)).map((item) => factOf('attention:raised', item)),
  ];
  const firstSeen = (id: string): number => pending.get(id) ?? now;
  const hasSettled = ({ type, data: { id, kind } }: AttentionFact): boolean =>
    now - firstSeen(id) >=
    (kind === 'service' && type === 'attention:raised' ? SERVICE_SETTLE_MS : SETTLE_MS);
  return {
    facts: changes.filter(hasSettled),
    pending: new Map(
      changes.filter((change) => !hasSettled(change)).map(({ data: { id } }) => [id, firstSeen(id)]),
    ),
  };
}

export function dismiss(item: AttentionItem): AttentionFact {
  if (item.dismissible) return factOf('attention:cleared', { ...item, dismissed: true });
  throw new HooklineError(
    'transition-refused',
    `cannot dismiss this, as work waits for it; "${item.command}" deals with it`,
  );
}

/** The event's subject is not the task itself, or a hook that notifies would count as work on that task. */
function factOf(type: AttentionFact['type'], data: AttentionItem & { dismissed?: true }): AttentionFact {
  return { type, subject: `attention:${data.subject}`, data };
}
