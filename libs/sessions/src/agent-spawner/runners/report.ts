import type { Json, RunFailure } from '#contracts';
import type { TranscriptEntry } from '../../api/views.js';
import type { Usage } from '../usage.js';
import { textAt } from './events.js';

export interface RunReport {
  answer: string;
  /** The pieces of the message that is still coming. A secret can be masked only in the whole. */
  pieces: string[];
  /** The CLI has printed its final result. An exit without one is a failure, whatever the exit code. */
  hasEnded: boolean;
  error?: string;
  /** What the CLI has said of the error, beside its message. */
  signs: Omit<RunFailure, 'step'>;
  /** When a usage limit ends, in milliseconds since the epoch. It may be past or NaN. */
  resetsAt?: number;
  /** The CLI's totals for the whole conversation, earlier runs included. */
  totals?: Usage;
  /** What each of this run's requests to the model used, by id, where the CLI says so as it goes. */
  requests: Map<string, Usage>;
  isPartial?: boolean;
  denials: string[];
  warnings: string[];
  /** The CLI's own id, set only once the CLI has opened the conversation. */
  conversationId?: string;
  calls: Map<string, string>;
}

export function emptyReport(): RunReport {
  return {
    answer: '',
    pieces: [],
    hasEnded: false,
    signs: {},
    requests: new Map(),
    denials: [],
    warnings: [],
    calls: new Map(),
  };
}

export type TranscriptLine = Omit<TranscriptEntry, 'time'>;

export function endOfMessage(report: RunReport): TranscriptLine[] {
  const text = report.pieces.splice(0).join('');
  return text === '' ? [] : [{ kind: 'text', text: (report.answer = text) }];
}

/** A server with no status counts as failed. */
export function missingServers(listed: Json[], report: RunReport): TranscriptLine[] {
  return listed.flatMap((server) => {
    const status = textAt(server, 'status') ?? 'failed';
    if (status !== 'failed' && status !== 'needs-auth') return [];
    const why =
      status === 'failed' ? (textAt(server, 'message') ?? textAt(server, 'error')) : 'it needs a sign-in';
    const text = `MCP server ${textAt(server, 'name')} did not start${why === undefined ? '' : `: ${why}`}`;
    if (!report.warnings.includes(text)) report.warnings.push(text);
    return { kind: 'error', text };
  });
}
