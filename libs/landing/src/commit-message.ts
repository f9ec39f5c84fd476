import { shortened } from '#contracts';
import type { LandingEntry } from './steps.js';

/** Each step of the queue carries the summaries of its batch. */
const SUMMARY_CHARACTERS = 1500;
/** Commit linters refuse long lines in a body. */
const LINE = /(?=\S)(.{1,72}|\S+)(?: +|$)/g;

/** With these words before an issue's number, a commit that reaches GitHub closes that issue. A summary only describes. */
const CLOSING_KEYWORD = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?(?=\s+\S*(?:#|\/issues\/)\d)/gi;

type Described = Pick<LandingEntry, 'subject' | 'title' | 'message' | 'summary'>;

export function summaryForCommit(summary: string | undefined): string | undefined {
  return summary && shortened(summary.replace(CLOSING_KEYWORD, '$& issue'), SUMMARY_CHARACTERS);
}

export function subjectLine({ subject, title, message }: Described): string {
  return (message?.split('\n', 1)[0] ?? title).replace(/[\s\0]+/g, ' ').trim() || subject;
}

/** No line of it can pass for one of Hookline's trailers. `list` takes the summary's place. */
export function commitMessageOf(entry: Described, list?: string): string {
  const { message = '', summary = '' } = entry;
  // The summary goes before the author's own body, which may end in trailers such as `BREAKING CHANGE:`.
  return [
    subjectLine(entry),
    list ?? (message.includes(summary) ? '' : wrapped(summary)),
    message.replace(/^.*/, '').trim(),
  ]
    .filter(Boolean)
    .join('\n\n')
    .replaceAll('\0', '')
    .replace(/^(?=Hookline-\w+:)/gm, ' ');
}

function wrapped(text: string): string {
  const lines = text.trim().split(/\r?\n/);
  return lines.map((line) => (line.length > 72 ? line.replace(LINE, '$1\n').trimEnd() : line)).join('\n');
}
