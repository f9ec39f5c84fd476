import { once } from 'node:events';
import type { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import type { Secrets } from '#sdk';
import { ActionFailure } from '../attempt.js';
import type { Attempt } from '../attempt.js';
import { childEnvironment } from './environment.js';
import { killTree } from './kill-tree.js';
import { Ends } from './output.js';

export interface ProcessRequest {
  argv: string[];
  cwd: string;
  env: Record<string, string>;
  input: string;
  /** Sees the output as it comes, before it is redacted. What it yields is kept in its place. */
  tap?: (source: 'stdout' | 'stderr', chunks: AsyncIterable<string>) => AsyncIterable<string>;
}

export type ProcessOutput = { stdout: string; stderr: string; exitCode?: number; truncated?: true };

/** Between SIGTERM and SIGKILL. */
const GRACE_MS = 2000;

/**
 * Runs its arguments beside a watcher that reads descriptor 3. If the worker dies, even by SIGKILL, that read
 * fails and the watcher kills the process group, so no orphan can overlap the next attempt.
 */
const WITH_LIFELINE = `( (trap '' TERM; read -r _ <&3 || kill -KILL 0) </dev/null >/dev/null 2>&1 & ); exec "$@" 3<&-`;

/** Runs a program until it has exited and its output is closed. Anything but exit code 0 is an `ActionFailure`. */
export async function runProcess(request: ProcessRequest, attempt: Attempt): Promise<ProcessOutput> {
  const { signal, secrets } = attempt;
  const { tap = (_source, chunks) => chunks } = request;
  signal.throwIfAborted();
  const child = execa('/bin/sh', ['-c', WITH_LIFELINE, 'hookline', ...request.argv], {
    cwd: request.cwd,
    env: childEnvironment({ ...request.env, ...attempt.env }),
    extendEnv: false,
    input: request.input,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    detached: true,
    buffer: false,
    reject: false,
  });
  const { pid } = child;
  if (pid === undefined) throw new ActionFailure(`could not start: ${(await child).originalMessage}`);

  const [stdout, stderr] = [new Ends(), new Ends()];
  const lifeline = (child.stdio[3] as unknown as Writable).on('error', () => undefined);
  const exited = once(child, 'exit');
  const finished = Promise.allSettled([
    exited,
    keep(tap('stdout', child.stdout.setEncoding('utf8')), stdout, secrets),
    keep(tap('stderr', child.stderr.setEncoding('utf8')), stderr, secrets),
  ]);

  await Promise.race([finished, once(signal, 'abort')]);
  if (signal.aborted) {
    const cause = attempt.env.HOOKLINE_CAUSE ?? '';
    await killTree(pid, cause, 'SIGTERM');
    await Promise.race([finished, sleep(GRACE_MS)]);
    await killTree(pid, cause, 'SIGKILL');
    // What escaped even that must not keep the action open by holding its output.
    await Promise.race([finished, sleep(GRACE_MS / 4)]);
    child.stdout.destroy();
    child.stderr.destroy();
  }
  lifeline.end('\n');
  const result = await child;

  const output: ProcessOutput = {
    stdout: stdout.toString().replace(/\r?\n$/, ''),
    stderr: stderr.toString().replace(/\r?\n$/, ''),
    exitCode: result.exitCode,
    truncated: stdout.isCut || stderr.isCut || undefined,
  };
  if (result.exitCode === 0 && !signal.aborted) return output;
  const ending = result.signal ? `was killed by ${result.signal}` : `exited with code ${result.exitCode}`;
  const lastWords = output.stderr.trim().split('\n').at(-1)?.slice(0, 300);
  throw new ActionFailure(lastWords ? `${ending}: ${lastWords}` : ending, output);
}

/** Redacts before cutting, so that a cut cannot leave part of a secret behind. */
async function keep(chunks: AsyncIterable<string>, ends: Ends, secrets: Secrets): Promise<void> {
  for await (const text of secrets.redactStream(chunks)) ends.add(text);
}
