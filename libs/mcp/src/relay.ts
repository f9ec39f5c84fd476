import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { ProtocolError } from '@modelcontextprotocol/client';
import { createMcpHandler, McpServer as SdkServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import Fastify from 'fastify';
import { messageOf, MIB } from '#contracts';
import type { McpServer } from '#contracts';
import { VERSION } from '#workspace';
import { handshake, NO_TIMEOUT } from './connection.js';
import type { Connection } from './connection.js';

export type RelayedServer = McpServer & { tools?: string[] };

export interface Relay {
  origin: string;
  servers: Record<string, RelayedServer>;
  close(): Promise<void>;
}

const LARGEST_CALL = 16 * MIB;

/**
 * Serves on loopback, to whoever has the relay's token. A server starts when it is first asked for. A server that
 * cannot start is offered with no tools, and `onFailure` is told.
 */
export async function openRelay(
  servers: Record<string, RelayedServer>,
  onFailure: (name: string, why: string) => void,
): Promise<Relay> {
  const headers = { Authorization: `Bearer ${randomUUID()}` };
  const app = Fastify({ bodyLimit: LARGEST_CALL, forceCloseConnections: true });
  const upstreams = Object.entries(servers).map(([name, server]) => {
    const upstream = new Upstream(name, server, onFailure);
    const handler = createMcpHandler(() => upstream.offer());
    app.all(`/${name}`, ({ method, url, headers: given, body: parsedBody }) => {
      if (given.authorization !== headers.Authorization)
        return Promise.resolve(new Response(null, { status: 403 }));
      const request = new Request(app.listeningOrigin + url, {
        method,
        headers: given as Record<string, string>,
      });
      return handler.fetch(request, { parsedBody });
    });
    return upstream;
  });
  const origin = await app.listen({ host: '127.0.0.1', port: 0 });
  return {
    origin,
    servers: Object.fromEntries(
      Object.entries(servers).map(([name, { tools }]) => [
        name,
        { type: 'http', url: `${origin}/${name}`, headers, tools },
      ]),
    ),
    async close() {
      await Promise.all([app.close(), ...upstreams.map((each) => each.close())]);
    },
  };
}

export async function serveRelayed(url: string, headers: Record<string, string>): Promise<void> {
  const upstream = new Upstream('relay', { type: 'http', url, headers }, (_, why) =>
    process.stderr.write(`${why}\n`),
  );
  serveStdio(() => upstream.offer());
  await once(process.stdin, 'close');
  await upstream.close();
}

class Upstream {
  private connection?: Promise<Connection>;
  private readonly closing = new AbortController();

  constructor(
    private readonly name: string,
    private readonly server: RelayedServer,
    private readonly onFailure: (name: string, why: string) => void,
  ) {}

  offer(): SdkServer {
    const offered = new SdkServer({ name: this.name, version: VERSION });
    const isSelected = (tool: string): boolean => this.server.tools?.includes(tool) ?? true;
    offered.server.registerCapabilities({ tools: {} });
    offered.server.setRequestHandler('tools/list', async () => {
      const { tools = [] } = (await this.connect().catch(() => undefined)) ?? {};
      return { tools: tools.filter(({ name }) => isSelected(name)) };
    });
    offered.server.setRequestHandler('tools/call', async ({ params }, { mcpReq: { signal } }) => {
      if (!isSelected(params.name)) throw new Error(`this session was not given the tool "${params.name}"`);
      const { client } = await this.connect();
      return client
        .callTool({ name: params.name, arguments: params.arguments }, { signal, timeout: NO_TIMEOUT })
        .catch(async (error: unknown) => {
          // An HTTP server that has restarted no longer knows the session, and says so only by failing.
          const isAnswer = error instanceof ProtocolError;
          if (this.server.type !== 'stdio' && !isAnswer && !signal.aborted) await client.close();
          throw error;
        });
    });
    return offered;
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.connection?.then(({ client }) => client.close()).catch(() => undefined);
  }

  private connect(): Promise<Connection> {
    const forget = (): void => {
      this.connection = undefined;
    };
    return (this.connection ??= handshake(this.name, this.server, this.closing.signal, forget).catch(
      (error: unknown) => {
        forget();
        if (!this.closing.signal.aborted) this.onFailure(this.name, messageOf(error));
        throw error;
      },
    ));
  }
}
