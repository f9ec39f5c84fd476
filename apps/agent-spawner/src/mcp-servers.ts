import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { SessionFields } from '#contracts';
import type { Attempt } from '#worker';
import { BIN_DIR } from '#workspace';
import type { AgentMcpServer } from './runners/adapter.js';

/** Hookline's own MCP server, under the session's token, and those of the tools that the action selected. */
export async function serversFor(
  { sessionId, call, mcpServers }: SessionFields,
  attempt: Attempt,
): Promise<Record<string, AgentMcpServer>> {
  const handed: Record<string, AgentMcpServer> = {};
  if (call?.tools) {
    const { readServers } = await import('#mcp');
    const servers = await readServers(
      { root: attempt.workspace.root, secrets: attempt.secrets.values },
      mcpServers,
    );
    for (const { server, tool } of call.tools) {
      // The CLIs put this name into their tools' names and into keys of their settings.
      const name = server.replace(/[^\w-]/g, '_');
      handed[name] = { ...(await servers.get(server)), tools: [...(handed[name]?.tools ?? []), tool] };
    }
  }
  // Hookline's MCP server needs the secrets in order to mask them. It inherits them, so they are never written to disk.
  // It inherits their names too, because Copilot would replace a variable's name in this file with its value.
  const { HOOKLINE_SECRETS: _, ...env } = attempt.env;
  const hookline: AgentMcpServer = {
    ...{ type: 'stdio', command: process.execPath, args: [join(BIN_DIR, 'hookline'), 'mcp'] },
    env: { ...env, HOOKLINE_SESSION_ID: sessionId },
    inherits: ['HOOKLINE_SECRETS', ...attempt.secrets.names],
  };
  return { ...handed, hookline };
}

/** The file holds the session's token, so only its user can read it, and it goes when the session ends. */
export async function withServersFile<Result>(
  servers: Record<string, AgentMcpServer>,
  use: (file: string) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'hookline-session-'));
  // `tools` is for Copilot, and `alwaysLoad` keeps Claude Code from hiding the tools behind a search.
  const listed = Object.entries(servers).map(([name, { inherits: _, tools = ['*'], ...server }]) => [
    name,
    { ...server, tools, alwaysLoad: true },
  ]);
  try {
    const file = join(folder, 'mcp.json');
    await writeFile(file, JSON.stringify({ mcpServers: Object.fromEntries(listed) as object }), {
      mode: 0o600,
    });
    return await use(file);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
