import type { ContentBlock, Tool } from '@modelcontextprotocol/client';
import pLimit from 'p-limit';
import { messageOf, MissingDependency, suggestion } from '#contracts';
import type { JsonObject, McpServer, SelectedTool } from '#contracts';
import { handshake, NO_TIMEOUT } from './connection.js';
import type { Connection } from './connection.js';
import type { Servers } from './servers.js';

export interface ToolCall extends SelectedTool {
  text: string;
  data?: unknown;
  isError: boolean;
}

export interface FoundTool extends SelectedTool {
  description?: string;
  schema: Tool['inputSchema'];
  call(input: JsonObject, signal: AbortSignal): Promise<ToolCall>;
}

const IDLE_MS = 10 * 60_000;

/** A connection is kept, with its list of tools, until it fails or has long been idle. */
export class McpClients {
  /** Keyed by the server's whole configuration, so that an edit opens a new connection. */
  private readonly open = new Map<
    string,
    { connection: Promise<Connection>; idle: NodeJS.Timeout; stop: AbortController }
  >();
  private readonly pool = pLimit(1);

  /** `poolSize` is how many calls may run at once, over all servers. */
  async find(
    selected: SelectedTool[],
    servers: Servers,
    poolSize: number,
    signal: AbortSignal,
  ): Promise<FoundTool[]> {
    this.pool.concurrency = poolSize;
    const found: FoundTool[] = [];
    for (const { server: name, tool } of selected) {
      const server = await servers.get(name);
      const connection = await waitUnlessAborted(this.connect(name, server), signal);
      const named = (): Tool | undefined => connection.tools.find((each) => each.name === tool);
      if (!named())
        connection.tools = (
          await connection.client.listTools(undefined, { signal, cacheMode: 'refresh' })
        ).tools;
      const { description, inputSchema: schema } = named() ?? {};
      if (!schema) {
        throw new MissingDependency(
          `MCP server "${name}" has no tool "${tool}"${suggestion(
            tool,
            connection.tools.map((each) => each.name),
          )}`,
        );
      }
      found.push({
        server: name,
        tool,
        description,
        schema,
        call: (input, stop) => this.call({ server: name, tool }, server, input, stop),
      });
    }
    return found;
  }

  async toolsOf(name: string, servers: Servers, signal: AbortSignal): Promise<Tool[]> {
    return (await waitUnlessAborted(this.connect(name, await servers.get(name)), signal)).tools;
  }

  async close(): Promise<void> {
    await Promise.all([...this.open.keys()].map((key) => this.drop(key)));
  }

  private call(
    selected: SelectedTool,
    server: McpServer,
    input: JsonObject,
    signal: AbortSignal,
  ): Promise<ToolCall> {
    const calling = this.pool(async () => {
      signal.throwIfAborted();
      const { client, stderrTail } = await waitUnlessAborted(this.connect(selected.server, server), signal);
      const {
        content,
        structuredContent: data,
        isError = false,
      } = await client
        .callTool({ name: selected.tool, arguments: input }, { signal, timeout: NO_TIMEOUT })
        .catch((error: unknown) => {
          // An HTTP server that has restarted no longer knows the session, and says so only by failing.
          if (server.type !== 'stdio' && !signal.aborted) void this.drop(JSON.stringify(server));
          throw new Error(`${selected.server}/${selected.tool} failed: ${messageOf(error)}${stderrTail()}`);
        });
      return { ...selected, text: content.map(textOf).join('\n'), data, isError };
    });
    return waitUnlessAborted(calling, signal);
  }

  private connect(name: string, server: McpServer): Promise<Connection> {
    const key = JSON.stringify(server);
    const known = this.open.get(key);
    if (known?.idle.refresh()) return known.connection;

    const stop = new AbortController();
    const forget = (): void => {
      if (this.open.get(key)?.stop === stop) void this.drop(key);
    };
    const connection = handshake(name, server, stop.signal, forget);
    connection.catch(forget);
    this.open.set(key, { connection, stop, idle: setTimeout(forget, IDLE_MS).unref() });
    return connection;
  }

  private async drop(key: string): Promise<void> {
    const entry = this.open.get(key);
    this.open.delete(key);
    clearTimeout(entry?.idle);
    entry?.stop.abort();
    // A connection that failed to open has already reported that to its caller.
    await entry?.connection.then(({ client }) => client.close()).catch(() => undefined);
  }
}

function textOf(part: ContentBlock): string {
  if (part.type === 'text') return part.text;
  if (part.type === 'resource_link') return `[resource ${part.uri}]`;
  if (part.type !== 'resource') return `[${part.type}]`;
  return 'text' in part.resource ? part.resource.text : `[resource ${part.resource.uri}]`;
}

/** Stops waiting without stopping the work, which is shared or queued and so may have other callers. */
function waitUnlessAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => {
      reject(signal.reason as Error);
    };
    if (signal.aborted) giveUp();
    signal.addEventListener('abort', giveUp);
    work.then(resolve, reject).finally(() => {
      signal.removeEventListener('abort', giveUp);
    });
  });
}
