import { expect, it } from '@jest/globals';
import type { JsonObject, Vendor } from '#contracts';
import { HOOK_ADAPTERS } from './index.js';

const PATCH =
  '*** Begin Patch\r\n*** Delete File: a b.ts\r\n*** Update File: c.ts\r\n+*** Add File: text\r\n';

const requested = (cli: Vendor, name: string, input: JsonObject | string) =>
  HOOK_ADAPTERS[cli].read(
    cli === 'copilot'
      ? { toolName: name, toolArgs: input }
      : {
          hook_event_name: cli === 'gemini' ? 'BeforeTool' : 'PreToolUse',
          tool_name: name,
          tool_input: input,
        },
  );

it.each<[Vendor, string, JsonObject | string, object]>([
  ['claude', 'Read', { file_path: '.env' }, { tool: 'read', files: ['.env'] }],
  ['claude', 'NotebookEdit', { notebook_path: 'a.ipynb' }, { tool: 'edit', files: ['a.ipynb'] }],
  ['claude', 'WebFetch', { url: 'https://example.com' }, { tool: 'fetch', files: [] }],
  ['claude', 'mcp__db__run', { command: 'drop', path: 'a' }, { tool: 'mcp', command: undefined, files: [] }],
  ['claude', 'Unheard', 'of', { tool: 'other', toolInput: 'of' }],
  [
    'codex',
    'apply_patch',
    { command: PATCH },
    { tool: 'edit', command: undefined, files: ['a b.ts', 'c.ts'] },
  ],
  ['copilot', 'apply_patch', PATCH, { tool: 'edit', files: ['a b.ts', 'c.ts'] }],
  ['copilot', 'bash', '{"command":"ls"}', { tool: 'shell', command: 'ls', toolInput: { command: 'ls' } }],
  ['copilot', 'view', { path: '.env' }, { tool: 'read', files: ['.env'] }],
  ['copilot', 'hookline-read_inbox', {}, { tool: 'mcp' }],
  ['gemini', 'replace', { file_path: 'a.ts' }, { tool: 'edit', files: ['a.ts'] }],
  ['gemini', 'mcp_hookline_ask', {}, { tool: 'mcp' }],
])('reads the call by %s of %s', (cli, toolName, input, call) => {
  expect(requested(cli, toolName, input)).toMatchObject({ type: 'agent:tool-requested', toolName, ...call });
});

it.each<[JsonObject, string | undefined]>([
  [{ toolName: 'bash', toolArgs: {}, error: 'exit 1' }, 'agent:tool-finished'],
  [{ agentName: 'explore', stopReason: 'end_turn' }, undefined],
  [{ error: { message: 'lost' }, errorContext: 'model_call' }, undefined],
  [{ trigger: 'auto' }, undefined],
])("tells Copilot's event from the fields of %j", (input, type) => {
  expect(HOOK_ADAPTERS.copilot.read(input)?.type).toBe(type);
});
