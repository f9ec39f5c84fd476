import { basename } from 'node:path';
import { parseDocument } from 'yaml';
import { messageOf } from '#contracts';
import type { Diagnostic, LocalAgent } from '#contracts';
import { AGENT_FILES } from './definition-paths.js';
import { decode, readBytes } from './bytes.js';
import { splitFrontMatter } from './markdown.js';

export type AgentFile = LocalAgent & { body: string };

const MOST_CHARACTERS = 300;

/** Reads agent files. Of two with one name, the one in the earlier of `AGENT_FILES` counts. */
export async function readAgents(
  root: string,
  paths: string[],
): Promise<{ agents: AgentFile[]; diagnostics: Diagnostic[] }> {
  const rank = (path: string): number =>
    AGENT_FILES.findIndex((pattern) => path.toLowerCase().startsWith(pattern.replace(/\*.*/, '')));
  const agents = new Map<string, AgentFile>();
  const diagnostics: Diagnostic[] = [];
  for (const file of paths.toSorted((a, b) => rank(a) - rank(b))) {
    const name = basename(file).replace(/(\.agent)?\.md$/i, '');
    if (agents.has(name.toLowerCase()) || name.toLowerCase() === 'readme') continue;
    try {
      const { yaml = '', body } = splitFrontMatter(decode(await readBytes(root, file)));
      agents.set(name.toLowerCase(), {
        name,
        file,
        displayName: valueOf('name', yaml),
        description: valueOf('description', yaml),
        body,
      });
    } catch (error) {
      diagnostics.push({
        severity: 'warning',
        file,
        line: 1,
        column: 1,
        message: `this agent is left out: ${messageOf(error)}`,
      });
    }
  }
  return { agents: [...agents.values()].sort((a, b) => a.name.localeCompare(b.name)), diagnostics };
}

/** Front matter is often no valid YAML (`description: Use when: …`), so each key is read by itself, and as plain text if need be. */
function valueOf(key: string, yaml: string): string | undefined {
  const [entry, plain = ''] = new RegExp(`^${key}[ \\t]*:(.*(?:\\n[ \\t].*)*)`, 'im').exec(yaml) ?? [];
  if (entry === undefined) return undefined;
  const { errors, contents } = parseDocument(plain.slice(0, 10 * MOST_CHARACTERS), { logLevel: 'silent' });
  const value =
    errors.length === 0 && contents && 'value' in contents && typeof contents.value === 'string'
      ? contents.value
      : plain;
  return value.replace(/\s+/g, ' ').trim().slice(0, MOST_CHARACTERS) || undefined;
}
