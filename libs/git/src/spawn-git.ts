import { existsSync } from 'node:fs';
import { MissingDependency } from '#contracts';
import { watchLifeline } from '#workspace';
import { launch } from './launcher.js';
import type { Start } from './run-in-group.js';

export interface GitResult {
  exitCode?: number;
  stdout: string;
  stderr: string;
}

export type Invocation = Start & { signal: AbortSignal };

const ORPHAN_SECONDS = 30;
const NOT_FOUND = 127;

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

export async function spawnGit({
  argv,
  cwd,
  env,
  input,
  output,
  locks,
  signal,
}: Invocation): Promise<GitResult> {
  signal.throwIfAborted();
  if (argv.some((arg) => arg.includes('\0'))) throw new Error('git cannot be given text that holds a NUL');
  const noFolder = { stdout: '', stderr: `the folder ${cwd} does not exist` };
  if (!existsSync(cwd)) return noFolder;
  const line = locks.length > 0 ? ['/bin/sh', '-c', lockKeepingScript(locks), 'sh', ...argv] : argv;
  const ending = await launch({ argv: line, locks, cwd, env, input, output }, signal);
  signal.throwIfAborted();
  if ('startError' in ending) {
    if (!existsSync(cwd)) return noFolder;
    if (ending.startError.code === 'ENOENT') throw new MissingDependency('install git');
    throw new Error(`git could not start: ${ending.startError.message}`);
  }
  const { exitCode, stdout, stderr } = ending;
  if (exitCode === NOT_FOUND && /git: (command )?not found/.test(stderr))
    throw new MissingDependency('install git');
  return { exitCode, stdout: stdout.replace(/\n$/, ''), stderr };
}
