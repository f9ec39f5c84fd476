import prettyMs from 'pretty-ms';
import type { ReactNode } from 'react';
import { FAILURES } from '#contracts';
import type { Tally } from '#history/api';
import { counted as countedAs } from '#sdk/wording';
import { Store, useStore } from '../connection/store.js';

const clock = new Store(Date.now());
setInterval(() => {
  clock.set(Date.now());
}, 1000);

const NUMBER = new Intl.NumberFormat();
const EXACT = new Intl.DateTimeFormat(undefined, {
  dateStyle: 'medium',
  timeStyle: 'medium',
  hourCycle: 'h23',
});

export function useNow(): number {
  return useStore(clock);
}

export function number(count: number): string {
  return NUMBER.format(count);
}

export function counted(count: number, noun: string): string {
  return countedAs(count, noun, number(count));
}

export function duration(ms: number | undefined): string | undefined {
  if (ms === undefined) return undefined;
  return prettyMs(Math.max(ms, 0), { unitCount: 2, secondsDecimalDigits: ms < 60_000 ? 1 : 0 });
}

export function exactTime(time: string): string {
  return EXACT.format(new Date(time));
}

export function timeInZone(time: string, timeZone?: string): string {
  return new Date(time).toLocaleString(undefined, {
    dateStyle: 'medium',
    timeStyle: 'long',
    hourCycle: 'h23',
    timeZone,
  });
}

export function Ago({ time }: { time: string }): ReactNode {
  const age = useNow() - Date.parse(time);
  const text =
    age < -5000 ? exactTime(time) : age < 2000 ? 'just now' : `${prettyMs(age, { compact: true })} ago`;
  return (
    <time className="muted" dateTime={time} title={exactTime(time)}>
      {text}
    </time>
  );
}

export function Elapsed({ from, to }: { from?: string; to?: string }): ReactNode {
  const now = useNow();
  return from && duration((to === undefined ? now : Date.parse(to)) - Date.parse(from));
}

export function outcomesOf(
  counts: Tally['counts'] = {},
): Record<'succeeded' | 'failed' | 'other' | 'all', number> {
  const { succeeded = 0 } = counts;
  const failed = FAILURES.reduce((sum, status) => sum + (counts[status] ?? 0), 0);
  const all = Object.values(counts).reduce((sum, count) => sum + count, 0);
  return { succeeded, failed, other: all - succeeded - failed, all };
}

/** Rounded down, so that 100% means none failed. */
export function successRate(counts?: Tally['counts']): string | undefined {
  const { succeeded, failed } = outcomesOf(counts);
  return succeeded + failed === 0
    ? undefined
    : `${Math.floor((1000 * succeeded) / (succeeded + failed)) / 10}%`;
}
