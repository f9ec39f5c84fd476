import prettyMs from 'pretty-ms';
import stringWidth from 'string-width';
import { shortened } from '#contracts';
import { paint, plain } from './output.js';

type Cell = string | number | undefined;

const COLUMN_GAP = '  ';

/** ASCII is measured by its length, because compiling the expression that finds emoji takes milliseconds. */
function widthOf(line: string): number {
  return /^[ -~]*$/.test(line) ? line.length : stringWidth(line);
}

export function aligned(rows: Cell[][]): string {
  const lines = rows.flatMap((row) => {
    const cells = row.map((cell) => String(cell ?? '').split('\n'));
    const height = Math.max(...cells.map(({ length }) => length));
    return Array.from({ length: height }, (_, line) => cells.map((cell) => cell[line] ?? ''));
  });
  const widths: number[] = [];
  for (const line of lines)
    for (const [column, text] of line.entries())
      widths[column] = Math.max(widths[column] ?? 0, widthOf(text));
  const padded = (text: string, column: number): string =>
    text + ' '.repeat((widths[column] ?? 0) - widthOf(text));
  return lines.map((line) => line.map(padded).join(COLUMN_GAP).trimEnd()).join('\n');
}

export function table<Item>(items: Item[], columns: Record<string, (item: Item) => Cell>): string {
  const shown = Object.entries(columns).filter(([, cell]) => items.some((item) => (cell(item) ?? '') !== ''));
  return aligned([
    shown.map(([name]) => paint.dim(name)),
    ...items.map((item) => shown.map(([, cell]) => cell(item))),
  ]);
}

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

export function section(title: string, body: string): string[] {
  return body === '' ? [] : [`${title}\n${body.replace(/^(?=.)/gm, '  ')}`];
}

export function brief(text: string | undefined, most = 100): string | undefined {
  const line = text === undefined ? undefined : plain(text).replace(/\s+/g, ' ').trim();
  return line && shortened(line, most);
}

export function compact(data: object): string | undefined {
  return Object.keys(data).length === 0 ? undefined : plain(JSON.stringify(data));
}

const COLOURS: [RegExp, (text: string) => string][] = [
  [/^(succeeded|completed|done)$/, paint.green],
  [/^(failed|timed-out|interrupted|blocked)$/, paint.red],
  [/^(running|active|in-progress|in-review|landing)$/, paint.cyan],
  [/^(queued|waiting|held|parked|skipped|paused|cancelled|reverted|discarded)$/, paint.yellow],
];

export function status(word: string): string {
  return COLOURS.find(([words]) => words.test(word))?.[1](word) ?? word;
}

export function duration(ms: number | undefined): string | undefined {
  return ms === undefined ? undefined : prettyMs(Math.max(ms, 0));
}

export function when(time: string | undefined): string | undefined {
  if (time === undefined) return undefined;
  const local = (date: Date): string =>
    new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString();
  const [stamp, today] = [local(new Date(time)), local(new Date())];
  return stamp.slice(stamp.slice(0, 10) === today.slice(0, 10) ? 11 : 0, 19).replace('T', ' ');
}
