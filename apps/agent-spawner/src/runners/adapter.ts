import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { CLI_OPTIONS } from '#actions';
import type { Json, JsonObject, McpServer, Permissions, TranscriptEntry } from '#contracts';
import type { ProcessOutput } from '#worker';
import type { HandedHooks } from '../handed-hooks.js';
import type { Usage } from '../usage.js';
import { textAt } from './events.js';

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
  /** The agent's environment. */
  env: NodeJS.ProcessEnv;
  permissions: Permissions;
  allowTools: string[];
  allowCommands: string[];
  model?: string;
  cliOptions: JsonObject;
  servers: Record<string, AgentMcpServer>;
  hooks?: HandedHooks;
  /** A private folder, which goes when the session ends. Arguments are there for every user of the machine to see. */
  folder: string;
  /** The session's timeout, which is thus the longest that a tool's call can take. */
  timeout: number;
  budgetUsd?: number;
  /** The id of the conversation to resume. */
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

/** What an agent's output has said so far. */
export interface RunReport {
  answer: string;
  /** The pieces of the message that is still coming. A secret can be masked only in the whole. */
  pieces: string[];
  /** The CLI has printed its final result. An exit without one is a failure, whatever the exit code. */
  hasEnded: boolean;
  error?: string;
  /** Set when the error is a usage limit. `resetsAt` is in milliseconds since the epoch, and may be past or NaN. */
  usageLimit?: { resetsAt?: number };
  /** The CLI's totals for the whole conversation, earlier runs included. */
  totals?: Usage;
  /** What each of this run's requests to the model used, by id, where the CLI says so as it goes. */
  requests: Map<string, Usage>;
  /** The CLI has said that its totals leave something out. */
  isPartial?: boolean;
  denials: string[];
  warnings: string[];
  /** The CLI's own id for the conversation. It is set only once the CLI has opened that. */
  conversationId?: string;
  /** The tool calls that have no result yet, by id. */
  calls: Map<string, string>;
}

export function emptyReport(): RunReport {
  return {
    answer: '',
    pieces: [],
    hasEnded: false,
    requests: new Map(),
    denials: [],
    warnings: [],
    calls: new Map(),
  };
}

export type TranscriptLine = Omit<TranscriptEntry, 'time'>;

/** Joins the pieces of a message, which is then the answer so far. */
export function endOfMessage(report: RunReport): TranscriptLine[] {
  const text = report.pieces.splice(0).join('');
  return text === '' ? [] : [{ kind: 'text', text: (report.answer = text) }];
}

/** One run's work, for a program that is told of it in a dialogue. */
export interface Turn {
  options: LaunchOptions;
  cwd: string;
  prompt: string;
  /** What has been counted for the conversation that is resumed. */
  earlierUsage: Usage;
  report: RunReport;
  /** Says that the turn is to be stopped. */
  signal: AbortSignal;
  transcribe: (line: TranscriptLine) => void;
  /** Is called once the program has opened its conversation. */
  onConversation: (id: string) => void;
}

/** An exchange of messages on a program's stdin and stdout. It fills in the turn's report. */
export interface Dialogue {
  /** The program's stdin. */
  input: Readable;
  /** Says that the program is to be stopped. */
  signal: AbortSignal;
  /** Takes one JSON line of stdout. */
  receive(message: JsonObject): void;
  /** Is called when the program has exited. */
  close(): Promise<void>;
}

/** One kind of runner. The prompt goes to stdin, unless the adapter has `talk`. */
export interface RunnerAdapter {
  launch(options: LaunchOptions): Launch;
  /** Takes one JSON line of stdout. */
  read?(event: JsonObject, report: RunReport): TranscriptLine[];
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

/** Any other program has plain text for output, and no conversation to resume. */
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

/** Records which of the MCP servers that a CLI lists are missing from the session, and why. One with no status is. */
export function missingServers(listed: Json[], report: RunReport): TranscriptLine[] {
  return listed.flatMap((server) => {
    const status = textAt(server, 'status') ?? 'failed';
    if (status !== 'failed' && status !== 'needs-auth') return [];
    const why =
      status === 'failed' ? (textAt(server, 'message') ?? textAt(server, 'error')) : 'it needs a sign-in';
    const text = `MCP server ${textAt(server, 'name')} did not start${why === undefined ? '' : `: ${why}`}`;
    if (!report.warnings.includes(text)) report.warnings.push(text);
    return { kind: 'error', text };
  });
}

const RESTRICTIONS = [
  'denyTool',
  'denyUrl',
  'excludedTools',
  'availableTools',
  'disableMcpServer',
  'disallowTempDir',
];

/**
 * Warns of Copilot flags given to another CLI. A flag that restricts the agent is an error, since ignoring it would
 * grant too much.
 */
export function withoutCliOptions(runner: string, options: JsonObject, understood: string[] = []): string[] {
  const isSet = (value: Json | undefined): boolean =>
    value !== undefined && value !== false && !(Array.isArray(value) && value.length === 0);
  const given = Object.keys(options).filter(
    (name) => isSet(options[name]) && !['modelId', ...CLI_OPTIONS.idle, ...understood].includes(name),
  );
  const restriction = given.find((name) => RESTRICTIONS.includes(name));
  if (restriction !== undefined) {
    throw new Error(
      `cliOptions.${restriction} is a flag of copilot, and the ${runner} runner cannot keep it; set "runner: copilot"`,
    );
  }
  return given.map(
    (name) => `cliOptions.${name} is a flag of copilot, and has no effect on the ${runner} runner`,
  );
}
