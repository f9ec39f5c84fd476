import { spawn } from 'node:child_process';
import { addAbortListener, once } from 'node:events';
import { existsSync } from 'node:fs';
import type { Socket } from 'node:net';
import type { Writable } from 'node:stream';
import { setImmediate as afterIo, setTimeout as sleep } from 'node:timers/promises';
import { hasCode, messageOf, MissingDependency } from '#contracts';
import { sendSignal, watchLifeline } from '#workspace';

export interface GitResult {
  exitCode?: number;
  stdout: string;
  stderr: string;
}

/** A number is the descriptor of a file. */
export interface Streams {
  input?: string | Buffer | number;
  output?: number;
}

export interface Invocation extends Streams {
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  locks: number[];
  signal: AbortSignal;
}

/** Between SIGTERM and SIGKILL. */
const GRACE_MS = 2000;
/** How long git's output may stay open after it has exited, held by something that one of its hooks left running. */
const DRAIN_MS = 200;
const ORPHAN_SECONDS = 30;
const NOT_FOUND = 127;

/** Commands that change no ref and no checkout, and so need not keep a lock. */
const QUERIES = new Set([
  ...['rev-parse', 'rev-list', 'for-each-ref', 'merge-base', 'log', 'show', 'cat-file', 'ls-tree', 'config'],
  ...['status', 'ls-files', 'diff', 'diff-tree', 'diff-index'],
  ...['merge-tree', 'commit-tree', 'pack-objects', 'unpack-objects'],
]);

/**
 * A shell that keeps the caller's locks until git exits, so a git that outlives its worker still excludes the next
 * attempt. git itself does not get them, as it may start a daemon. Descriptor 3 closes when the worker dies, which
 * limits the time that such a git has left.
 */
function lockKeepingScript(locks: number[]): string {
  const closed = locks.map((_, index) => `${index + 4}<&-`).join(' ');
  const limit = watchLifeline({ onCut: `sleep ${ORPHAN_SECONDS}; kill 0`, closing: closed });
  return `${limit} trap : TERM; "$@" 3<&- ${closed}; code=$?; { kill -9 $!; wait; } 2>/dev/null; exit $code`;
}

export async function spawnGit(invocation: Invocation): Promise<GitResult> {
  const { argv, cwd, signal } = invocation;
  signal.throwIfAborted();
  if (argv.some((arg) => arg.includes('\0'))) throw new Error('git cannot be given text that holds a NUL');
  if (!existsSync(cwd)) return { stdout: '', stderr: `the folder ${cwd} does not exist` };
  const { exitCode, stdout, stderr } = await runInOwnGroup(invocation);
  signal.throwIfAborted();
  if (exitCode === NOT_FOUND && /git: (command )?not found/.test(stderr))
    throw new MissingDependency('install git');
  return { exitCode, stdout: stdout.replace(/\n$/, ''), stderr: stderr.trimEnd() };
}

async function runInOwnGroup({
  argv,
  cwd,
  env,
  input,
  output,
  locks,
  signal,
}: Invocation): Promise<GitResult> {
  const isLocked = locks.length > 0 && !QUERIES.has(argv[1] ?? '');
  const [program = '', ...args] = isLocked
    ? ['/bin/sh', '-c', lockKeepingScript(locks), 'sh', ...argv]
    : argv;
  const stdin = typeof input === 'number' ? input : input?.length ? 'pipe' : 'ignore';
  const child = spawn(program, args, {
    cwd,
    env,
    detached: true,
    stdio: [stdin, output ?? 'pipe', 'pipe', ...(isLocked ? ['pipe' as const, ...locks] : [])],
  });
  const { pid } = child;
  if (pid === undefined) {
    const [error] = (await once(child, 'error')) as [Error];
    if (!existsSync(cwd)) return { stdout: '', stderr: `the folder ${cwd} does not exist` };
    if (hasCode(error, 'ENOENT')) throw new MissingDependency('install git');
    throw new Error(`git could not start: ${messageOf(error)}`);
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
    sendSignal(-pid, 'SIGTERM');
    killing = setTimeout(sendSignal, GRACE_MS, -pid, 'SIGKILL');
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
