import type { ChangedFile } from './api/views.js';

/** A changed file with its text, which is empty on a side that has none. Lines end in LF. */
export type FileChange = ChangedFile & { before: string; after: string };

const GENERATED = new RegExp(
  [
    /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|Package\.resolved)$/,
    /\.(lock|lockb|lockfile|snap|map|min\.js|min\.css|pb\.go)$|_pb2\.py$|[._]generated\./,
    /(^|\/)(node_modules|vendor|dist|__generated__)\//,
  ]
    .map(({ source }) => source)
    .join('|'),
);

export function isGenerated(path: string): boolean {
  return GENERATED.test(path);
}

/** Finds the line of each offset in a text. */
export function lineFinder(text: string): (offset: number) => number {
  const starts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  return (offset) => {
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  };
}

export function lineOf(text: string, part: string): number | undefined {
  const offset = text.indexOf(part);
  return offset < 0 ? undefined : lineFinder(text)(offset);
}

export function firstChangedLine({
  before,
  after,
}: Pick<FileChange, 'before' | 'after'>): number | undefined {
  if (before === after) return undefined;
  const [old, lines] = [before.split('\n'), after.split('\n')];
  const index = lines.findIndex((line, at) => line !== old[at]);
  return index < 0 ? lines.length : index + 1;
}
