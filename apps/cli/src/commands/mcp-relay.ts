import type { Command } from 'commander';
import { setting } from '#workspace';

/** Only the agent-spawner has a use for this command, so the help leaves it out. */
export function addMcpRelayCommand(program: Command): void {
  program
    .command('mcp-relay <url>', { hidden: true })
    .description("serve one of a session's MCP servers to an agent that takes them only on stdin and stdout")
    .action(async (url: string) => {
      const headers = JSON.parse(setting('RELAY_HEADERS') ?? '{}') as Record<string, string>;
      await (await import('#mcp/relay')).serveRelayed(url, headers);
    });
}
