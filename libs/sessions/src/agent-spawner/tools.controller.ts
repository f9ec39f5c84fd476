import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { McpPool } from '#actions/mcp';
import { firstCharacters, messageOf, TOOLS_PATTERN, TOOLS_TIMEOUT_MS } from '#contracts';
import type { Config, JsonObject } from '#contracts';
import type { ToolServer } from '#hooks/api';
import { Secrets } from '#sdk';
import { Workspace } from '#workspace';

const DESCRIPTION_CHARACTERS = 500;

@Controller()
export class ToolsController {
  constructor(
    private readonly pool: McpPool,
    private readonly workspace: Workspace,
  ) {}

  @MessagePattern(TOOLS_PATTERN)
  async list(config: Pick<Config, 'mcpServers' | 'secrets'>): Promise<ToolServer[]> {
    const [{ readServers }, clients] = await Promise.all([import('#mcp'), this.pool.open()]);
    const secrets = new Secrets(config.secrets);
    const servers = await readServers(
      { root: this.workspace.root, secrets: secrets.values },
      config.mcpServers,
    );
    const signal = AbortSignal.timeout(TOOLS_TIMEOUT_MS);
    const listed = servers.names.map(async (server): Promise<ToolServer> => {
      try {
        const tools = (await clients.toolsOf(server, servers, signal)).map(
          ({ name, description, inputSchema }) => ({
            name,
            description: description && firstCharacters(secrets.redact(description), DESCRIPTION_CHARACTERS),
            inputSchema: secrets.redact(inputSchema as JsonObject),
          }),
        );
        return { server, tools };
      } catch (error) {
        const cause = signal.aborted ? 'it is still starting; ask again' : messageOf(error);
        return { server, tools: [], error: secrets.redact(cause) };
      }
    });
    const unreadable = [...servers.unreadable].map(([server, error]) => ({ server, tools: [], error }));
    return [...(await Promise.all(listed)), ...unreadable];
  }
}
