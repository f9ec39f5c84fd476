import { readdir, readFile } from 'node:fs/promises';
import { sendSignal } from '#workspace';

/**
 * Signals a process group, and on Linux also each process that has left the group but still has
 * `HOOKLINE_CAUSE=cause` in its environment.
 */
export async function killTree(group: number, cause: string, signal: NodeJS.Signals): Promise<void> {
  sendSignal(-group, signal);
  await killByCause(cause, signal, group);
}

/** On Linux, signals each process that has `HOOKLINE_CAUSE=cause` in its environment, except those of `group`. */
export async function killByCause(cause: string, signal: NodeJS.Signals, group?: number): Promise<void> {
  if (process.platform !== 'linux') return;
  for (const pid of (await readdir('/proc')).filter((name) => /^\d+$/.test(name))) {
    // It may have ended, or belong to another user.
    const environment = await readFile(`/proc/${pid}/environ`, 'latin1').catch(() => '');
    if (!`\0${environment}`.includes(`\0HOOKLINE_CAUSE=${cause}\0`)) continue;
    const stat = await readFile(`/proc/${pid}/stat`, 'latin1').catch(() => '');
    const [, , itsGroup] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    // A second SIGTERM would cut short a member's clean-up.
    if (Number(itsGroup) !== group) sendSignal(Number(pid), signal);
  }
}
