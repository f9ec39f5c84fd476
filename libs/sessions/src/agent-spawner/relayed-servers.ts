import { resolve } from 'node:path';
import { processTag, TAG_VARIABLE } from '#engine/worker';
import type { Attempt } from '#engine/worker';
import type { Relay, RelayedServer } from '#mcp/relay';
import { Sandbox } from '#sandbox/host';
import { COMMANDS_SERVER, OWN_SERVERS } from './mcp-servers.js';
import type { AgentRun } from './run-agent.js';

/**
 * Starts the servers that the CLI cannot, and gives their addresses. In the sandbox those are all of the user's, whose
 * credentials stay outside. Each stdio server has the agent's environment and its tag, so that it stops with the agent.
 */
export async function relayServers(run: AgentRun, attempt: Attempt): Promise<Relay | undefined> {
  const { adapter, options, cwd, sandbox, label, transcript, warnings } = run;
  const isRelayed = (name: string): boolean =>
    adapter.usesRelay ?? (!!sandbox && !OWN_SERVERS.includes(name));
  const relayed = Object.entries(options.servers).filter(([name]) => isRelayed(name));
  if (relayed.length === 0) return undefined;
  const { openRelay } = await import('#mcp/relay');
  const tag = { [TAG_VARIABLE]: processTag(attempt, label) };
  const variables = Object.entries<string | undefined>({ ...options.env, ...tag });
  const env = Object.fromEntries(variables.filter((each): each is [string, string] => each[1] !== undefined));
  // Outside the sandbox, a program must not start among the task's files.
  const folder = sandbox ? attempt.workspace.root : cwd;
  const servers: Record<string, RelayedServer> = Object.fromEntries(
    relayed.map(([name, server]) => [
      name,
      server.type === 'stdio'
        ? { ...server, cwd: resolve(folder, server.cwd ?? '.'), env: { ...env, ...server.env } }
        : server,
    ]),
  );

  const commands = servers[COMMANDS_SERVER];
  let around: Sandbox | undefined;
  if (sandbox && commands?.type === 'stdio') {
    const program = {
      argv: [commands.command, ...commands.args],
      cwd,
      env: commands.env,
      inside: {},
      withheld: [],
    };
    around = await Sandbox.around(program, { ...sandbox, read: [options.folder] }, attempt.workspace);
    const [command = '', ...args] = around?.argv ?? [];
    servers[COMMANDS_SERVER] = { ...commands, command, args, cwd: '/' };
  }

  const relay = await openRelay(servers, (name, why) => {
    const text = attempt.secrets.redact(`MCP server ${name} did not start: ${why}`);
    if (warnings.includes(text)) return;
    warnings.push(text);
    transcript.add({ kind: 'error', text });
  });
  return { ...relay, close: () => relay.close().finally(around?.close) };
}
