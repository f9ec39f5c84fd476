// A small agent on the ACP SDK, with no model. Its argument is JSON: what it `can` do, the steps of a `new` and of a
// `resumed` conversation, and whether it `lingers` after its stdin is closed. It adds what it is told to $HOME/acp.log.
import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import process from 'node:process';
import { Readable, Writable } from 'node:stream';
import { setInterval } from 'node:timers';
import { URL } from 'node:url';
import { agent, methods, ndJsonStream, RequestError } from '@agentclientprotocol/sdk/unstable';

const script = JSON.parse(process.argv[2]);
const sessionId = 'c1';
const log = (line) => appendFileSync(`${process.env.HOME}/acp.log`, `${line}\n`);
const record = (pairs) => Object.fromEntries(pairs.map(({ name, value }) => [name, value]));
let [servers, steps, calls] = [[], [], 0];
let onCancel;
const cancelled = new Promise((resolve) => (onCancel = resolve));

async function connect(name) {
  const { Client, StreamableHTTPClientTransport } = await import('@modelcontextprotocol/client');
  const { StdioClientTransport } = await import('@modelcontextprotocol/client/stdio');
  const { url, headers, command, args, env } = servers.find((server) => server.name === name);
  if (Boolean(url) !== Boolean(script.can?.mcpCapabilities?.http)) throw new Error('the wrong transport');
  const client = new Client({ name: 'small', version: '1' });
  await client.connect(
    url
      ? new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: record(headers) } })
      : new StdioClientTransport({ command, args, env: record(env) }),
  );
  return client;
}

/** Takes a step, and returns a stop reason if that ends the turn. */
async function take(step, client) {
  const update = (sessionUpdate, rest) =>
    client.notify(methods.client.session.update, { sessionId, update: { sessionUpdate, ...rest } });
  const say = (text) => update('agent_message_chunk', { content: { type: 'text', text } });
  if (step.say) await say(step.say);
  if (step.cost)
    await update('usage_update', { used: 1, size: 9, cost: { amount: step.cost, currency: 'USD' } });
  if (step.list) {
    const server = await connect(step.list);
    await say(`${step.list} has [${(await server.listTools()).tools.map(({ name }) => name).join()}]. `);
    await server.close();
  }
  if (step.call) {
    const [server, name, input = {}] = step.call;
    const toolCall = { toolCallId: `${++calls}`, title: `mcp__${server}__${name}`, rawInput: input };
    await update('tool_call', toolCall);
    const options = ['allow_always', 'reject_once', 'allow_once'].map((kind) => ({
      kind,
      name: kind,
      optionId: kind,
    }));
    const { outcome } = await client.request(methods.client.session.requestPermission, {
      sessionId,
      toolCall,
      options,
    });
    log(outcome.optionId);
    if (outcome.optionId === 'reject_once' && !step.anyway) return 'cancelled';
    const connection = await connect(server);
    const { content } = await connection
      .callTool({ name, arguments: input })
      .catch(({ message }) => ({ content: [{ type: 'text', text: message }] }));
    await connection.close();
    const result = {
      status: 'completed',
      content: content.map((each) => ({ type: 'content', content: each })),
    };
    await update('tool_call_update', { toolCallId: toolCall.toolCallId, ...result });
  }
  if (step.detach) log(spawn('sleep', ['300'], { detached: true, stdio: 'ignore' }).pid);
  if (step.fail) throw new RequestError(...step.fail);
  if (step.exit) process.exit(step.exit);
  if (step.wait) {
    log('waits');
    await (step.wait === 'for ever' ? new Promise(() => undefined) : cancelled);
    return 'cancelled';
  }
  return step.stop;
}

const open =
  (how) =>
  async ({ params, client }) => {
    log(how);
    if (how !== 'new' && params.sessionId !== sessionId)
      throw RequestError.resourceNotFound(params.sessionId);
    if (how === 'load') await take({ say: 'From the earlier run.' }, client);
    [servers, steps] = [params.mcpServers, how === 'new' ? script.new : script.resumed];
    return { sessionId, configOptions: script.configOptions };
  };

const { session } = methods.agent;
agent({ name: 'small' })
  .onRequest(methods.agent.initialize, () => ({ protocolVersion: 1, agentCapabilities: script.can }))
  .onRequest(session.new, open('new'))
  .onRequest(session.load, open('load'))
  .onRequest(session.resume, open('resume'))
  .onRequest(session.setConfigOption, ({ params }) => {
    log(`${params.configId}=${params.value}`);
    return { configOptions: script.configOptions };
  })
  .onNotification(session.cancel, () => onCancel(log('cancel')))
  .onRequest(session.prompt, async ({ params, client }) => {
    appendFileSync(`${process.env.HOME}/acp.prompts`, params.prompt[0].text);
    let stopReason;
    while (steps.length > 0 && !stopReason) stopReason = await take(steps.shift(), client);
    return {
      stopReason: stopReason ?? 'end_turn',
      usage: { inputTokens: 10, outputTokens: 2, totalTokens: 12 },
    };
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
if (process.argv.length > 3) log(`args ${process.argv.slice(3).join()}`);
if (script.lingers) setInterval(() => undefined, 60_000);
