import { methods, PROTOCOL_VERSION } from '@agentclientprotocol/sdk/unstable';
import type {
  AgentCapabilities,
  ClientContext,
  McpServer,
  NewSessionResponse,
} from '@agentclientprotocol/sdk/unstable';
import { VERSION } from '#workspace';
import { subcommand } from '../mcp-servers.js';
import type { LaunchOptions, Turn } from './adapter.js';

export async function openSession(
  agent: ClientContext,
  turn: Turn,
): Promise<{ sessionId: string; agentName?: string }> {
  const {
    protocolVersion,
    agentCapabilities = {},
    agentInfo,
  } = await agent.request(methods.agent.initialize, {
    protocolVersion: PROTOCOL_VERSION,
    clientInfo: { name: 'hookline', version: VERSION },
    clientCapabilities: {},
  });
  if (protocolVersion !== PROTOCOL_VERSION)
    throw new Error(
      `it speaks version ${protocolVersion} of ACP, and Hookline speaks version ${PROTOCOL_VERSION}`,
    );

  const { sessionId, configOptions } = await newOrResumed(agent, agentCapabilities, turn);
  turn.report.conversationId = sessionId;
  turn.onConversation(sessionId);

  const { model } = turn.options;
  const configId = configOptions?.find(({ category }) => category === 'model')?.id;
  if (model !== undefined && configId !== undefined) {
    await agent.request(methods.agent.session.setConfigOption, { sessionId, configId, value: model });
  } else if (model !== undefined) {
    turn.report.warnings.push(
      `the agent offers no choice of model, so "${model}" has no effect; put the agent's own flag in the role's "args"`,
    );
  }
  return { sessionId, agentName: agentInfo?.name };
}

async function newOrResumed(
  agent: ClientContext,
  can: AgentCapabilities,
  { options, cwd }: Turn,
): Promise<NewSessionResponse> {
  const { session } = methods.agent;
  const { resume: sessionId } = options;
  const where = { cwd, mcpServers: serversOf(options, can.mcpCapabilities?.http === true) };
  if (sessionId === undefined) return agent.request(session.new, where);
  if (can.sessionCapabilities?.resume)
    return { ...(await agent.request(session.resume, { ...where, sessionId })), sessionId };
  if (can.loadSession) return { ...(await agent.request(session.load, { ...where, sessionId })), sessionId };
  throw new Error('it cannot resume conversations');
}

/** Each server is on the relay. An agent that cannot use HTTP reaches the relay through `mcp-relay`. */
function serversOf({ servers }: LaunchOptions, takesHttp: boolean): McpServer[] {
  return Object.entries(servers).flatMap(([name, server]): McpServer | [] => {
    if (server.type !== 'http') return [];
    const { url, headers } = server;
    if (takesHttp) return { type: 'http', name, url, headers: pairsOf(headers) };
    const { command, args } = subcommand('mcp-relay', url);
    return { name, command, args, env: pairsOf({ HOOKLINE_RELAY_HEADERS: JSON.stringify(headers) }) };
  });
}

function pairsOf(values: Record<string, string>): { name: string; value: string }[] {
  return Object.entries(values).map(([name, value]) => ({ name, value }));
}
