import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { CLI_OPTIONS, currentCliOptions } from '#actions';
import { parseJsonObject, valueAt } from '#contracts';
import type { JsonObject } from '#contracts';
import { readLeftFile } from '#sandbox/host';
import { scratchIn } from '../scratch.js';
import { plainCommands, serversFile } from './adapter.js';
import type { LaunchOptions, RunnerAdapter } from './adapter.js';
import { callText, contentOf, listAt, numberAt, sumAt, textAt, valuesAt } from './events.js';
import { missingServers } from './report.js';
import type { RunReport } from './report.js';

const GRANTS = { read: [], edit: ['--allow-tool=write'], all: ['--allow-all'] };

/** The flags that Copilot refuses beside `--session-id`. */
const EXCLUDES_SESSION_ID = /^(-r|--(resume|continue|connect|session-id|trust-folder))\b/;

const SIGNED_OUT =
  /no authentication information found|authentication (token .* could not be validated|failed)/i;

const NANO_UNITS_PER_CREDIT = 1e9;
const CREDITS_PER_DOLLAR = 100;

const usageFile = ({ folder }: LaunchOptions): string => join(scratchIn(folder), 'usage.json');

export const copilot: RunnerAdapter = {
  launch(options) {
    const { permissions, allowTools, model, servers, timeout, resume } = options;
    const { configDir, ...cliOptions } = options.cliOptions;
    const handed = Object.entries(servers).flatMap(
      ([name, { tools }]) => tools?.map((tool) => `${name}(${tool.replace(/[^\w-]/g, '-')})`) ?? name,
    );
    const commands = plainCommands(options).map((command) => `shell(${command}:*)`);
    // Without `timeout`, Copilot gives up on a call after three minutes, which a guard may well take.
    const [file, listed] = serversFile(options, (server, tools) => ({ ...server, tools, timeout }));
    const args = [
      ...['--output-format', 'json', '--no-ask-user', `--additional-mcp-config=@${file}`],
      `--usage-output-file=${usageFile(options)}`,
      // Copilot takes a redirection for a write, and asks about each path outside its folder.
      ...GRANTS[options.isSandboxed ? 'all' : permissions],
      ...[...handed, ...commands, ...allowTools].map((tool) => `--allow-tool=${tool}`),
      ...(model === undefined ? [] : [`--model=${model}`]),
    ];
    args.push(...flagsOf(cliOptions).filter((flag) => !args.includes(flag)));
    // A list of the available tools would otherwise hide Hookline's own, which are the servers that are handed whole.
    if (listAt(cliOptions, 'availableTools').length > 0)
      args.push(...handed.filter((name) => name in servers).map((name) => `--available-tools=${name}`));

    // Copilot tells its conversation's id only in its result, which a run that is stopped never prints.
    const takesId = ![...options.command, ...args, ...options.args].some((arg) =>
      EXCLUDES_SESSION_ID.test(arg),
    );
    const conversationId = resume ?? (takesId ? randomUUID() : undefined);
    if (conversationId !== undefined)
      args.push(`--${resume === undefined ? 'session-id' : 'resume'}=${conversationId}`);
    const plugin = options.hooks?.asPlugin('copilot');
    return {
      args: [...args, ...(plugin?.args ?? []), ...options.args],
      env: {
        // `--trust-folder` also lets the repository's hooks run, but Copilot refuses it on a resumed conversation.
        GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: 'true',
        ...(typeof configDir === 'string' && { COPILOT_HOME: configDir }),
      },
      files: { [file]: listed, ...plugin?.files },
      conversationId,
      warnings: [],
    };
  },

  finish(report, options, { stderr }) {
    // Copilot says only on stderr that it has no sign-in.
    if (report.conversationId === undefined && SIGNED_OUT.test(stderr)) report.signs.code = 'authentication';
    // The usage file is absent or incomplete when the run was killed.
    const written = parseJsonObject(readLeftFile(usageFile(options)) ?? '');
    if (written) readUsage(written, report);
  },

  followsFirstHook: (event) => event.type === 'assistant.turn_start',

  read(event, report) {
    const id = textAt(event, 'data.toolCallId') ?? '';
    switch (textAt(event, 'type') ?? '') {
      case 'assistant.message': {
        const text = textAt(event, 'data.content') ?? '';
        if (text === '') return [];
        // An answer after an error means that the agent recovered from the error.
        [report.answer, report.error, report.signs, report.resetsAt] = [text, undefined, {}, undefined];
        return [{ kind: 'text', text }];
      }
      case 'tool.execution_start': {
        const text = callText(textAt(event, 'data.toolName'), valueAt(event, 'data.arguments'));
        report.calls.set(id, text);
        return [{ kind: 'tool', text }];
      }
      case 'tool.execution_complete': {
        const call = report.calls.get(id) ?? 'a tool';
        report.calls.delete(id);
        if (valueAt(event, 'data.success') !== false)
          return [{ kind: 'result', text: contentOf(valueAt(event, 'data.result')) }];
        const text = contentOf(valueAt(event, 'data.error'));
        if (textAt(event, 'data.error.code') !== 'denied') return [{ kind: 'error', text }];
        report.denials.push(call);
        return [{ kind: 'denial', text: `${call}: ${text}` }];
      }
      case 'session.mcp_servers_loaded':
        return missingServers(listAt(event, 'data.servers'), report);
      case 'auto_mode_switch.requested':
        report.resetsAt = Date.now() + (numberAt(event, 'data.retryAfterSeconds') ?? NaN) * 1000;
        return [];
      case 'session.error': {
        const code = textAt(event, 'data.errorCode');
        report.signs = {
          code: code === 'billing_not_configured' ? code : textAt(event, 'data.errorType'),
          status: numberAt(event, 'data.statusCode'),
          isOfModel: code?.includes('_model_'),
        };
        report.error = textAt(event, 'data.message') ?? 'it reported an error';
        return [{ kind: 'error', text: report.error }];
      }
      case 'result':
        report.hasEnded = true;
        report.conversationId = textAt(event, 'sessionId');
        report.totals = { premiumRequests: numberAt(event, 'usage.premiumRequests') };
        if (event.exitCode !== 0) report.error ??= `it reported exit code ${numberAt(event, 'exitCode')}`;
        return [];
      default:
        return [];
    }
  },
};

function readUsage(written: JsonObject, report: RunReport): void {
  const models = valuesAt(written, 'modelMetrics');
  // An account that is billed in premium requests, or has its own provider, reports no credits.
  const aiCredits = sumAt([written], 'totalNanoAiu') / NANO_UNITS_PER_CREDIT || undefined;
  report.isPartial = written.aiCreditsStatus === 'partial';
  report.totals = {
    inputTokens: sumAt(models, 'usage.inputTokens'),
    outputTokens: sumAt(models, 'usage.outputTokens'),
    premiumRequests: report.totals?.premiumRequests ?? numberAt(written, 'totalPremiumRequestCost'),
    aiCredits,
    costUsd: aiCredits && aiCredits / CREDITS_PER_DOLLAR,
  };
}

/** Each value is joined to its flag, so that none can be taken for a flag itself. */
function flagsOf(options: JsonObject): string[] {
  return Object.entries(currentCliOptions(options)).flatMap(([name, value]) => {
    const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    if (name === 'modelId' || CLI_OPTIONS.idle.includes(name)) return [];
    if (name === 'stream' && typeof value === 'boolean') return `${flag}=${value ? 'on' : 'off'}`;
    if (typeof value === 'boolean') return value ? flag : [];
    return [value ?? []].flat(2).map((each) => `${flag}=${contentOf(each)}`);
  });
}
