import { join } from 'node:path';
import type { Readable } from 'node:stream';
import type { JsonObject, McpServer, Permissions } from '#contracts';
import type { ProcessOutput } from '#engine/worker';
import type { HandedHooks } from '../handed-hooks.js';
import type { Usage } from '../usage.js';
import type { RunReport, TranscriptLine } from './report.js';

/** With no `tools`, the agent may use all of the server's tools. */
export type AgentMcpServer = McpServer & {
  tools?: string[];
  /** The variables of the agent's environment that this server must get. */
  inherits?: string[];
};

export interface LaunchOptions {
  command: string[];
  args: string[];
  env: NodeJS.ProcessEnv;
  permissions: Permissions;
  /** Hookline's sandbox holds the agent, so its CLI lets it run any command. */
  isSandboxed?: boolean;
  allowTools: string[];
  allowCommands: string[];
  model?: string;
  cliOptions: JsonObject;
  servers: Record<string, AgentMcpServer>;
  hooks?: HandedHooks;
  /** For what must not be in the arguments, which every user can see. Private, and deleted when the session ends. */
  folder: string;
  /** The session's timeout, which is thus the longest that a tool's call can take. */
  timeout: number;
  budgetUsd?: number;
  resume?: string;
}

export interface Launch {
  args: string[];
  env?: Record<string, string>;
  files?: Record<string, string>;
  /** The id that the CLI is told to use, for a CLI that does not say it until it ends. */
  conversationId?: string;
  warnings: string[];
}

export interface Turn {
  options: LaunchOptions;
  cwd: string;
  prompt: string;
  earlierUsage: Usage;
  report: RunReport;
  signal: AbortSignal;
  transcribe: (line: TranscriptLine) => void;
  onConversation: (id: string) => void;
}

export interface Dialogue {
  input: Readable;
  signal: AbortSignal;
  receive(message: JsonObject): void;
  close(): Promise<void>;
}

/** The prompt goes to stdin, unless the adapter has `talk`. */
export interface RunnerAdapter {
  launch(options: LaunchOptions): Launch;
  read?(event: JsonObject, report: RunReport): TranscriptLine[];
  /** Whether the CLI prints this line only after it has run its first hook. Its model's output always comes after. */
  followsFirstHook?(event: JsonObject): boolean;
  talk?(turn: Turn): Promise<Dialogue>;
  finish?(report: RunReport, options: LaunchOptions, output: ProcessOutput): Promise<void> | void;
  /** The signal that stops the program best. Default: SIGTERM. */
  stopSignal?: NodeJS.Signals;
  /** Hookline starts the MCP servers itself, and `servers` has their addresses on its relay. */
  usesRelay?: boolean;
  /** A turn that was cut short may be gone from the conversation, prompt and all, so a resumed run gets the whole prompt. */
  forgetsStoppedTurn?: boolean;
}

export function printsJson(adapter: RunnerAdapter): boolean {
  return 'read' in adapter || 'talk' in adapter;
}

export function serversFile(
  { folder, servers }: LaunchOptions,
  entryOf: (server: McpServer, tools: string[]) => object,
): [path: string, content: string] {
  const entries = Object.entries(servers).map(
    ([name, { inherits: _, tools = ['*'], ...server }]) => [name, entryOf(server, tools)] as const,
  );
  return [join(folder, 'mcp.json'), JSON.stringify({ mcpServers: Object.fromEntries(entries) })];
}

export function plainCommands({ allowCommands }: LaunchOptions): string[] {
  return ['hookline', ...allowCommands].filter((command) => /^[\w ./:@=+-]+$/.test(command));
}
