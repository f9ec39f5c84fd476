import type { AttentionItem } from '#attention/api';
import { commandFor } from '#contracts';
import { aligned, brief, when } from './layout.js';
import { paint, plain } from './output.js';

const BRIEF_CHARACTERS = 200;

export function attentionText({ text, options }: AttentionItem, most = BRIEF_CHARACTERS): string {
  const happened = most === Infinity ? plain(text).trim() : (brief(text, most) ?? '');
  return options ? `${happened} [${brief(options.join(' | '), most)}]` : happened;
}

export function attentionList(items: AttentionItem[], most?: number): string {
  const rows = items.map((item) => {
    const { id, since, remedy, command, dismissible } = item;
    const dismissal = commandFor({ kind: 'dismiss', id });
    const other = dismissible && remedy.kind !== 'dismiss' ? paint.dim(`  or: ${dismissal}`) : '';
    return [when(since) ?? '', `${attentionText(item, most)}\n${paint.cyan(`→ ${plain(command)}`)}${other}`];
  });
  return aligned(rows.map(([time, text]) => [paint.dim(time), text]));
}
