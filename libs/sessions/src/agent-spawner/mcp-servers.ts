import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { McpServer, SessionFields } from '#contracts';
import { TAG_VARIABLE } from '#engine/worker';
import type { Attempt } from '#engine/worker';
import { SANDBOX_VARIABLES } from '#sandbox/host';
import { BIN_DIR, shellLine } from '#workspace';
import type { AgentMcpServer } from './runners/adapter.js';

type Servers = Record<string, AgentMcpServer>;
type StdioServer = Extract<McpServer, { type: 'stdio' }>;

export const COMMANDS_SERVER = 'hookline_commands';
export const OWN_SERVERS = ['hookline', COMMANDS_SERVER];

export async function selectedServers(
  { call, mcpServers }: SessionFields,
  attempt: Attempt,
): Promise<Servers> {
  const handed: Servers = {};
  if (!call?.tools) return handed;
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
  return handed;
}

export function hooklineServer(
  { sessionId }: SessionFields,
  { HOOKLINE_SECRETS = '' }: NodeJS.ProcessEnv,
  attempt: Attempt,
): AgentMcpServer {
  // The server needs the secrets in order to mask them. It inherits them, so they are never written to disk.
  // It inherits their names too, because Copilot would replace a variable's name in this file with its value.
  const { HOOKLINE_SECRETS: _names, [TAG_VARIABLE]: _tag, ...env } = attempt.env;
  return {
    ...subcommand('mcp'),
    env: { ...env, HOOKLINE_SESSION_ID: sessionId },
    inherits: [
      'HOOKLINE_SECRETS',
      'HOOKLINE_TASK',
      'HOOKLINE_ROLE',
      'HOOKLINE_API_SOCKET',
      TAG_VARIABLE,
      ...HOOKLINE_SECRETS.split(',').filter((name) => name && !(name in env)),
    ],
  };
}

/** Runs a role's `allowCommands`, which Codex's sandbox and Copilot's rules cannot all permit, in the agent's environment. */
export function commandsServer(commands: string[], env: NodeJS.ProcessEnv): AgentMcpServer {
  return {
    ...subcommand('mcp-commands', '--', ...commands),
    inherits: [...new Set([...Object.keys(env), ...SANDBOX_VARIABLES])],
  };
}

export function subcommand(...args: string[]): StdioServer {
  return { type: 'stdio', command: process.execPath, args: [join(BIN_DIR, 'hookline'), ...args], env: {} };
}

/**
 * Puts each stdio server's command, folder and variables in a script, so that every CLI starts it as it was written.
 * Claude Code ignores `cwd`, it and Copilot expand `$` in values, and Codex would need the variables in its own environment.
 */
export async function startedByScripts(servers: Servers, folder: string): Promise<Servers> {
  const started = { ...servers };
  for (const [name, server] of Object.entries(servers)) {
    if (server.type !== 'stdio') continue;
    const script = join(folder, `${name}.sh`);
    await writeFile(script, scriptOf(server), { mode: 0o600 });
    const inherits = [TAG_VARIABLE, ...(server.inherits ?? [])];
    started[name] = {
      type: 'stdio',
      command: '/bin/sh',
      args: [script],
      env: {},
      tools: server.tools,
      inherits,
    };
  }
  return started;
}

function scriptOf({ command, args, env, cwd = '.' }: StdioServer): string {
  const assignments = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  // Only `env` can set a variable whose name the shell refuses, but its arguments are not private.
  const odd = assignments.filter((each) => !/^[a-z_]\w*=/i.test(each));
  return [
    `cd ${shellLine(cwd)} || exit`,
    ...assignments.filter((each) => !odd.includes(each)).map((each) => `export ${shellLine(each)}`),
    `exec ${odd.length > 0 ? shellLine('/usr/bin/env', ...odd, command, ...args) : shellLine(command, ...args)}`,
  ].join('\n');
}
