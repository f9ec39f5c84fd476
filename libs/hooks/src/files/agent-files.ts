import { basename } from 'node:path';
import { messageOf } from '#contracts';
import type { Diagnostic, LocalAgent } from '#contracts';
import { parseMarkdownAgent, parseTomlAgent } from './agent-formats.js';
import { decode, readBytes } from './bytes.js';
import { agentSourceOf } from './definition-paths.js';
import { MAX_DIAGNOSTICS } from './source-file.js';

export type AgentFile = LocalAgent & { body: string };

/** Reads agent files. Of two with one name, the one whose source has the lower rank counts. */
export async function readAgents(
  root: string,
  paths: string[],
): Promise<{ agents: AgentFile[]; diagnostics: Diagnostic[] }> {
  const agents = new Map<string, AgentFile>();
  const diagnostics: Diagnostic[] = [];
  const files = paths.filter((path) => !/^readme(\.agent)?\.md$/i.test(basename(path)));
  for (const file of files.sort((a, b) => agentSourceOf(a).rank - agentSourceOf(b).rank)) {
    try {
      const agent = await readAgent(root, file);
      const rival = agents.get(agent.name.toLowerCase());
      if (!rival) agents.set(agent.name.toLowerCase(), agent);
      // Teams keep one agent in the folders of several CLIs on purpose, but two in one folder are a mistake.
      else if (rival.file.split('/')[0] === file.split('/')[0])
        throw new Error(`${rival.file} also has the name "${agent.name}"; rename one`);
    } catch (error) {
      const message = `this agent is left out: ${messageOf(error)}`;
      diagnostics.push({ severity: 'warning', file, line: 1, column: 1, message });
    }
  }
  return {
    agents: [...agents.values()].sort((a, b) => a.name.localeCompare(b.name)),
    diagnostics: diagnostics.slice(0, MAX_DIAGNOSTICS),
  };
}

async function readAgent(root: string, file: string): Promise<AgentFile> {
  const parse = /\.toml$/i.test(file) ? parseTomlAgent : parseMarkdownAgent;
  const { name: declared, description, body } = parse(decode(await readBytes(root, file)));
  const { usesDeclaredName } = agentSourceOf(file);
  if (usesDeclaredName && declared === undefined && description === undefined)
    throw new Error('it has no name and no description; add them, or move the file if it is no agent');
  // An agent's id cannot hold a colon or a slash.
  const name =
    usesDeclaredName && declared !== undefined && !/[:/]/.test(declared)
      ? declared
      : basename(file).replace(/(\.agent)?\.(md|toml)$/i, '');
  return { name, file, displayName: declared, description, body };
}
