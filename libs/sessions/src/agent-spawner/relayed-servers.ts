import { resolve } from 'node:path';
import { processTag, TAG_VARIABLE } from '#engine/worker';
import type { Attempt } from '#engine/worker';
import type { Relay, RelayedServer } from '#mcp/relay';
import type { AgentRun } from './run-agent.js';

/** Each stdio server runs in the agent's folder and environment, and with its tag, so that it stops with the agent. */
export async function relayServers(
  { options, cwd, label, transcript, warnings }: AgentRun,
  attempt: Attempt,
): Promise<Relay> {
  const { openRelay } = await import('#mcp/relay');
  const variables = Object.entries<string | undefined>({
    ...options.env,
    [TAG_VARIABLE]: processTag(attempt, label),
  });
  const env = Object.fromEntries(variables.filter((each): each is [string, string] => each[1] !== undefined));
  const servers = Object.entries(options.servers).map(([name, server]): [string, RelayedServer] => [
    name,
    server.type === 'stdio'
      ? { ...server, cwd: resolve(cwd, server.cwd ?? '.'), env: { ...env, ...server.env } }
      : server,
  ]);
  return openRelay(Object.fromEntries(servers), (name, why) => {
    const text = attempt.secrets.redact(`MCP server ${name} did not start: ${why}`);
    if (warnings.includes(text)) return;
    warnings.push(text);
    transcript.add({ kind: 'error', text });
  });
}
