import parseDuration from 'parse-duration';
import type { JsonObject } from '#contracts';
import type { RunnerAdapter } from './adapter.js';
import { callText, contentOf, numberAt, textAt } from './events.js';
import { launchGemini } from './gemini-launch.js';
import { endOfMessage } from './report.js';
import type { RunReport, TranscriptLine } from './report.js';

/** Gemini exits with the HTTP status of its last request, of which an exit code keeps the lowest byte. */
const STATUSES = [401, 402, 408, 413, 429, 500, 502, 503, 504, 529];
/** Gemini's own exit code for a missing or refused sign-in. */
const SIGNED_OUT = 41;

export const gemini: RunnerAdapter = {
  // Gemini would withhold some of a stdio server's variables, and expand `$` in the others.
  usesRelay: true,
  forgetsStoppedTurn: true,
  launch: launchGemini,

  finish(report, _options, { exitCode }) {
    report.signs.status =
      exitCode === SIGNED_OUT ? 401 : STATUSES.find((status) => status % 256 === exitCode);
    // "Your quota will reset after 2h3m4s.", "Please retry in 34.5s." or "Suggested retry after 600s."
    const [, wait = ''] =
      /(?:reset after|retry in|retry after) ((?:[\d.]+[hms]+)+)/.exec(report.error ?? '') ?? [];
    report.resetsAt = Date.now() + (parseDuration(wait) ?? NaN);
  },

  followsFirstHook: (event) => event.type === 'message',

  read(event, report) {
    if (event.type !== 'message') return [...endOfMessage(report), ...linesOf(event, report)];
    if (event.role === 'assistant') report.pieces.push(contentOf(event.content));
    return [];
  },
};

function linesOf(event: JsonObject, report: RunReport): TranscriptLine[] {
  const id = textAt(event, 'tool_id') ?? '';
  switch (textAt(event, 'type') ?? '') {
    case 'init':
      report.conversationId = textAt(event, 'session_id');
      return [];
    case 'tool_use': {
      const text = callText(textAt(event, 'tool_name'), event.parameters);
      report.calls.set(id, text);
      return [{ kind: 'tool', text }];
    }
    case 'tool_result': {
      const call = report.calls.get(id) ?? 'a tool';
      report.calls.delete(id);
      if (event.status !== 'error') return [{ kind: 'result', text: contentOf(event.output) }];
      const text = contentOf(event.error ?? event.output);
      if (textAt(event, 'error.type') !== 'policy_violation') return [{ kind: 'error', text }];
      report.denials.push(call);
      return [{ kind: 'denial', text: `${call}: ${text}` }];
    }
    case 'error':
      if (event.severity !== 'error') return [{ kind: 'note', text: contentOf(event) }];
      report.error = contentOf(event);
      return [{ kind: 'error', text: report.error }];
    case 'result':
      return readResult(event, report);
    default:
      return [];
  }
}

function readResult(event: JsonObject, report: RunReport): TranscriptLine[] {
  report.hasEnded = true;
  // The counts are this run's alone, so there are no totals for the conversation.
  report.totals = {};
  report.requests.set('all', {
    inputTokens: numberAt(event, 'stats.input_tokens'),
    outputTokens: numberAt(event, 'stats.output_tokens'),
  });
  // A result that has failed with no message of its own follows an error event.
  const text = contentOf(event.error);
  report.error = event.status === 'success' ? undefined : text || (report.error ?? 'it reported an error');
  return text === '' ? [] : [{ kind: 'error', text }];
}
