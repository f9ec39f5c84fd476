import { once } from 'node:events';
import type { Socket } from 'node:net';
import { PassThrough } from 'node:stream';
import { execa } from 'execa';
import type { Secrets } from '#sdk';
import { ActionFailure } from '../attempt.js';
import type { Attempt } from '../attempt.js';
import { AwakeTimer } from './awake-timer.js';
import { childEnvironment } from './environment.js';
import { errorLine } from './error-line.js';
import { killTree } from './kill-tree.js';
import { TruncatedOutput } from './output.js';

export interface ProcessRequest {
  argv: string[];
  cwd: string;
  env: Record<string, string>;
  input: string;
  /** Sees the output as it comes, before it is redacted. What it yields is kept in its place. */
  tap?: (source: 'stdout' | 'stderr', chunks: AsyncIterable<string>) => AsyncIterable<string>;
  /** `onStall` is called when the program has printed nothing for `timeout` of time awake. */
  stall?: { timeout: number; onStall: () => void };
  /** At its end, stop the background processes that hold the output of any program of this attempt. */
  stopsBackground?: boolean;
}

export type ProcessOutput = { stdout: string; stderr: string; exitCode?: number; truncated?: true };

/** Between SIGTERM and SIGKILL. */
const GRACE_MS = 2000;
/** How long output is still read after the exit, when a background process keeps it open. */
const DRAIN_MS = 1000;

/** The process groups that still hold the output of a program that has exited. */
const background = new Set<{ cause: string; stop: () => Promise<void> }>();

/**
 * Runs its arguments beside a watcher that reads descriptor 3. If the worker dies, even by SIGKILL, that read
 * fails and the watcher kills the process group, so no orphan can overlap the next attempt.
 */
const ENDS_WITH_PARENT = `( (trap '' TERM; read -r _ <&3 || kill -KILL 0) </dev/null >/dev/null 2>&1 & ); exec "$@" 3<&-`;

/** Runs a program until it exits. Anything but exit code 0 is an `ActionFailure`. */
export async function runProcess(request: ProcessRequest, attempt: Attempt): Promise<ProcessOutput> {
  const { signal, secrets } = attempt;
  const { tap = (_source, chunks) => chunks } = request;
  signal.throwIfAborted();
  const child = execa('/bin/sh', ['-c', ENDS_WITH_PARENT, 'hookline', ...request.argv], {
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

  const cause = attempt.env.HOOKLINE_CAUSE ?? '';
  const lifeline = (child.stdio[3] as unknown as Socket).on('error', () => undefined);
  const stall = request.stall && new AwakeTimer(request.stall.timeout, request.stall.onStall);
  const [stdout, stderr] = [new TruncatedOutput(), new TruncatedOutput()];
  const streams = (['stdout', 'stderr'] as const).map((source) => {
    const pipe = child[source] as Socket;
    const copy = pipe.on('data', () => stall?.restart()).pipe(new PassThrough({ encoding: 'utf8' }));
    const kept = keep(tap(source, copy), source === 'stdout' ? stdout : stderr, secrets);
    return { pipe, copy, kept };
  });
  const exited = once(child, 'exit');
  const allKept = Promise.allSettled(streams.map(({ kept }) => kept));
  const closed = Promise.all([
    exited,
    ...streams.map(({ pipe }) => once(pipe, 'close').catch(() => undefined)),
  ]);
  const stop = async (): Promise<void> => {
    await killTree(pid, cause, 'SIGTERM');
    await within(GRACE_MS, closed);
    await killTree(pid, cause, 'SIGKILL');
    await within(GRACE_MS / 4, closed);
  };
  const group = { cause, stop };
  background.add(group);
  void closed.then(() => {
    background.delete(group);
    lifeline.end('\n');
  });

  await Promise.race([exited, once(signal, 'abort')]);
  stall?.clear();
  const wasAborted = signal.aborted;
  await (wasAborted ? stop() : within(DRAIN_MS, closed));
  // Later output is read and dropped, as a closed pipe would kill a background process at its next write.
  for (const { pipe, copy } of streams) {
    pipe.unpipe(copy).resume().unref();
    copy.end();
  }
  lifeline.unref();
  await Promise.all([allKept, exited]);
  if (request.stopsBackground)
    await Promise.all([...background].filter((each) => each.cause === cause).map((each) => each.stop()));

  const output: ProcessOutput = {
    stdout: stdout.toString().replace(/\r?\n$/, ''),
    stderr: stderr.toString().replace(/\r?\n$/, ''),
    exitCode: child.exitCode ?? undefined,
    truncated: stdout.isCut || stderr.isCut || undefined,
  };
  if (child.exitCode === 0 && !wasAborted) return output;
  const ending = child.signalCode
    ? `was killed by ${child.signalCode}`
    : `exited with code ${child.exitCode}`;
  const line = errorLine(output);
  throw new ActionFailure(line ? `${ending}: ${line}` : ending, output);
}

/** Waits for `work`, but for no more than `ms` of time awake. */
function within(ms: number, work: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const timer = new AwakeTimer(ms, resolve);
    void work.then(() => {
      timer.clear();
      resolve();
    });
  });
}

/** Redacts before cutting, so that a cut cannot leave part of a secret behind. */
async function keep(chunks: AsyncIterable<string>, ends: TruncatedOutput, secrets: Secrets): Promise<void> {
  for await (const text of secrets.redactStream(chunks)) ends.add(text);
}
