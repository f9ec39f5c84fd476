import { parseJsonObject } from '#contracts';
import type { JsonObject } from '#contracts';
import { readCall } from './adapter.js';
import type { HookAdapter, ToolNames } from './adapter.js';
import { claude } from './claude.js';

/** Copilot gives Claude Code's names to a hook in Claude Code's file. It names an MCP tool `SERVER-TOOL`. */
const TOOLS: ToolNames = {
  shell: /^(bash|powershell)$/i,
  edit: /^(create|edit|str_replace_editor|apply_patch|write)$/i,
  read: /^(view|read|grep|rg|glob)$/i,
  fetch: /^web_?(fetch|search)$/i,
  mcp: /-/,
};

/** Copilot's input does not name its event, so the first of these fields that is present decides. */
const EVENT_FIELDS = {
  toolResult: 'postToolUse',
  errorContext: 'errorOccurred',
  error: 'postToolUseFailure',
  toolName: 'preToolUse',
  agentName: 'subagentStop',
  stopReason: 'agentStop',
  transformedPrompt: 'userPromptTransformed',
  prompt: 'userPromptSubmitted',
  source: 'sessionStart',
  reason: 'sessionEnd',
};

export const copilot: HookAdapter = {
  file: '.github/hooks/hookline.json',
  header: { version: 1 },
  advice: 'Start Copilot anew, and trust the folder. With --prompt, add --trust-folder.',
  events: {
    sessionStart: 'agent:session-started',
    userPromptSubmitted: 'agent:prompted',
    preToolUse: 'agent:tool-requested',
    postToolUse: 'agent:tool-finished',
    postToolUseFailure: 'agent:tool-finished',
    agentStop: 'agent:stopping',
    sessionEnd: 'agent:session-ended',
  },
  entry: (bash, timeoutSec) => ({ type: 'command', bash, timeoutSec }),
  read: (input) =>
    'hook_event_name' in input
      ? readCall(input, claude.events, TOOLS)
      : readCall(inSnakeCase(input), copilot.events, TOOLS),
  deny: (type, reason) =>
    type === 'agent:tool-requested'
      ? { permissionDecision: 'deny', permissionDecisionReason: reason }
      : { decision: 'block', reason },
  warn: (message) => ({ type: 'progress', message }),
  tell: (additionalContext) => ({ additionalContext }),
};

/** Copilot also runs the hooks of Claude Code's file. Its input then has a time, and lacks fields of Claude Code's. */
export function isFromCopilot(input: JsonObject): boolean {
  return 'timestamp' in input && !('permission_mode' in input || 'tool_use_id' in input);
}

function inSnakeCase(input: JsonObject): JsonObject {
  const { sessionId, toolName, toolArgs } = input;
  return {
    ...input,
    hook_event_name: Object.entries(EVENT_FIELDS).find(([field]) => field in input)?.[1],
    session_id: sessionId,
    tool_name: toolName,
    // Some versions give the arguments as JSON in a string.
    tool_input: (typeof toolArgs === 'string' && parseJsonObject(toolArgs)) || toolArgs,
  };
}
