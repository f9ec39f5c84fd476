import { CLI_OPTIONS } from '#actions';
import { isJsonObject, valueAt } from '#contracts';
import type { Json, JsonObject, McpServer, Permissions, TranscriptEntry } from '#contracts';
import type { ProcessOutput } from '#worker';

/** An MCP server that is handed to an agent. With no `tools`, it may use them all. */
export type AgentMcpServer = McpServer & {
  tools?: string[];
  /** The variables of the agent's environment that this server must get. */
  inherits?: string[];
};

export interface LaunchOptions {
  permissions: Permissions;
  allowTools: string[];
  model?: string;
  cliOptions: JsonObject;
  servers: Record<string, AgentMcpServer>;
  /** A private file that lists `servers`, since arguments are there for every user of the machine to see. Its folder is the session's own. */
  serversFile: string;
}

export type Usage = {
  inputTokens?: number;
  outputTokens?: number;
  costUsd?: number;
  premiumRequests?: number;
};

/** What an agent's output has said so far. */
export interface RunReport {
  answer: string;
  /** The CLI has printed its final result. An exit without one is a failure, whatever the exit code. */
  hasEnded: boolean;
  error?: string;
  usage?: Usage;
  /** Set when the run ended at a usage limit. `resetsAt` is in milliseconds since the epoch, and may be past or NaN. */
  usageLimit?: { resetsAt?: number };
  denials: string[];
  /** The CLI's own id for the conversation, by which a person can resume it. */
  conversationId?: string;
  /** The tool calls that have no result yet, by id. */
  calls: Map<string, string>;
}

export type TranscriptLine = Omit<TranscriptEntry, 'time'>;

/** One kind of runner. The prompt always goes to stdin. */
export interface RunnerAdapter {
  launch(launch: LaunchOptions): { args: string[]; env?: Record<string, string>; warnings: string[] };
  /** Adds what the CLI has written beside `serversFile`, once it has exited. */
  collect?(launch: LaunchOptions): Promise<Usage>;
  /** Adds what the program's exit says. */
  exited?(output: ProcessOutput, report: RunReport): void;
  /** Takes one JSON line of stdout. An adapter without it has plain text for output. */
  read?(event: JsonObject, report: RunReport): TranscriptLine[];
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

/** A CLI's output is read leniently: what is absent, or of another type than expected, is nothing. */

export function textAt(event: Json | undefined, path: string): string | undefined {
  const value = valueAt(event, path);
  return typeof value === 'string' ? value : undefined;
}

export function numberAt(event: Json | undefined, path: string): number | undefined {
  const value = valueAt(event, path);
  return typeof value === 'number' ? value : undefined;
}

export function listAt(event: Json | undefined, path: string): Json[] {
  const value = valueAt(event, path);
  return Array.isArray(value) ? value : [];
}

/** Text, or the text of content blocks. */
export function contentOf(value: Json | undefined): string {
  if (Array.isArray(value)) return value.map(contentOf).join('\n');
  if (isJsonObject(value)) return contentOf(value.text ?? value.content ?? value.message ?? '');
  return value === undefined || value === null ? '' : String(value);
}

export function callText(name: string | undefined, input: Json | undefined): string {
  return `${name} ${typeof input === 'string' ? input : JSON.stringify(input ?? {})}`;
}
