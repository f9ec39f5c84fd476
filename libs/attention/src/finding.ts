import { ATTENTION_KINDS, commandFor, shortened } from '#contracts';
import type { Remedy } from '#contracts';
import type { AttentionItem } from './api/views.js';

/** Something that needs a person now. It becomes an item of the attention list once it has an id. */
export type Finding = Omit<AttentionItem, 'id' | 'since' | 'remedy' | 'command'> & {
  /** Tells the finding from the others of its kind. Default: its subject. */
  key?: string;
  /** None when no event marks its start. */
  since?: string;
  /** Default: to dismiss the item. */
  remedy?: Remedy;
  /** The stream in whose causal chain the item is raised, so that hooks which answer it meet the loop limits. */
  stream?: string;
};

const TEXT_CHARACTERS = 2000;

export function itemOf(finding: Finding, id: string, firstSeen: string): AttentionItem {
  const { key: _, stream: __, kind, subject, text, since = firstSeen, ...more } = finding;
  const remedy = finding.remedy ?? { kind: 'dismiss', id };
  return {
    id,
    kind,
    subject,
    text: shortened(text, TEXT_CHARACTERS),
    since,
    ...more,
    remedy,
    command: commandFor(remedy),
  };
}

/** The most pressing kind first, and within it the oldest. */
export function byUrgency(a: AttentionItem, b: AttentionItem): number {
  return ATTENTION_KINDS.indexOf(a.kind) - ATTENTION_KINDS.indexOf(b.kind) || a.since.localeCompare(b.since);
}
