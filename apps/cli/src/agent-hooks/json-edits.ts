import { stripComments } from 'jsonc-parser';
import type { Node } from 'jsonc-parser';
import type { Json } from '#contracts';

/** The `modify` of jsonc-parser reformats the lines around an edit. These edits leave every other byte as it is. */

export function insert(text: string, container: Node, value: Json, key?: string): string {
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outer = indentAt(text, container.offset);
  const member = `\n${key === undefined ? '' : `${JSON.stringify(key)}: `}${JSON.stringify(value, null, step)}`;
  const indented = member.replaceAll('\n', lineEnd + outer + step);
  const last = container.children?.at(-1);
  const at = last ? endOf(last) : container.offset + 1;
  return text.slice(0, at) + (last ? `,${indented}` : indented + lineEnd + outer) + text.slice(at);
}

export function remove(text: string, node: Node): string {
  const siblings = node.parent?.children ?? [];
  const index = siblings.indexOf(node);
  const [previous, next] = [siblings[index - 1], siblings[index + 1]];
  if (previous) return text.slice(0, endOf(previous)) + text.slice(endOf(node));
  if (next) return text.slice(0, node.offset) + text.slice(next.offset);
  const [before, after] = [text.slice(0, node.offset), text.slice(endOf(node)).replace(/^\s*,/, '')];
  const bracket = node.parent?.offset ?? 0;
  if (before.trimEnd().length > bracket + 1) return before + after;
  return before.trimEnd() + after.replace(new RegExp(`^\\r?\\n${indentAt(text, bracket)}`), '');
}

export function hasCommentBeside(text: string, node: Node): boolean {
  const { parent } = node;
  const [start, end] = parent?.parent ? [parent.offset, endOf(parent)] : [0, text.length];
  return hasComment(text.slice(start, node.offset) + text.slice(endOf(node), end));
}

export function hasComment(text: string): boolean {
  return stripComments(text) !== text;
}

function indentAt(text: string, offset: number): string {
  return /[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}
