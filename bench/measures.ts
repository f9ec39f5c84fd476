import { readFileSync } from 'node:fs';
import type { Program } from '../test/harness/program.js';

export function quantile(samples: number[], share: number): number {
  const value = samples.toSorted((a, b) => a - b)[Math.ceil(samples.length * share) - 1] ?? NaN;
  return Math.round(value * 10) / 10;
}

export async function median(runs: number, measure: () => Promise<number>): Promise<number> {
  const samples: number[] = [];
  while (samples.length < runs) samples.push(await measure());
  return quantile(samples, 0.5);
}

export async function milliseconds(work: () => Promise<unknown>): Promise<number> {
  const begin = performance.now();
  await work();
  return performance.now() - begin;
}

/** This and the rest read Linux's /proc. */
function memoryMiB({ pid }: Program, field: 'VmHWM' | 'VmRSS'): number {
  const [, kib] = new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8')) ?? [];
  return Math.round(Number(kib) / 1024);
}

export const peakMiB = (program: Program): number => memoryMiB(program, 'VmHWM');
export const residentMiB = (program: Program): number => memoryMiB(program, 'VmRSS');

/** User and system time, which the kernel reports in hundredths of a second. */
export function cpuSeconds({ pid }: Program): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').replace(/.*\) /, '').split(' ');
  return (Number(fields[11]) + Number(fields[12])) / 100;
}
