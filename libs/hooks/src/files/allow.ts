import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Document, isMap, isNode, isScalar, isSeq, parseDocument } from 'yaml';
import { HooklineError } from '#contracts';
import type { Access } from '#contracts/sandbox';
import { ACCESS_VALUES } from '#contracts/sandbox-fields';
import { decode } from './bytes.js';
import { isConfigPath, listDefinitions } from './definition-paths.js';

export interface Allowed {
  file: string;
  changed: boolean;
}

const LISTS: Record<Access['kind'], string[]> = {
  host: ['sandbox', 'hosts'],
  read: ['sandbox', 'read'],
  write: ['sandbox', 'write'],
  port: ['sandbox', 'ports'],
  env: ['inheritEnv'],
};
const STYLE = { lineWidth: 0, flowCollectionPadding: false };

/** Gives the value as the settings have it. */
export function checkedAccess({ kind, value }: Access): Access {
  const { data, error } = ACCESS_VALUES[kind].safeParse(value);
  if (error) throw new HooklineError('invalid-request', `"${value}" ${error.issues[0]?.message}`);
  return { kind, value: String(data) };
}

/** The file is written in place, which is how the watcher knows a save from a change by git. */
export async function allowInConfig(root: string, access: Access): Promise<Allowed> {
  const file = (await listDefinitions(root)).find((path) => isConfigPath(path)) ?? '.hookline/config.yaml';
  const bytes = await readFile(join(root, file), { flag: 'a+' });
  const before = decode(bytes);
  const after = withAccess(before, access, file);
  if (after !== before)
    await writeFile(join(root, file), bytes.includes('\r\n') ? after.replaceAll('\n', '\r\n') : after);
  return { file, changed: after !== before };
}

/** Only the one setting is written anew, so the rest of the file keeps its comments and its layout. */
export function withAccess(text: string, { kind, value }: Access, file: string): string {
  const document = parseDocument(text);
  const path = LISTS[kind];
  const top = document.contents;
  if (document.errors.length > 0 || !(top === null || isMap(top) || isBlank(top)))
    throw new HooklineError(
      'conflict',
      `${file} has an error; see "hookline validate", and correct that first`,
    );
  const pair = isMap(top) ? top.items.find(({ key }) => isScalar(key) && key.value === path[0]) : undefined;
  if (kind !== 'env' && isScalar(pair?.value) && /^(off|false)$/i.test(String(pair.value.value))) return text;

  const isWhole = isMap(top) && top.flow;
  const edited = isWhole ? document : new Document({});
  if (!isWhole && pair) edited.set(path[0], pair.value);
  if (path.length > 1 && !isMap(edited.get(path[0]))) edited.delete(path[0]);
  const item = kind === 'port' ? Number(value) : value;
  const list: unknown = edited.getIn(path, true);
  const written: unknown = isNode(list) ? list.toJS(document) : undefined;
  const items = [written ?? []].flat();
  if (items.map(String).includes(value)) return text;
  if (isSeq(list)) list.add(item);
  else edited.setIn(path, edited.createNode([...items, item], { flow: true }));

  const setting = edited.toString(STYLE);
  if (isWhole) return setting;
  if (!pair) return `${text}${text === '' || text.endsWith('\n') ? '' : '\n'}${setting}`;
  const [start, end] = [pair.key.range[0], (pair.value ?? pair.key).range[2]];
  return (
    text.slice(0, start) + setting + text.slice(end).replace(text[end - 1] === '\n' ? '' : /^[ \t]*\n/, '')
  );
}

function isBlank(node: unknown): boolean {
  return isScalar(node) && node.value === null;
}
