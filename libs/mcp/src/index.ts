export { argumentsFor, callEach, refuseUnknownArguments } from './arguments.js';
export { McpClients } from './clients.js';
export type { FoundTool, ToolCall } from './clients.js';
export { expand, readServers, Servers } from './servers.js';
