import { parse, TomlError } from 'smol-toml';
import { parseDocument } from 'yaml';
import { firstCharacters } from '#contracts';
import { splitFrontMatter } from './markdown.js';

export interface AgentText {
  name?: string;
  description?: string;
  body: string;
}

const MAX_CHARACTERS = 300;

export function parseMarkdownAgent(text: string): AgentText {
  const { yaml = '', body } = splitFrontMatter(text);
  return { name: frontMatterValue('name', yaml), description: frontMatterValue('description', yaml), body };
}

export function parseTomlAgent(text: string): AgentText {
  const { name, description, developer_instructions: body } = parseToml(text);
  if (typeof body !== 'string') throw new Error('it has no developer_instructions');
  return { name: oneLine(name), description: oneLine(description), body };
}

function parseToml(text: string): Record<string, unknown> {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new Error(`line ${error.line} is not valid TOML`, { cause: error });
  }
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

function oneLine(text: unknown): string | undefined {
  if (typeof text !== 'string') return undefined;
  return firstCharacters(text.replace(/\s+/g, ' ').trim(), MAX_CHARACTERS) || undefined;
}
