import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { StdioServerParameters } from '@modelcontextprotocol/client/stdio';

/** The official client, on a server that it starts. A tool's error is thrown. */
export async function mcpClient(server: StdioServerParameters) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport(server));
  const call = async (name: string, input: Record<string, unknown> = {}): Promise<unknown> => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    const text = content[0]?.type === 'text' ? content[0].text : '';
    if (isError) throw new Error(text);
    return JSON.parse(text);
  };
  return { client, call };
}
