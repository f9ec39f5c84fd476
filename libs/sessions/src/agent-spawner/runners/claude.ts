import { valueAt } from '#contracts';
import type { Json, JsonObject } from '#contracts';
import type { Usage } from '../usage.js';
import { plainCommands, serversFile } from './adapter.js';
import type { RunnerAdapter } from './adapter.js';
import { withoutCliOptions } from './cli-options.js';
import { callText, contentOf, listAt, numberAt, sumAt, textAt, valuesAt } from './events.js';
import { missingServers } from './report.js';
import type { RunReport, TranscriptLine } from './report.js';

const MODES = { read: 'dontAsk', edit: 'acceptEdits', all: 'bypassPermissions' };
const EDITING = ['Edit', 'Write', 'NotebookEdit'];
/** Claude Code refuses a budget of zero. */
const LEAST_BUDGET_USD = 0.000001;
/** Such as `seven_day_opus`. */
const LIMIT_OF_ONE_MODEL = /^(five_hour|seven_day)_/;

export const claude: RunnerAdapter = {
  // On SIGINT Claude Code prints its result, with the cost so far. On SIGTERM it does not.
  stopSignal: 'SIGINT',

  launch(options) {
    const { permissions, allowTools, model, cliOptions, servers, timeout, budgetUsd, resume } = options;
    const handed = Object.entries(servers).flatMap(
      ([name, { tools }]) =>
        tools?.map((tool) => `mcp__${name}__${tool.replace(/[^\w-]/g, '_')}`) ?? `mcp__${name}`,
    );
    const commands = options.isSandboxed
      ? ['Bash']
      : plainCommands(options).map((command) => `Bash(${command} *)`);
    // The user's own settings may allow editing, and a denial is what overrides them.
    const denied = EDITING.filter(
      (tool) =>
        permissions === 'read' &&
        !allowTools.some((allowed) => /^(Edit|Write)\b/.test(allowed) || allowed === tool),
    );
    const settings = {
      model,
      agent: textAt(cliOptions, 'agent'),
      resume,
      'max-budget-usd': budgetUsd === undefined ? undefined : Math.max(budgetUsd, LEAST_BUDGET_USD),
    };
    // `alwaysLoad` keeps Claude Code from hiding the tools behind a search.
    const [file, listed] = serversFile(options, (server) => ({ ...server, timeout, alwaysLoad: true }));
    const plugin = options.hooks?.asPlugin('claude');
    return {
      args: [
        ...['--print', '--output-format', 'stream-json', '--verbose'],
        ...['--permission-mode', MODES[permissions], '--permission-prompts', 'none', `--mcp-config=${file}`],
        ...[...handed, ...commands, ...allowTools].map((tool) => `--allowedTools=${tool}`),
        ...denied.map((tool) => `--disallowedTools=${tool}`),
        ...Object.entries(settings).flatMap(([flag, value]) =>
          value === undefined ? [] : `--${flag}=${value}`,
        ),
        ...(plugin?.args ?? []),
        ...options.args,
      ],
      files: { [file]: listed, ...plugin?.files },
      warnings: withoutCliOptions('claude', cliOptions, ['agent']),
    };
  },

  followsFirstHook: (event) => event.subtype === 'init',

  read(event, report) {
    // The result of a start that failed has the id of the conversation that could not be opened.
    if (event.num_turns !== 0) report.conversationId ??= textAt(event, 'session_id');
    switch (textAt(event, 'type') ?? '') {
      case 'system':
        if (event.subtype !== 'init') return [];
        // A background command that ends after the result starts another turn.
        report.hasEnded = false;
        return missingServers(
          [...listAt(event, 'mcp_servers'), ...listAt(event, 'mcp_server_errors')],
          report,
        );
      case 'assistant': {
        if (!event.parent_tool_use_id) [report.hasEnded, report.signs.code] = [false, textAt(event, 'error')];
        // Each block of a message comes as an event of its own, with the message's usage.
        const usage = valueAt(event, 'message.usage');
        if (usage)
          report.requests.set(textAt(event, 'message.id') ?? `${report.requests.size}`, tokensIn(usage));
        return listAt(event, 'message.content').flatMap(lineOf);
      }
      case 'user':
        return listAt(event, 'message.content').flatMap(lineOf);
      case 'rate_limit_event': {
        const isRejected = textAt(event, 'rate_limit_info.status') === 'rejected';
        const type = textAt(event, 'rate_limit_info.rateLimitType') ?? '';
        report.resetsAt = isRejected
          ? (numberAt(event, 'rate_limit_info.resetsAt') ?? NaN) * 1000
          : undefined;
        report.signs.isOfModel = isRejected && LIMIT_OF_ONE_MODEL.test(type);
        return [];
      }
      case 'result':
        return readResult(event, report);
      default:
        return [];
    }
  },
};

/** A later result replaces an earlier one. */
function readResult(event: JsonObject, report: RunReport): TranscriptLine[] {
  report.hasEnded = true;
  report.answer = textAt(event, 'result') ?? '';
  // `modelUsage` includes subagents and earlier runs, as the cost does. `usage` includes neither.
  const models = valuesAt(event, 'modelUsage');
  report.totals = {
    ...(models.length > 0 && {
      inputTokens: sumAt(models, 'inputTokens', 'cacheCreationInputTokens', 'cacheReadInputTokens'),
      outputTokens: sumAt(models, 'outputTokens'),
    }),
    costUsd: numberAt(event, 'total_cost_usd'),
  };
  if (models.length === 0 && event.usage) report.requests = new Map([['all', tokensIn(event.usage)]]);
  report.denials = listAt(event, 'permission_denials').map((each) =>
    callText(textAt(each, 'tool_name'), valueAt(each, 'tool_input')),
  );
  const isFailure = event.is_error === true || event.subtype !== 'success';
  report.error = isFailure
    ? contentOf(listAt(event, 'errors')) || report.answer || textAt(event, 'subtype')
    : undefined;
  report.signs.status = numberAt(event, 'api_error_status');
  report.signs.code ??= textAt(event, 'api_error');
  return report.denials.map((text) => ({ kind: 'denial', text }));
}

function tokensIn(usage: Json): Usage {
  return {
    inputTokens: sumAt([usage], 'input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens'),
    outputTokens: sumAt([usage], 'output_tokens'),
  };
}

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
