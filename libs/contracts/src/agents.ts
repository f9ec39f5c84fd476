import type { AgentEventType } from './agent-events.js';
import type { Config, LocalAgent, Permissions, Role, Runner, WorktreeSettings } from './config.js';
import type { JsonObject } from './json.js';
import { suggestion } from './spelling.js';

export type SelectedTool = { server: string; tool: string };

/** What an `agent` or `custom` action asks of its session, over what the role says. */
export type AgentCall = {
  runner?: string;
  agent?: string;
  /** How the prompt starts when no file has the agent's name: `@name` or `/name`. Unset, the file must exist. */
  mention?: string;
  arguments?: string;
  model?: string;
  permissions?: Permissions;
  tools?: SelectedTool[];
  cliOptions?: JsonObject;
};

export const CALL_ROLE = 'agent';

export const TASK_INBOX = 'task:';

export const END_YOUR_TURN =
  'Your question is recorded. End your turn now, and do not wait: you are started again with the answer.';

export type SessionFields = Pick<Config, 'mcpServers' | 'landing'> & {
  sessionId: string;
  roleName: string;
  role: Role;
  /** Absent only for a call, which then fails. Any other session waits for a runner. */
  runner?: Runner;
  call?: AgentCall;
  agentFile?: { body: string } | { advice: string };
  /** The task, as `CHAIN/id`. */
  task?: string;
  workflowId?: string;
  context: JsonObject;
  /** From the hook, already rendered. */
  prompt?: string;
  /** Whether the session makes a worktree. An existing worktree is used in any case. */
  wantsWorktree: boolean;
  worktree: WorktreeSettings;
  /** Set when the agent goes on with earlier work: after a retry, a usage limit, an answer or a restart. */
  continuation?: Continuation;
  /** What is left of the tightest cost limit, in US dollars. */
  budgetUsd?: number;
  agentEvents?: AgentEventType[];
  /** The `agentEvents` on which a guard could apply to this session. */
  guardedEvents?: AgentEventType[];
};

export type AgentRequest = {
  role: string;
  worktree?: boolean;
  /** Set when an action only wants the agent's answer. Such a session need not move a task. */
  call?: AgentCall;
};

export type Continuation = {
  /** Why the agent is started again, in words for the agent, with the answer to any question. */
  reason: string;
  /** What has happened so far, oldest first, for an agent that cannot resume its conversation. */
  history: string[];
  /** The `conversationId` and `conversationUsage` of the last run, if that was on the same runner. */
  conversation?: { id: string; usage?: JsonObject };
};

export function localAgentName(id: string): string {
  return id.replace(/^(local|file):/i, '');
}

export function findAgent<Agent extends LocalAgent>(agents: Agent[], id: string): Agent | undefined {
  const wanted = localAgentName(id).toLowerCase();
  return (
    agents.find(({ name }) => name.toLowerCase() === wanted) ??
    agents.find(({ displayName }) => displayName?.toLowerCase() === wanted)
  );
}

export function agentAdvice(agents: LocalAgent[], id: string): string {
  const name = localAgentName(id);
  const likely = suggestion(
    name,
    agents.map((agent) => agent.name),
  );
  return `there is no agent local:${name}${likely.startsWith('; did') ? likely : `; add .github/agents/${name}.agent.md`}`;
}
