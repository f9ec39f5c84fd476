import { Client, SSEClientTransport, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import type { Tool, Transport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { messageOf, MissingDependency } from '#contracts';
import type { McpServer } from '#contracts';
import { childPath, hasProgram, VERSION } from '#workspace';

export interface Connection {
  client: Client;
  tools: Tool[];
  stderrTail: () => string;
}

/** The timeout of the action or session ends a request, so the SDK's default timeout of a minute is disabled. */
export const NO_TIMEOUT = 2 ** 31 - 1;
const CONNECT_MS = 300_000;

export async function handshake(
  name: string,
  server: McpServer,
  signal: AbortSignal,
  onClose: () => void,
): Promise<Connection> {
  if (server.type === 'stdio' && !(await hasProgram(server.command, server.cwd ?? '.', server.env.PATH))) {
    throw new MissingDependency(`MCP server "${name}" needs the program "${server.command}"; install it`);
  }
  let stderr = '';
  const stderrTail = (): string =>
    stderr.trim() === '' ? '' : ` (its last output: ${stderr.trim().split('\n').at(-1)})`;
  const client = new Client(
    { name: 'hookline', version: VERSION },
    { versionNegotiation: { mode: server.type === 'http' ? 'auto' : 'legacy' } },
  );
  try {
    const transport = transportFor(server, (text) => (stderr = (stderr + text).slice(-4000)));
    await client.connect(transport, { signal, timeout: CONNECT_MS });
    client.onclose = onClose;
    return { client, tools: (await client.listTools(undefined, { signal })).tools, stderrTail };
  } catch (error) {
    await client.close();
    throw new Error(`cannot connect to MCP server "${name}": ${messageOf(error)}${stderrTail()}`, {
      cause: error,
    });
  }
}

function transportFor(server: McpServer, onStderr: (text: string) => void): Transport {
  if (server.type !== 'stdio') {
    // oxlint-disable-next-line typescript/no-deprecated -- servers of `type: sse` speak nothing newer
    const Http = server.type === 'http' ? StreamableHTTPClientTransport : SSEClientTransport;
    return new Http(new URL(server.url), { requestInit: { headers: server.headers } });
  }
  // With a cause set, a `hookline` that the server runs does not look up the admin token.
  const env = { HOOKLINE_CAUSE: 'mcp', ...server.env, PATH: childPath(server.env.PATH) };
  const transport = new StdioClientTransport({ ...server, env, stderr: 'pipe' });
  transport.stderr?.on('data', (chunk: Buffer) => {
    onStderr(chunk.toString());
  });
  return transport;
}
