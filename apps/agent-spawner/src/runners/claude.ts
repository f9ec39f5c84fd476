import { valueAt } from '#contracts';
import type { Json } from '#contracts';
import { callText, contentOf, listAt, numberAt, textAt, withoutCliOptions } from './adapter.js';
import type { RunnerAdapter, TranscriptLine } from './adapter.js';

const MODES = { read: 'dontAsk', edit: 'acceptEdits', all: 'bypassPermissions' };
const EDITING = ['Edit', 'Write', 'NotebookEdit'];

export const claude: RunnerAdapter = {
  launch({ permissions, allowTools, model, cliOptions, servers, serversFile }) {
    const handed = Object.entries(servers).flatMap(
      ([name, { tools }]) => tools?.map((tool) => `mcp__${name}__${tool}`) ?? `mcp__${name}`,
    );
    // The user's own settings may allow editing, and a denial is what overrides them.
    const denied = EDITING.filter(
      (tool) =>
        permissions === 'read' &&
        !allowTools.some((allowed) => /^(Edit|Write)\b/.test(allowed) || allowed === tool),
    );
    const agent = textAt(cliOptions, 'agent');
    return {
      args: [
        ...['--print', '--output-format', 'stream-json', '--verbose'],
        ...[
          '--permission-mode',
          MODES[permissions],
          '--permission-prompts',
          'none',
          `--mcp-config=${serversFile}`,
        ],
        ...[...handed, 'Bash(hookline *)', ...allowTools].map((tool) => `--allowedTools=${tool}`),
        ...denied.map((tool) => `--disallowedTools=${tool}`),
        ...(model === undefined ? [] : [`--model=${model}`]),
        ...(agent === undefined ? [] : [`--agent=${agent}`]),
      ],
      warnings: withoutCliOptions('claude', cliOptions, ['agent']),
    };
  },

  read(event, report) {
    report.conversationId ??= textAt(event, 'session_id');
    if (event.type === 'assistant' || event.type === 'user')
      return listAt(event, 'message.content').flatMap(lineOf);
    if (event.type === 'system' && event.subtype === 'init') {
      return listAt(event, 'mcp_servers')
        .filter((server) => textAt(server, 'status') === 'failed')
        .map((server) => ({ kind: 'error', text: `MCP server ${textAt(server, 'name')} did not start` }));
    }
    if (event.type !== 'result') return [];

    const tokens = (...kinds: string[]): number =>
      kinds.reduce((sum, kind) => sum + (numberAt(event, `usage.${kind}_tokens`) ?? 0), 0);
    report.hasEnded = true;
    report.answer = textAt(event, 'result') ?? '';
    // Both are totals for the run, so a later result replaces an earlier one.
    report.usage = {
      inputTokens: tokens('input', 'cache_creation_input', 'cache_read_input'),
      outputTokens: tokens('output'),
      costUsd: numberAt(event, 'total_cost_usd'),
    };
    report.denials = listAt(event, 'permission_denials').map((each) =>
      callText(textAt(each, 'tool_name'), valueAt(each, 'tool_input')),
    );
    const isFailure = event.is_error === true || event.subtype !== 'success';
    report.error = isFailure
      ? contentOf(listAt(event, 'errors')) || report.answer || textAt(event, 'subtype')
      : undefined;
    return report.denials.map((text) => ({ kind: 'denial', text }));
  },
};

function lineOf(block: Json): TranscriptLine[] {
  switch (textAt(block, 'type') ?? '') {
    case 'text':
      return [{ kind: 'text', text: contentOf(block) }];
    case 'tool_use':
      return [{ kind: 'tool', text: callText(textAt(block, 'name'), valueAt(block, 'input')) }];
    case 'tool_result':
      return [{ kind: valueAt(block, 'is_error') === true ? 'error' : 'result', text: contentOf(block) }];
    default:
      return [];
  }
}
