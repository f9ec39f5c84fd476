import { existsSync, readFileSync } from 'node:fs';
import { execaSync } from 'execa';

/** A process that has ended but is not yet reaped is not running. */
export function isRunning(pid: number | string): boolean {
  if (existsSync('/proc/self/stat')) return /\) [^Z]/.test(statOf(pid));
  const { stdout } = execaSync('ps', ['-o', 'stat=', '-p', String(pid)], { reject: false });
  return stdout.trim() !== '' && !stdout.trim().startsWith('Z');
}

/** A shell line that waits until the test creates a file. */
export function waitFor(file: string): string {
  return `until [ -e ${file} ]; do sleep 0.2; done`;
}

function statOf(pid: number | string): string {
  try {
    return readFileSync(`/proc/${Number(pid)}/stat`, 'utf8');
  } catch {
    return '';
  }
}
