import { join } from 'node:path';
import type { Readable } from 'node:stream';
import type { JsonObject, McpServer, Permissions } from '#contracts';
import type { ProcessOutput } from '#engine/worker';
import type { HandedHooks } from '../handed-hooks.js';
import type { Usage } from '../usage.js';
import type { RunReport, TranscriptLine } from './report.js';

/** An MCP server that is handed to an agent. With no `tools`, it may use them all. */
export type AgentMcpServer = McpServer & {
  tools?: string[];
  /** The variables of the agent's environment that this server must get. */
  inherits?: string[];
};

export interface LaunchOptions {
  /** The runner's command, and the role's `args`. */
  command: string[];
  args: string[];
  env: NodeJS.ProcessEnv;
  permissions: Permissions;
  allowTools: string[];
  allowCommands: string[];
  model?: string;
  cliOptions: JsonObject;
  servers: Record<string, AgentMcpServer>;
  hooks?: HandedHooks;
  /**
   * A private folder for what must not be in the arguments, which every user of the machine can see. It is deleted when
   * the session ends.
   */
  folder: string;
  /** The session's timeout, which is thus the longest that a tool's call can take. */
  timeout: number;
  budgetUsd?: number;
  resume?: string;
}

export interface Launch {
  /** All that follows the runner's command. */
  args: string[];
  env?: Record<string, string>;
  /** The private files that exist while the program runs, by path. */
  files?: Record<string, string>;
  /** The id that the CLI is told to use, for a CLI that does not say it until it ends. */
  conversationId?: string;
  warnings: string[];
}

/** What a `Dialogue` needs in order to give a program its prompt, and to report on its work. */
export interface Turn {
  options: LaunchOptions;
  cwd: string;
  prompt: string;
  /** What has been counted for the conversation that is resumed. */
  earlierUsage: Usage;
  report: RunReport;
  /** Aborts when the turn is to be stopped. */
  signal: AbortSignal;
  transcribe: (line: TranscriptLine) => void;
  onConversation: (id: string) => void;
}

/** An exchange of messages on a program's stdin and stdout. It fills in the turn's report. */
export interface Dialogue {
  input: Readable;
  /** Aborts when the program is to be stopped. */
  signal: AbortSignal;
  receive(message: JsonObject): void;
  close(): Promise<void>;
}

/** One kind of runner. The prompt goes to stdin, unless the adapter has `talk`. */
export interface RunnerAdapter {
  launch(options: LaunchOptions): Launch;
  /** Takes one JSON line of stdout. */
  read?(event: JsonObject, report: RunReport): TranscriptLine[];
  /** Whether the CLI prints this line only after it has run its first hook. Its model's output always comes after. */
  followsFirstHook?(event: JsonObject): boolean;
  talk?(turn: Turn): Promise<Dialogue>;
  /** Adds what can be known only once the program has exited. */
  finish?(report: RunReport, options: LaunchOptions, output: ProcessOutput): Promise<void> | void;
  /** The signal that stops the program best. Default: SIGTERM. */
  stopSignal?: NodeJS.Signals;
  /** Hookline starts the MCP servers itself, and `servers` has their addresses on its relay. */
  usesRelay?: boolean;
  /** A turn that was cut short may be gone from the conversation, prompt and all, so a resumed run gets the whole prompt. */
  forgetsStoppedTurn?: boolean;
}

/** A program that prints no JSON has plain text for output, and no conversation to resume. */
export function printsJson(adapter: RunnerAdapter): boolean {
  return 'read' in adapter || 'talk' in adapter;
}

/** The path and the content of the file that lists a session's MCP servers, each as `entryOf` writes it. */
export function serversFile(
  { folder, servers }: LaunchOptions,
  entryOf: (server: McpServer, tools: string[]) => object,
): [path: string, content: string] {
  const entries = Object.entries(servers).map(
    ([name, { inherits: _, tools = ['*'], ...server }]) => [name, entryOf(server, tools)] as const,
  );
  return [join(folder, 'mcp.json'), JSON.stringify({ mcpServers: Object.fromEntries(entries) })];
}

/** The commands that a CLI's own permission rules can name: those with no shell syntax. */
export function plainCommands({ allowCommands }: LaunchOptions): string[] {
  return ['hookline', ...allowCommands].filter((command) => /^[\w ./:@=+-]+$/.test(command));
}
