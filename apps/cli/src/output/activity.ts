import prettyMs from 'pretty-ms';
import stringWidth from 'string-width';
import type { Activity } from '#attention/api';
import { costText } from '#sdk/wording';
import { brief, status } from './layout.js';
import { paint } from './output.js';

type Row = Activity['underWay'][number];

/** A line of the screen: its parts are joined, and the last is cut first. */
type Line = [text: string, colour?: (text: string) => string][];

const LONGEST_TEXT = 300;

function doing({ agent, waiting }: Row): string {
  return brief(agent?.lastAction ? `${agent.role}: ${agent.lastAction.text}` : waiting, LONGEST_TEXT) ?? '';
}

function figures(row: Row): string {
  const age = prettyMs(Math.max(Date.now() - Date.parse(row.since), 0), {
    unitCount: 2,
    secondsDecimalDigits: 0,
  });
  return [age, costText(row)].filter(Boolean).join('  ');
}

export function activitySummary({ underWay, notStarted, needsYou, paused }: Activity): string {
  const queued = underWay.filter((row) => row.status === 'landing').length;
  const needing = `${needsYou.length || 'nothing'} ${needsYou.length > 1 ? 'need' : 'needs'} you`;
  const counts = [`${underWay.length - queued} at work`, `${queued} landing`, `${notStarted} not started`];
  return [...(paused ? ['paused'] : []), needing, ...counts].join(', ');
}

/** What needs a person comes first, since a short terminal loses the end. */
export function activityScreen(
  activity: Activity,
  { columns, rows }: { columns: number; rows: number },
): string {
  const { underWay, needsYou } = activity;
  const section = (title: string, lines: Line[]): Line[] =>
    lines.length > 0 ? [[], [[title, paint.bold]], ...lines] : [];
  const linesOf = (row: Row): Line[] => [
    [
      [`${row.subject}  `],
      [row.status, status],
      [`  ${figures(row)}  `],
      [brief(row.title) ?? '', paint.dim],
    ],
    [[`  ${doing(row)}`, paint.dim]],
  ];
  const lines: Line[] = [
    [[activitySummary(activity)]],
    ...section(
      'Needs you',
      needsYou.flatMap(({ text, command }): Line[] => [
        [[brief(text, LONGEST_TEXT) ?? '', paint.yellow]],
        ...wrapped(`  → ${brief(command, LONGEST_TEXT)}`, columns).map((part): Line => [[part, paint.cyan]]),
      ]),
    ),
    ...section('At work', underWay.filter((row) => row.status !== 'landing').flatMap(linesOf)),
    ...section('Merge queue', underWay.filter((row) => row.status === 'landing').flatMap(linesOf)),
  ];
  const room = Math.max(rows - 1, 2);
  const shown: Line[] =
    lines.length > room
      ? [...lines.slice(0, room - 1), [[`… ${lines.length - room + 1} more lines`, paint.dim]]]
      : lines;
  return shown.map((line) => fitted(line, columns)).join('\n');
}

/** For a pipe, each line by a text that changes only when there is news: an age alone is none. */
export function activityLines({ underWay, needsYou }: Activity): Map<string, string> {
  return new Map([
    ...underWay.map((row): [string, string] => [
      [row.subject, row.status, doing(row), row.agent?.lastAction?.time].join(),
      `${row.subject}  ${row.status}  ${figures(row)}  ${doing(row)}`,
    ]),
    ...needsYou.map(({ id, text, command }): [string, string] => [
      id,
      `needs you: ${brief(text, LONGEST_TEXT)} → ${brief(command, LONGEST_TEXT)}`,
    ]),
  ]);
}

function fitted(line: Line, columns: number): string {
  let room = columns;
  const parts = line.map(([text, colour = String]) => {
    const kept = stringWidth(text) <= room ? text : room > 0 ? `${wrapped(text, room - 1)[0]}…` : '';
    room = kept === text ? room - stringWidth(text) : 0;
    return colour(kept);
  });
  return parts.join('');
}

function wrapped(text: string, columns: number): string[] {
  const lines = [''];
  for (const character of text) {
    const longer = `${lines.at(-1)}${character}`;
    if (stringWidth(longer) <= columns) lines[lines.length - 1] = longer;
    else lines.push(character);
  }
  return lines;
}
