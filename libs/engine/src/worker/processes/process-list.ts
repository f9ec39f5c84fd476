import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { promisify } from 'node:util';

/** Each program that a worker starts has its own value in this variable, and its descendants inherit that. */
export const TAG_VARIABLE = 'HOOKLINE_PROCESS_TAG';

export interface ListedProcess {
  pid: number;
  parent: number;
  group: number;
  /** The id of the leader of the process's session. `ps` does not tell that, so there it is the group's leader. */
  leader: number;
  /** The process id with its start time, which no later process shares. */
  identity: string;
  tag?: string;
}

export function listProcesses(): Promise<ListedProcess[]> {
  return process.platform === 'linux' ? listFromProc() : listFromPs();
}

export async function identityOf(pid: number): Promise<string | undefined> {
  const listed = await (process.platform === 'linux' ? listFromProc([String(pid)]) : listFromPs());
  return listed.find((each) => each.pid === pid)?.identity;
}

export async function listFromProc(only?: string[]): Promise<ListedProcess[]> {
  const pids = only ?? (await readdir('/proc')).filter((name) => /^\d+$/.test(name));
  const listed = pids.map(async (pid): Promise<ListedProcess[]> => {
    const stat = statOf(pid);
    const [state, parent, group, leader, ...rest] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (stat === '' || state === 'Z') return [];
    const ids = { pid: Number(pid), parent: Number(parent), group: Number(group), leader: Number(leader) };
    // Reading an environment can block. A thread of the kernel has no memory, and so has none.
    const environment =
      rest[16] === '0' ? '' : await readFile(`/proc/${pid}/environ`, 'utf8').catch(() => '');
    return [{ ...ids, identity: `${pid} ${rest[15]}`, tag: tagIn(environment.split('\0')) }];
  });
  return (await Promise.all(listed)).flat();
}

/** Synchronous: hundreds of these small reads cost several times as much through the thread pool. */
function statOf(pid: string): string {
  try {
    return readFileSync(`/proc/${pid}/stat`, 'utf8');
  } catch {
    return '';
  }
}

/**
 * With `e`, ps prints a process's environment after its arguments. The start time is five words, and is asked for in
 * UTC so that it stays the same when the machine changes its zone.
 */
export async function listFromPs(): Promise<ListedProcess[]> {
  const args = ['axeww', '-o', 'pid=,ppid=,pgid=,stat=,lstart=,command='];
  const ps = promisify(execFile)('/bin/ps', args, { env: { TZ: 'UTC' }, maxBuffer: Infinity });
  return (await ps).stdout.split('\n').flatMap((line) => {
    const [pid, parent, group, state, ...rest] = line.trim().split(/\s+/);
    if (state === undefined || state.startsWith('Z') || Number(pid) === ps.child.pid) return [];
    const ids = { pid: Number(pid), parent: Number(parent), group: Number(group), leader: Number(group) };
    return { ...ids, identity: `${pid} ${rest.slice(0, 5).join(' ')}`, tag: tagIn(rest) };
  });
}

function tagIn(variables: string[]): string | undefined {
  return variables.findLast((each) => each.startsWith(`${TAG_VARIABLE}=`))?.slice(TAG_VARIABLE.length + 1);
}
