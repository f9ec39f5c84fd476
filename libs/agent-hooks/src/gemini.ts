import { readCall } from './adapter.js';
import type { HookAdapter, ToolNames } from './adapter.js';

const TOOLS: ToolNames = {
  shell: /^run_shell_command$/,
  edit: /^(write_file|replace)$/,
  read: /^(read_file|read_many_files|list_directory|glob|grep_search)$/,
  fetch: /^(web_fetch|google_web_search)$/,
  mcp: /^mcp_/,
};

export const gemini: HookAdapter = {
  file: '.gemini/settings.json',
  advice: 'Start Gemini anew, and trust the folder: it runs no hooks in one that it does not trust.',
  events: {
    SessionStart: 'agent:session-started',
    BeforeAgent: 'agent:prompted',
    BeforeTool: 'agent:tool-requested',
    AfterTool: 'agent:tool-finished',
    AfterAgent: 'agent:stopping',
    SessionEnd: 'agent:session-ended',
  },
  entry: (command, seconds) => ({ hooks: [{ type: 'command', command, timeout: seconds * 1000 }] }),
  read: (input) => readCall(input, gemini.events, TOOLS),
  deny: (type, reason) => ({ decision: type === 'agent:stopping' ? 'block' : 'deny', reason }),
  warn: (systemMessage) => ({ systemMessage }),
  tell: (additionalContext) => ({ hookSpecificOutput: { hookEventName: 'AfterTool', additionalContext } }),
};
