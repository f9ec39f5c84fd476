// The launcher loads this file, and stays small only while it imports nothing but Node's own modules.
import { spawn } from 'node:child_process';
import { addAbortListener, once } from 'node:events';
import type { Socket } from 'node:net';
import type { Writable } from 'node:stream';
import { setImmediate as afterIo, setTimeout as sleep } from 'node:timers/promises';

/** A number is the descriptor of a file. */
export interface Streams {
  input?: string | Uint8Array | number;
  output?: number;
}

export interface Start extends Streams {
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** The program gets these as its descriptors from 4 on, and as 3 a pipe that closes when this process ends. */
  locks: number[];
}

export type Ending =
  | { exitCode?: number; stdout: string; stderr: string }
  | { startError: Pick<NodeJS.ErrnoException, 'code' | 'message'> };

/** Between SIGTERM and SIGKILL. */
const GRACE_MS = 2000;
/** How long git's output may stay open after it has exited, held by something that one of its hooks left running. */
const DRAIN_MS = 200;

export async function runInGroup(
  { argv, cwd, env, input, output, locks }: Start,
  signal: AbortSignal,
): Promise<Ending> {
  const [program = '', ...args] = argv;
  const stdin = typeof input === 'number' ? input : input?.length ? 'pipe' : 'ignore';
  const child = spawn(program, args, {
    cwd,
    env,
    detached: true,
    stdio: [stdin, output ?? 'pipe', 'pipe', ...(locks.length > 0 ? ['pipe' as const, ...locks] : [])],
  });
  const { pid } = child;
  if (pid === undefined) {
    const [{ code, message }] = (await once(child, 'error')) as [NodeJS.ErrnoException];
    return { startError: { code, message } };
  }

  const [stdout, stderr]: [string[], string[]] = [[], []];
  child.stdout?.setEncoding('utf8').on('data', (text: string) => stdout.push(text));
  child.stderr?.setEncoding('utf8').on('data', (text: string) => stderr.push(text));
  child.stdin?.on('error', () => undefined).end(input);
  const lifeline = (child.stdio[3] as Writable | undefined)?.on('error', () => undefined);
  const closed = once(child, 'close');

  // The whole group is signalled, since one of git's hooks or its ssh may be what hangs.
  let killing: NodeJS.Timeout | undefined;
  const stopping = addAbortListener(signal, () => {
    signalGroup(pid, 'SIGTERM');
    killing = setTimeout(signalGroup, GRACE_MS, pid, 'SIGKILL');
  });
  const [exitCode] = (await once(child, 'exit')) as [number | null];
  lifeline?.destroy();
  await Promise.race([closed, sleep(killing ? GRACE_MS : DRAIN_MS, 0, { ref: false }).then(() => afterIo())]);
  stopping[Symbol.dispose]();
  clearTimeout(killing);
  // Closing the pipes would kill a background process of a git hook with SIGPIPE.
  for (const pipe of [child.stdout, child.stderr] as (Socket | null)[])
    pipe?.removeAllListeners('data').resume().unref();

  return {
    exitCode: exitCode ?? undefined,
    stdout: stdout.join(''),
    stderr: stderr.join('').trimEnd() || (exitCode === null ? `it was killed by ${child.signalCode}` : ''),
  };
}

function signalGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-pid, signal);
  } catch {
    // The group has ended already.
  }
}
