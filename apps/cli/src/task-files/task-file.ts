import { createReadStream } from 'node:fs';
import { relative } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { WorkspaceContext } from '#actions';
import { foldName, HOOK_POINTS, isJsonObject, isTypoOf, KIB, LIMITS, messageOf } from '#contracts';
import type { Diagnostic, JsonObject } from '#contracts';
import { decode, proseOf, readAttachedHooks, SourceFile, splitFrontMatter } from '#hooks';
import type { Owner } from '#hooks';
import { brief } from '../output/layout.js';

export interface TaskFile {
  title?: string;
  body: string;
  file: string;
  metadata: JsonObject;
  hooks?: JsonObject;
}

export interface ReadContext {
  root: string;
  workspace: WorkspaceContext;
  diagnostics: Diagnostic[];
}

const FIELD = /^ {0,3}\*\*([\p{L}\p{N} _-]{1,100}?) *(?:\*\* *:|: *\*\*)(.*)$/gmu;
const LISTED_CHAIN = /^ {0,3}[-*+] +\*\*chain(?:\*\*:|:\*\*)(.+)$/im;
const HEADING = /^ {0,3}#[^\S\n]+(.+)$|^(.+)\n=+ *$/m;
/** The keys that are ignored: Hookline takes them from the file's name and place, and keeps the status itself. */
const NOT_METADATA = ['chain', 'task', 'status', 'title', 'hooks'];

export async function readTaskFile(
  path: string,
  subject: string,
  { root, workspace, diagnostics }: ReadContext,
): Promise<{ task: TaskFile; chain?: string } | undefined> {
  const file = relative(root, path);
  let text: string;
  try {
    const bytes = await buffer(createReadStream(path, { end: LIMITS.eventBytes }));
    if (bytes.length > LIMITS.eventBytes)
      throw new Error(`the file is over the limit of ${LIMITS.eventBytes / KIB} KiB for a task`);
    text = decode(bytes);
  } catch (error) {
    diagnostics.push(fileDiagnostic(file, messageOf(error)));
    return undefined;
  }

  const { yaml, body: below } = splitFrontMatter(text);
  const front = new SourceFile(file, Buffer.from(yaml ?? ''));
  if (yaml === undefined && /^\s*---[ \t]*\n(?:.*\n)*?hooks *:/.test(text))
    front.error([], 'the front matter has no closing "---"');
  else if (yaml === undefined && /^hooks:\s+on[A-Z]/m.test(proseOf(text)))
    front.warn(
      [],
      'these hooks are read as text; front matter starts on the first line, and stands between two lines of "---"',
    );
  const isProse = typeof front.content === 'string' || Array.isArray(front.content);
  const body = isProse ? text : below;
  const given = isJsonObject(front.content) ? front.content : {};
  const hooks = checkedHooks(front, given, { kind: 'task', subject }, workspace);
  diagnostics.push(...front.diagnostics);
  if (front.isBroken) return undefined;

  // Bold lines further down, under a heading of their own, are prose.
  const [head = ''] = body.split(/^ {0,3}#{2,} /m);
  const lines = [...head.matchAll(FIELD)].map(([, key = '', value = '']): [string, string] => [
    camelCase(key),
    value.replace(/\\$/, '').trim(),
  ]);
  const fields: JsonObject = { ...Object.fromEntries(lines.filter(([, value]) => value !== '')), ...given };
  const [, marked, underlined] = HEADING.exec(proseOf(body)) ?? [];
  const heading = textAt(fields, 'title') ?? (marked ?? underlined)?.replace(/^Task *: *(?=.)/i, '');
  const metadata = Object.fromEntries(
    Object.entries(fields).filter(([key]) => !NOT_METADATA.includes(key.toLowerCase())),
  );
  return {
    task: { title: brief(heading, 500) || undefined, body, file, metadata, hooks },
    chain: textAt(fields, 'chain') ?? textAt(fields, 'chainid') ?? LISTED_CHAIN.exec(head)?.[1]?.trim(),
  };
}

/** Hooks are checked here, where a fault can be given its line. */
export function checkedHooks(
  file: SourceFile,
  content: JsonObject,
  owner: Owner,
  workspace: WorkspaceContext,
): JsonObject | undefined {
  const slip = Object.keys(content).find(
    (key) => key !== 'hooks' && /^h/i.test(key) && isTypoOf(key, 'hooks'),
  );
  if (slip !== undefined) file.error([slip], `unknown key "${slip}"; did you mean "hooks"?`, 'key');
  for (const point of Object.keys(HOOK_POINTS[owner.kind]))
    if (point in content) file.error([point], `"${point}" belongs under "hooks"`, 'key');
  const attached = readAttachedHooks(file, content.hooks, ['hooks'], owner, workspace);
  return Object.values(attached).some((hook) => hook !== undefined)
    ? (content.hooks as JsonObject)
    : undefined;
}

export function fileDiagnostic(
  file: string,
  message: string,
  severity: Diagnostic['severity'] = 'error',
): Diagnostic {
  return { severity, file, line: 1, column: 1, message };
}

function camelCase(key: string): string {
  return key
    .trim()
    .toLowerCase()
    .replace(/[ _-]+(.)/g, (_, first: string) => first.toUpperCase());
}

/** Front matter comes last among the fields, and wins. */
function textAt(fields: JsonObject, name: string): string | undefined {
  const value = Object.entries(fields).findLast(([key]) => foldName(key) === name)?.[1];
  return typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
}
