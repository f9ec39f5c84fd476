import { basename } from 'node:path';
import { agentAdvice, findAgent, messageOf } from '#contracts';
import type { Diagnostic, FileContent, LocalAgent, SessionFields } from '#contracts';
import { parseMarkdownAgent, parseTomlAgent } from './agent-formats.js';
import { bytesOf, decode } from './bytes.js';
import { agentSourceOf, isAgentPath } from './definition-paths.js';
import { MAX_DIAGNOSTICS } from './source-file.js';

type AgentFile = LocalAgent & { body: string };

/** Of two agents with one name, the one whose source has the lower rank counts. */
export function agentsIn(contents: ReadonlyMap<string, FileContent>): {
  agents: AgentFile[];
  diagnostics: Diagnostic[];
} {
  const agents = new Map<string, AgentFile>();
  const diagnostics: Diagnostic[] = [];
  const files = [...contents].filter(
    ([path]) => isAgentPath(path) && !/^readme(\.agent)?\.md$/i.test(basename(path)),
  );
  files.sort(([a], [b]) => agentSourceOf(a).rank - agentSourceOf(b).rank || (a < b ? -1 : 1));
  for (const [file, content] of files) {
    try {
      const agent = parseAgent(file, content);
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

export function agentFileOf(
  files: ReadonlyMap<string, FileContent>,
  name: string,
): SessionFields['agentFile'] {
  const { agents } = agentsIn(files);
  const body = findAgent(agents, name)?.body;
  return body === undefined ? { advice: agentAdvice(agents, name) } : { body };
}

function parseAgent(file: string, content: FileContent): AgentFile {
  const parse = /\.toml$/i.test(file) ? parseTomlAgent : parseMarkdownAgent;
  const { name: declared, description, body } = parse(decode(bytesOf(content)));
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
