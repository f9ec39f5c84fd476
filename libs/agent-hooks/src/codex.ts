import { readCall } from './adapter.js';
import type { HookAdapter, ToolNames } from './adapter.js';
import { claude } from './claude.js';

const TOOLS: ToolNames = { shell: /^Bash$/, edit: /^apply_patch$/, read: /^view_image$/, mcp: /^mcp__/ };

export const codex: HookAdapter = {
  ...claude,
  file: '.codex/hooks.json',
  advice:
    'Start Codex here, trust the folder, then type /hooks and trust these hooks. Until then it skips them without a word.',
  events: {
    SessionStart: 'agent:session-started',
    UserPromptSubmit: 'agent:prompted',
    PreToolUse: 'agent:tool-requested',
    PostToolUse: 'agent:tool-finished',
    Stop: 'agent:stopping',
    SessionEnd: 'agent:session-ended',
  },
  read: (input) => readCall(input, codex.events, TOOLS),
};
