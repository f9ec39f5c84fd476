import type { Node } from 'jsonc-parser';
import type { Json } from '#contracts';

/**
 * Edits JSON text, and leaves every other byte as it is. A removal undoes an insertion exactly, where the `modify` of
 * jsonc-parser formats the lines around its edit anew.
 */

/** Adds a last item to a list, or with `key` to an object. */
export function insert(text: string, container: Node, value: Json, key?: string): string {
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outer = /[ \t]*/.exec(text.slice(text.lastIndexOf('\n', container.offset) + 1))?.[0] ?? '';
  const member = `\n${key === undefined ? '' : `${JSON.stringify(key)}: `}${JSON.stringify(value, null, step)}`;
  const indented = member.replaceAll('\n', lineEnd + outer + step);
  const last = container.children?.at(-1);
  const at = last ? endOf(last) : container.offset + 1;
  return text.slice(0, at) + (last ? `,${indented}` : indented + lineEnd + outer) + text.slice(at);
}

/** Removes a property or an item that is not the only one of its object or list. */
export function remove(text: string, node: Node): string {
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  return previous
    ? text.slice(0, endOf(previous)) + text.slice(endOf(node))
    : text.slice(0, node.offset) + text.slice(siblings[1]?.offset);
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}
