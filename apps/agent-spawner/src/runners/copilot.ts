import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { CLI_OPTIONS } from '#actions';
import { isJsonObject, valueAt } from '#contracts';
import type { Json, JsonObject } from '#contracts';
import { callText, contentOf, listAt, numberAt, textAt } from './adapter.js';
import type { RunnerAdapter } from './adapter.js';

const GRANTS = { read: [], edit: ['--allow-tool=write'], all: ['--allow-all'] };

/** Exported hooks still have this option, which Copilot now refuses. */
const RETIRED = 'disableParallelToolsExecution';

const usageFile = (serversFile: string): string => join(dirname(serversFile), 'usage.json');

export const copilot: RunnerAdapter = {
  launch({ permissions, allowTools, model, cliOptions, servers, serversFile }) {
    const handed = Object.entries(servers).flatMap(
      ([name, { tools }]) => tools?.map((tool) => `${name}(${tool})`) ?? name,
    );
    const args = [
      ...['--output-format', 'json', '--no-ask-user', `--additional-mcp-config=@${serversFile}`],
      `--usage-output-file=${usageFile(serversFile)}`,
      ...GRANTS[permissions],
      ...[...handed, 'shell(hookline:*)', ...allowTools].map((tool) => `--allow-tool=${tool}`),
      ...(model === undefined ? [] : [`--model=${model}`]),
    ];
    // A list of the available tools would otherwise hide Hookline's own.
    const own = listAt(cliOptions, 'availableTools').length > 0 ? ['--available-tools=hookline'] : [];
    return {
      args: [...args, ...flagsOf(cliOptions).filter((flag) => !args.includes(flag)), ...own],
      warnings:
        cliOptions[RETIRED] === true
          ? [`copilot no longer has a flag for ${RETIRED}, so it has no effect`]
          : [],
    };
  },

  async collect({ serversFile }) {
    // The usage file is absent or incomplete when the run was stopped.
    const written = await readFile(usageFile(serversFile), 'utf8')
      .then((text) => JSON.parse(text) as Json)
      .catch(() => null);
    const models = valueAt(written, 'modelMetrics');
    if (!isJsonObject(models)) return {};
    const total = (kind: string): number =>
      Object.values(models).reduce<number>((sum, model) => sum + (numberAt(model, `usage.${kind}`) ?? 0), 0);
    return { inputTokens: total('inputTokens'), outputTokens: total('outputTokens') };
  },

  read(event, report) {
    const id = textAt(event, 'data.toolCallId') ?? '';
    switch (textAt(event, 'type') ?? '') {
      case 'assistant.message': {
        const text = textAt(event, 'data.content') ?? '';
        if (text === '') return [];
        // An answer after an error means that the agent recovered from the error.
        [report.answer, report.error] = [text, undefined];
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
      case 'session.error':
        report.error = textAt(event, 'data.message') ?? 'it reported an error';
        return [{ kind: 'error', text: report.error }];
      case 'result':
        report.hasEnded = true;
        report.conversationId = textAt(event, 'sessionId');
        report.usage = { premiumRequests: numberAt(event, 'usage.premiumRequests') };
        if (event.exitCode !== 0) report.error ??= `it reported exit code ${numberAt(event, 'exitCode')}`;
        return [];
      default:
        return [];
    }
  },
};

/** Each value is joined to its flag, so that none can be taken for a flag itself. */
function flagsOf(options: JsonObject): string[] {
  return Object.entries(options).flatMap(([name, value]) => {
    const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    if (name === 'modelId' || name === RETIRED || CLI_OPTIONS.idle.includes(name)) return [];
    if (name === 'stream' && typeof value === 'boolean') return `${flag}=${value ? 'on' : 'off'}`;
    if (typeof value === 'boolean') return value ? flag : [];
    return [value ?? []].flat(2).map((each) => `${flag}=${contentOf(each)}`);
  });
}
