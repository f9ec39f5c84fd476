import { valueAt } from '#contracts';
import type { JsonObject } from '#contracts';
import type { RunnerAdapter } from './adapter.js';
import { launchCodex } from './codex-launch.js';
import { callText, contentOf, listAt, numberAt, textAt } from './events.js';
import type { RunReport, TranscriptLine } from './report.js';

export const codex: RunnerAdapter = {
  launch: launchCodex,

  finish(report, { env }) {
    // A clock time in another zone than this process's cannot be placed.
    if (env.TZ === process.env.TZ) report.resetsAt = resetTimeIn(report.error ?? '');
  },

  read(event, report) {
    switch (textAt(event, 'type') ?? '') {
      case 'thread.started':
        report.conversationId = textAt(event, 'thread_id');
        return [];
      case 'item.started':
        report.error = undefined;
        return [callOf(event) ?? []].flat().map((text) => ({ kind: 'tool', text }));
      case 'item.completed':
        // Codex reports each reconnection as an error. Further work means that it has recovered.
        if (textAt(event, 'item.type') !== 'error') report.error = undefined;
        return completed(event, report);
      case 'turn.completed':
        report.hasEnded = true;
        report.error = undefined;
        report.totals = {
          inputTokens: numberAt(event, 'usage.input_tokens'),
          outputTokens: numberAt(event, 'usage.output_tokens'),
        };
        return [];
      case 'turn.failed':
      case 'error':
        report.hasEnded ||= event.type === 'turn.failed';
        report.error = contentOf(event.error ?? event.message) || 'it reported an error';
        return [{ kind: 'error', text: report.error }];
      default:
        return [];
    }
  },
};

function callOf({ item }: JsonObject): string | undefined {
  const type = textAt(item, 'type');
  if (type === 'command_execution') return callText('shell', unquoted(textAt(item, 'command') ?? ''));
  return type === 'mcp_tool_call'
    ? callText(`${textAt(item, 'server')}/${textAt(item, 'tool')}`, valueAt(item, 'arguments'))
    : undefined;
}

function completed(event: JsonObject, report: RunReport): TranscriptLine[] {
  const { item } = event;
  const [type, status, call] = [textAt(item, 'type'), textAt(item, 'status'), callOf(event)];
  if (type === 'agent_message') return [{ kind: 'text', text: (report.answer = contentOf(item)) }];
  if (type === 'error') return [{ kind: 'note', text: contentOf(item) }];
  if (type === 'file_change') {
    const paths = listAt(item, 'changes').map((change) => textAt(change, 'path'));
    return [{ kind: status === 'failed' ? 'error' : 'tool', text: callText('edit', paths.join(' ')) }];
  }
  if (call === undefined) return [];

  const text = contentOf(
    valueAt(item, 'error') ?? valueAt(item, 'result') ?? valueAt(item, 'aggregated_output'),
  );
  if (status !== 'declined') return [{ kind: status === 'failed' ? 'error' : 'result', text }];
  report.denials.push(call);
  return [{ kind: 'denial', text: `${call}: ${text}` }];
}

/**
 * Codex gives the reset only in words, on its own clock and cut to the minute: "Try again at 6:02 PM." on the same
 * day, and otherwise "Try again at Dec 31st, 2026 12:35 AM."
 */
function resetTimeIn(message: string): number {
  const [, day = new Date().toDateString(), time] =
    /try again at (\w+ \d+\w\w, \d{4} )?(\d+:\d\d [AP]M)/i.exec(message) ?? [];
  return time === undefined ? NaN : Date.parse(`${day.replace(/\w\w,/, ',')} ${time}`) + 60_000;
}

/** Undoes the quoting with which Codex joins a command's words, since that would hide a secret from being masked. */
function unquoted(command: string): string {
  return command.replace(
    /'([^']*)'|"((?:[^"\\]|\\[^])*)"/g,
    (_, single?: string, double: string = '') => single ?? double.replace(/\\([$`"\\])/g, '$1'),
  );
}
