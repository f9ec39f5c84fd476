import { GUARDED_AGENT_EVENTS, isJsonObject } from '#contracts';
import type { AgentEventType, AgentReport, Json, JsonObject, ToolKind } from '#contracts';

/** `files` are as the CLI wrote them. */
export type HookCall = Omit<AgentReport, 'agent' | 'fileName'> & { type: AgentEventType; files: string[] };

export interface HookAdapter {
  /** The CLI's hook file, relative to the project. */
  file: string;
  header?: JsonObject;
  advice: string;
  /** Keyed by the CLI's own event names. */
  events: Record<string, AgentEventType>;
  entry(command: string, seconds: number): JsonObject;
  read(input: JsonObject): HookCall | undefined;
  /** A hook that gives no answer lets the call pass. */
  deny(type: AgentEventType, reason: string): JsonObject;
  warn(text: string): JsonObject;
  /** The answer that gives the model a text with its tool's result. `input` is the hook's own. */
  tell(text: string, input: JsonObject): JsonObject;
}

/** How long a CLI waits for a hook, after which it lets the call pass. Codex gives a session's end three seconds at most. */
export function secondsFor(type: AgentEventType): number {
  if (GUARDED_AGENT_EVENTS.includes(type)) return 3600;
  return type === 'agent:session-ended' ? 3 : 30;
}

export function hooksFor(
  adapter: HookAdapter,
  command: string,
  types: readonly AgentEventType[],
): Record<string, JsonObject[]> {
  const events = Object.entries(adapter.events).filter(([, type]) => types.includes(type));
  return Object.fromEntries(events.map(([name, type]) => [name, [adapter.entry(command, secondsFor(type))]]));
}

export function textOf(value: Json | undefined): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export type ToolNames = Partial<Record<ToolKind, RegExp>>;

const PATH_KEYS = ['file_path', 'notebook_path', 'path'];
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

export function readCall(
  input: JsonObject,
  events: HookAdapter['events'],
  tools: ToolNames,
): HookCall | undefined {
  const type = Object.entries(events).find(([name]) => name === input.hook_event_name)?.[1];
  if (!type) return undefined;
  const call = { type, agentSession: textOf(input.session_id), cwd: textOf(input.cwd), files: [] };
  if (type === 'agent:prompted') return { ...call, prompt: textOf(input.prompt) };
  if (!type.startsWith('agent:tool-')) return call;

  const [toolName, toolInput] = [textOf(input.tool_name), input.tool_input ?? undefined];
  const tool = (Object.entries(tools).find(([, names]) => names.test(toolName ?? ''))?.[0] ??
    'other') as ToolKind;
  const fields = isJsonObject(toolInput) ? toolInput : { input: toolInput };
  return {
    ...call,
    tool,
    toolName,
    toolInput,
    command: tool === 'shell' ? textOf(fields.command) : undefined,
    files: tool === 'edit' || tool === 'read' ? filesIn(fields) : [],
  };
}

function filesIn(fields: JsonObject): string[] {
  const named = PATH_KEYS.flatMap((key) => textOf(fields[key]) ?? []);
  if (named.length > 0) return named;
  return Object.values(fields).flatMap((value) =>
    [...(textOf(value)?.matchAll(PATCHED_FILE) ?? [])].map(([, file = '']) => file.trim()),
  );
}
