import Table from 'cli-table3';
import prettyMs from 'pretty-ms';
import { paint, plain } from './output.js';

type Cell = string | number | undefined;

const BORDERS = [
  'top',
  'top-mid',
  'top-left',
  'top-right',
  'bottom',
  'bottom-mid',
  'bottom-left',
  'bottom-right',
];
const RULES = ['left', 'left-mid', 'mid', 'mid-mid', 'right', 'right-mid'];
const CHARS = { ...Object.fromEntries([...BORDERS, ...RULES].map((name) => [name, ''])), middle: '  ' };

function aligned(rows: Cell[][]): string {
  const grid = new Table({
    chars: CHARS,
    style: { 'padding-left': 0, 'padding-right': 0, head: [], border: [] },
  });
  for (const row of rows) grid.push(row.map((cell) => String(cell ?? '')));
  return grid.toString().replace(/ +$/gm, '');
}

/** One row for each item. A column in which every cell is empty is left out. */
export function table<Item>(items: Item[], columns: Record<string, (item: Item) => Cell>): string {
  const shown = Object.entries(columns).filter(([, cell]) => items.some((item) => (cell(item) ?? '') !== ''));
  return aligned([
    shown.map(([name]) => paint.dim(name)),
    ...items.map((item) => shown.map(([, cell]) => cell(item))),
  ]);
}

/** Names beside values, for those that have one. */
export function details(fields: Record<string, Cell>): string {
  return aligned(
    Object.entries(fields).flatMap(([name, value]) =>
      (value ?? '') === '' ? [] : [[paint.dim(name), value]],
    ),
  );
}

export function indented(text: string, depth = 2): string {
  return plain(text).replace(/^(?=.)/gm, ' '.repeat(depth));
}

/** Anybody's text, fit for one cell. */
export function brief(text: string | undefined, most = 100): string | undefined {
  const line = text === undefined ? undefined : plain(text).replace(/\s+/g, ' ').trim();
  return line !== undefined && line.length > most ? `${line.slice(0, most - 1).toWellFormed()}…` : line;
}

export function compact(data: object): string | undefined {
  return Object.keys(data).length === 0 ? undefined : plain(JSON.stringify(data));
}

const COLOURS: [RegExp, (text: string) => string][] = [
  [/^(succeeded|completed|done)$/, paint.green],
  [/^(failed|timed-out|interrupted|blocked)$/, paint.red],
  [/^(running|active|in-progress|in-review)$/, paint.cyan],
  [/^(queued|waiting|held|skipped|paused|cancelled|discarded)$/, paint.yellow],
];

export function status(word: string): string {
  return COLOURS.find(([words]) => words.test(word))?.[1](word) ?? word;
}

export function duration(ms: number | undefined): string | undefined {
  return ms === undefined ? undefined : prettyMs(Math.max(ms, 0));
}

/** Local time, with the date unless it is today's. */
export function when(time: string | undefined): string | undefined {
  if (time === undefined) return undefined;
  const local = (date: Date): string =>
    new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString();
  const [stamp, today] = [local(new Date(time)), local(new Date())];
  return stamp.slice(stamp.slice(0, 10) === today.slice(0, 10) ? 11 : 0, 19).replace('T', ' ');
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
