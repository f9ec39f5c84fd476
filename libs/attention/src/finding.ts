import { ATTENTION_KINDS, commandFor, shortened } from '#contracts';
import type { Remedy } from '#contracts';
import type { AttentionItem } from './api/views.js';

export type Finding = Omit<AttentionItem, 'id' | 'since' | 'remedy' | 'command'> & {
  /** Tells the finding from the others of its kind. Default: its subject. */
  key?: string;
  since?: string;
  /** Default: to dismiss the item. */
  remedy?: Remedy;
  /** The item is raised in this stream's causal chain, so that hooks which answer it meet the loop limits. */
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

export function byUrgency(a: AttentionItem, b: AttentionItem): number {
  return ATTENTION_KINDS.indexOf(a.kind) - ATTENTION_KINDS.indexOf(b.kind) || a.since.localeCompare(b.since);
}
