import { findNodeAtLocation, getNodeValue, parseTree, printParseErrorCode } from 'jsonc-parser';
import type { Node, ParseError } from 'jsonc-parser';
import { HOOK_ADAPTERS, hooksFor } from '#agent-hooks';
import { AGENT_EVENTS, HooklineError } from '#contracts';
import type { JsonObject, Vendor } from '#contracts';
import { shellLine } from '#workspace';
import { hasComment, hasCommentBeside, insert, remove } from './json-edits.js';

const NOT_RUN = 'Hookline did not check this call, as its command failed or is not installed.';

/** Copilot denies every tool when a hook fails, which would stop a teammate who has no Hookline. */
function commandOf(cli: Vendor): string {
  return `hookline agents hook ${cli} || echo ${shellLine(JSON.stringify(HOOK_ADAPTERS[cli].warn(NOT_RUN)))}`;
}

export function withHooks(cli: Vendor, written: string): string {
  const adapter = HOOK_ADAPTERS[cli];
  let text = written.trim() === '' ? `${JSON.stringify(adapter.header ?? {}, null, 2)}\n` : written;
  for (const [event, entries] of Object.entries(hooksFor(adapter, commandOf(cli), AGENT_EVENTS))) {
    const root = treeOf(cli, text);
    const [hooks, list] = [findNodeAtLocation(root, ['hooks']), findNodeAtLocation(root, ['hooks', event])];
    if (hooks && hooks.type !== 'object')
      throw invalidHookFile(cli, text, hooks.offset, '"hooks" must be an object');
    if (list && list.type !== 'array')
      throw invalidHookFile(cli, text, list.offset, `"${event}" must be a list`);
    if (!hooks) text = insert(text, root, { [event]: entries }, 'hooks');
    else if (!list) text = insert(text, hooks, entries, event);
    else if (!findOurs(list)) text = insert(text, list, entries[0] as JsonObject);
  }
  return text;
}

export function withoutHooks(cli: Vendor, text: string): string | undefined {
  if (text.trim() === '') return text;
  const root = treeOf(cli, text);
  const hooks = findNodeAtLocation(root, ['hooks']);
  let node = hooks && findOurs(hooks);
  if (!node) return text;
  // When an entry's list holds only Hookline's hooks, the entry is removed with any `matcher` that a person gave it.
  const isAlone = (child: Node, parent: Node): boolean =>
    parent.type === 'property' ||
    parent.parent?.type === 'array' ||
    (parent.children?.length === 1 && !hasCommentBeside(text, child));
  while (node.parent && isAlone(node, node.parent)) node = node.parent;
  if (node === root) return undefined;
  const rest = remove(text, node);
  const isHeader =
    JSON.stringify(getNodeValue(treeOf(cli, rest))) === JSON.stringify(HOOK_ADAPTERS[cli].header);
  return isHeader && !hasComment(rest) ? undefined : withoutHooks(cli, rest);
}

function findOurs(node: Node): Node | undefined {
  if (node.type === 'string' && /\bhookline agents hook \w/.test(node.value as string))
    return node.parent?.parent;
  return node.children?.map(findOurs).find(Boolean);
}

function treeOf(cli: Vendor, text: string): Node {
  const errors: ParseError[] = [];
  // A space for a byte order mark keeps the offsets.
  const root = parseTree(text.replace(/^\uFEFF/, ' '), errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first)
    throw invalidHookFile(cli, text, first.offset, `this is not JSON (${printParseErrorCode(first.error)})`);
  if (root?.type !== 'object') throw invalidHookFile(cli, text, 0, 'the file must hold a JSON object');
  return root;
}

function invalidHookFile(cli: Vendor, text: string, offset: number, fault: string): HooklineError {
  const line = text.slice(0, offset).split('\n').length;
  return new HooklineError(
    'invalid-request',
    `${HOOK_ADAPTERS[cli].file}:${line} ${fault}; no file was changed`,
  );
}
