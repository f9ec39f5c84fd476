import { once } from 'node:events';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { messageOf } from '#contracts';
import { connect } from '#sdk';
import { setting, VERSION } from '#workspace';
import { TOOLS } from './tools.js';

export async function serveMcp(role: string): Promise<void> {
  const self = { role, sessionId: setting('SESSION_ID') };
  serveStdio(() => {
    const server = new McpServer({ name: 'hookline', version: VERSION });
    for (const [name, tool] of Object.entries(TOOLS)) {
      const { description, input: inputSchema, isReadOnly: readOnlyHint } = tool;
      server.registerTool(
        name,
        { description, inputSchema, annotations: { readOnlyHint } },
        async (input) => {
          try {
            // The connection is looked up for each call, because the server may start or restart while the agent runs.
            const answer = await tool.run(input as never, connect({ user: role }), self);
            return { content: [{ type: 'text', text: JSON.stringify(answer) }] };
          } catch (error) {
            return { content: [{ type: 'text', text: messageOf(error) }], isError: true };
          }
        },
      );
    }
    return server;
  });
  await once(process.stdin, 'close');
}
