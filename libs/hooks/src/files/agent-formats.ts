import { parseDocument } from 'yaml';
import { firstCharacters } from '#contracts';
import { splitFrontMatter } from './markdown.js';

export interface AgentText {
  name?: string;
  description?: string;
  body: string;
}

const MAX_CHARACTERS = 300;
/** A table's header, or a key with a string in one of TOML's four forms. */
const TOML_ENTRY =
  /^[ \t]*(?:\[|"?([\w.-]+)"?[ \t]*=[ \t]*(?:'''\n?([^]*?'{0,2})'''|"""\n?((?:\\[^]|[^\\])*?"{0,2})"""|'(.*?)'|"((?:\\.|[^\\"\n])*)"))/gm;
const ESCAPES: Record<string, string> = { b: '\b', t: '\t', n: '\n', f: '\f', r: '\r' };

export function parseMarkdownAgent(text: string): AgentText {
  const { yaml = '', body } = splitFrontMatter(text);
  return { name: frontMatterValue('name', yaml), description: frontMatterValue('description', yaml), body };
}

/** Codex's format. Only its top-level strings matter here. */
export function parseTomlAgent(text: string): AgentText {
  const values = new Map<string, string>();
  for (const [, key, longLiteral, longBasic, literal, basic] of text.matchAll(TOML_ENTRY)) {
    if (key === undefined) break;
    values.set(key, longLiteral ?? literal ?? unescaped(longBasic ?? basic ?? ''));
  }
  const body = values.get('developer_instructions');
  if (body === undefined) throw new Error('it has no developer_instructions');
  return { name: oneLine(values.get('name')), description: oneLine(values.get('description')), body };
}

function unescaped(text: string): string {
  return text.replace(
    /\\(?:[ \t]*\n\s*|(u[\da-fA-F]{4}|U[\da-fA-F]{8})|(.))/g,
    (_, code: string | undefined, letter: string | undefined = '') =>
      code ? String.fromCodePoint(parseInt(code.slice(1), 16)) : (ESCAPES[letter] ?? letter),
  );
}

/** Front matter is often no valid YAML (`description: Use when: …`), so each key is read by itself, and as plain text if need be. */
function frontMatterValue(key: string, yaml: string): string | undefined {
  const [entry, plain = ''] = new RegExp(`^${key}[ \\t]*:(.*(?:\\n[ \\t].*)*)`, 'im').exec(yaml) ?? [];
  if (entry === undefined) return undefined;
  const { errors, contents } = parseDocument(plain.slice(0, 10 * MAX_CHARACTERS), { logLevel: 'silent' });
  return oneLine(
    errors.length === 0 && contents && 'value' in contents && typeof contents.value === 'string'
      ? contents.value
      : plain,
  );
}

function oneLine(text = ''): string | undefined {
  return firstCharacters(text.replace(/\s+/g, ' ').trim(), MAX_CHARACTERS) || undefined;
}
