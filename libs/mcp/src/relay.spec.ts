import { afterEach, beforeEach, expect, it } from '@jest/globals';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import Fastify from 'fastify';
import type { FastifyInstance } from 'fastify';
import { openRelay } from './relay.js';
import type { Relay } from './relay.js';

let upstream: FastifyInstance;
let relay: Relay;
let agent: Client;
let url: string;
/** The upstream server knows only its latest session, and none after a restart. */
let session: string | undefined;
let sessionsOpened: number;

beforeEach(async () => {
  sessionsOpened = 0;
  upstream = Fastify({ forceCloseConnections: true });
  upstream.post<{ Body: { id?: number; method: string; params?: { name?: string } } }>(
    '/',
    ({ body, headers }, reply) => {
      const answer = (fields: object) => reply.send({ jsonrpc: '2.0', id: body.id, ...fields });
      if (body.method === 'initialize') {
        reply.header('mcp-session-id', (session = String(++sessionsOpened)));
        const serverInfo = { name: 'upstream', version: '1' };
        return answer({ result: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo } });
      }
      if (body.method === 'server/discover')
        return answer({ error: { code: -32601, message: 'Method not found' } });
      if (headers['mcp-session-id'] !== session) return reply.status(404).send();
      if (body.id === undefined) return reply.status(202).send();
      const tools = ['tell', 'refuse', 'hidden'].map((name) => ({ name, inputSchema: { type: 'object' } }));
      if (body.method === 'tools/list') return answer({ result: { tools } });
      if (body.params?.name === 'refuse') return answer({ error: { code: -32602, message: 'Not so' } });
      return answer({ result: { content: [{ type: 'text', text: `session ${session}` }] } });
    },
  );
  const origin = await upstream.listen({ host: '127.0.0.1', port: 0 });
  relay = await openRelay(
    { docs: { type: 'http', url: origin, headers: {}, tools: ['tell', 'refuse'] } },
    () => undefined,
  );
  const offered = relay.servers.docs as { url: string; headers: Record<string, string> };
  ({ url } = offered);
  agent = new Client({ name: 'agent', version: '1' });
  await agent.connect(
    new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: offered.headers } }),
  );
});

afterEach(async () => {
  await agent.close();
  await relay.close();
  await upstream.close();
});

const call = async (name: string) => (await agent.callTool({ name })).content;

it('offers only the selected tools, and only with its token', async () => {
  expect((await agent.listTools()).tools.map(({ name }) => name)).toEqual(['tell', 'refuse']);
  await expect(call('hidden')).rejects.toThrow('not given the tool "hidden"');
  expect((await fetch(url, { method: 'POST' })).status).toBe(403);
});

it('connects again to an HTTP server that has restarted', async () => {
  await call('tell');
  session = undefined;
  await expect(call('tell')).rejects.toThrow();
  expect(await call('tell')).toEqual([{ type: 'text', text: 'session 2' }]);
});

it('keeps its connection when the server answers with an error', async () => {
  await expect(call('refuse')).rejects.toThrow('Not so');
  expect(await call('tell')).toEqual([{ type: 'text', text: 'session 1' }]);
});
