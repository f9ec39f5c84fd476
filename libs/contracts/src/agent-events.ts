import type { Fact } from './events.js';
import type { Json } from './json.js';

export const AGENT_EVENTS = [
  'agent:session-started',
  'agent:prompted',
  'agent:tool-requested',
  'agent:tool-finished',
  'agent:stopping',
  'agent:session-ended',
] as const;
export type AgentEventType = (typeof AGENT_EVENTS)[number];

/** The events for which the CLI waits, and can be told no. */
export const GUARDED_AGENT_EVENTS: readonly string[] = [
  'agent:prompted',
  'agent:tool-requested',
  'agent:stopping',
] satisfies AgentEventType[];

export const TOOL_KINDS = ['shell', 'edit', 'read', 'fetch', 'mcp', 'other'] as const;
export type ToolKind = (typeof TOOL_KINDS)[number];

export type AgentReport = {
  agent: string;
  /** The CLI's own id for its conversation. */
  agentSession?: string;
  cwd?: string;
  prompt?: string;
  tool?: ToolKind;
  toolName?: string;
  toolInput?: Json;
  command?: string;
  /** A list when one patch changes several files. */
  fileName?: string | string[];
};

export type AgentFact = Fact<
  AgentEventType,
  AgentReport & {
    /** The session, role, task, chain and workflow are set when Hookline started the agent. */
    sessionId?: string;
    role?: string;
    taskId?: string;
    chainId?: string;
    workflowId?: string;
    /** Long texts and lists were cut. */
    trimmed?: true;
    /** The verdict on an event that can be guarded, and what the guards that failed said. */
    denied?: boolean;
    reason?: string;
    /** Set when a stop passed although a guard failed: how often the agent had been sent back. */
    gaveUpAfter?: number;
  }
>;

/** The answer to a call. `reason` is for the model, and `warning` for the person. */
export type AgentVerdict = { denied: boolean; reason?: string; warning?: string; eventId?: string };

export function isAgentEvent(type: unknown): type is AgentEventType {
  return AGENT_EVENTS.some((each) => each === type);
}

export type AgentHookSettings = {
  /** What becomes of a prompt or a tool call while Hookline cannot be asked. */
  whenDown: 'allow' | 'deny';
  /** How many times in a row guards may send an agent back to work. */
  stopRetries: number;
};

export const DEFAULT_AGENT_HOOKS: AgentHookSettings = { whenDown: 'allow', stopRetries: 5 };

/** Copilot ends the turn by itself at the eighth refusal in a row, and then nobody would be told. */
export const MAX_STOP_RETRIES = 7;
