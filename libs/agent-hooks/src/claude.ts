import { readCall } from './adapter.js';
import type { HookAdapter, ToolNames } from './adapter.js';

const TOOLS: ToolNames = {
  shell: /^(Bash|PowerShell|Monitor)$/,
  edit: /^(Edit|MultiEdit|Write|NotebookEdit)$/,
  read: /^(Read|Grep|Glob)$/,
  fetch: /^Web(Fetch|Search)$/,
  mcp: /^mcp__/,
};

export const claude: HookAdapter = {
  file: '.claude/settings.json',
  advice: 'Start Claude Code anew, and trust the folder if it asks.',
  events: {
    SessionStart: 'agent:session-started',
    UserPromptSubmit: 'agent:prompted',
    PreToolUse: 'agent:tool-requested',
    PostToolUse: 'agent:tool-finished',
    PostToolUseFailure: 'agent:tool-finished',
    Stop: 'agent:stopping',
    SessionEnd: 'agent:session-ended',
  },
  entry: (command, timeout) => ({ hooks: [{ type: 'command', command, timeout }] }),
  read: (input) => readCall(input, claude.events, TOOLS),
  deny: (type, reason) =>
    type === 'agent:tool-requested'
      ? {
          hookSpecificOutput: {
            hookEventName: 'PreToolUse',
            permissionDecision: 'deny',
            permissionDecisionReason: reason,
          },
        }
      : { decision: 'block', reason },
  warn: (systemMessage) => ({ systemMessage }),
  tell: (additionalContext, { hook_event_name: hookEventName }) => ({
    hookSpecificOutput: { hookEventName, additionalContext },
  }),
};
