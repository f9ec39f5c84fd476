import { execaSync } from 'execa';

/** A process that has ended but is not yet reaped is not running. */
export function isRunning(pid: number | string): boolean {
  const { stdout } = execaSync('ps', ['-o', 'stat=', '-p', String(pid)], { reject: false });
  return stdout.trim() !== '' && !stdout.trim().startsWith('Z');
}

/** A shell line that waits until the test creates a file. */
export function waitFor(file: string): string {
  return `until [ -e ${file} ]; do sleep 0.05; done`;
}
