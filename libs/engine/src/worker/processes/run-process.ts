import { once } from 'node:events';
import type { Socket } from 'node:net';
import { PassThrough } from 'node:stream';
import type { Readable } from 'node:stream';
import { execa } from 'execa';
import { refusalText } from '#contracts/sandbox';
import type { Access } from '#contracts/sandbox';
import { Sandbox } from '#sandbox/host';
import type { Confinement } from '#sandbox/host';
import type { Secrets } from '#sdk/secrets';
import { ActionFailure } from '../attempt.js';
import type { ProcessOwner } from '../attempt.js';
import { AwakeTimer } from './awake-timer.js';
import { childEnvironment, confinedEnvironment } from './environment.js';
import type { ChildEnvironment } from './environment.js';
import { errorLine } from './error-line.js';
import { TruncatedOutput } from './output.js';
import { GRACE_MS, sandboxTag, stopProcesses, TAG_VARIABLE } from './process-tree.js';
import { processTag } from './tags.js';
import { Watcher, withWatcher } from './watcher.js';

export interface ProcessRequest {
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** The user's own code gets the worker's whole environment. Any other program is a task's code. */
  isUsersCode?: boolean;
  /** Where a task's code is confined to. Every caller must say: `undefined` is for the user's own checkout. */
  sandbox: Confinement | undefined;
  input: string | Readable;
  /** Sees the output as it comes, before it is redacted. What it yields is kept in its place. */
  tap?: (source: 'stdout' | 'stderr', chunks: AsyncIterable<string>) => AsyncIterable<string>;
  /** `onStall` is called when the program has printed nothing for `timeout` of time awake. */
  stall?: { timeout: number; onStall: () => void };
  /**
   * When the program ends, stop all that it started, and whatever holds the output of this attempt's earlier programs.
   */
  stopsBackground?: boolean;
  label?: string;
  /** The first signal that the program's process group is sent when it is stopped. Default: SIGTERM. */
  stopSignal?: NodeJS.Signals;
}

export type ProcessOutput = {
  stdout: string;
  stderr: string;
  exitCode?: number;
  truncated?: true;
  /** Set only when a task's code has failed. */
  withheldEnv?: string[];
  refused?: Access[];
};

/** How long output is still read after the exit, when a background process keeps it open. */
const DRAIN_MS = 1000;

/** The process groups that still hold the output of a program that has exited. */
const background = new Set<{ cause: string; stop: () => Promise<void> }>();

let programsStarted = 0;

/** The one place where a task's code is started. */
export async function runProcess(request: ProcessRequest, attempt: ProcessOwner): Promise<ProcessOutput> {
  attempt.signal.throwIfAborted();
  const tag = processTag(attempt, request.label ?? `${++programsStarted}`);
  const environment = environmentOf(request, attempt);
  const inside = { [TAG_VARIABLE]: tag };
  const sandbox =
    request.sandbox &&
    (await Sandbox.around({ ...request, ...environment, inside }, request.sandbox, attempt.workspace));
  try {
    return await run(request, { ...environment, tag, sandbox }, attempt);
  } finally {
    await sandbox?.close();
  }
}

async function run(
  request: ProcessRequest,
  { env, secrets, withheld, tag, sandbox }: ChildEnvironment & { tag: string; sandbox?: Sandbox },
  attempt: ProcessOwner,
): Promise<ProcessOutput> {
  const { signal } = attempt;
  const { tap = (_source, chunks) => chunks } = request;
  signal.throwIfAborted();
  const cause = attempt.env.HOOKLINE_CAUSE ?? '';
  const child = execa('/bin/sh', withWatcher(sandbox?.argv ?? request.argv), {
    cwd: sandbox ? '/' : request.cwd,
    env: { ...env, [TAG_VARIABLE]: sandbox ? sandboxTag(tag) : tag },
    extendEnv: false,
    input: request.input,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    detached: true,
    buffer: false,
    reject: false,
  });
  const { pid } = child;
  if (pid === undefined) throw new ActionFailure(`could not start: ${(await child).originalMessage}`);

  const watcher = new Watcher(child.stdio[3] as unknown as Socket);
  const stall = request.stall && new AwakeTimer(request.stall.timeout, request.stall.onStall);
  const [stdout, stderr] = [new TruncatedOutput(), new TruncatedOutput()];
  const streams = (['stdout', 'stderr'] as const).map((source) => {
    const pipe = child[source] as Socket;
    const copy = pipe.on('data', () => stall?.restart()).pipe(new PassThrough({ encoding: 'utf8' }));
    const chunks = sandbox?.log.watch(copy) ?? copy;
    const kept = keep(tap(source, chunks), source === 'stdout' ? stdout : stderr, secrets);
    return { pipe, copy, kept };
  });
  const exited = once(child, 'exit');
  const allKept = Promise.allSettled(streams.map(({ kept }) => kept));
  const closed = Promise.all([
    exited,
    ...streams.map(({ pipe }) => once(pipe, 'close').catch(() => undefined)),
  ]);
  const stop = async (): Promise<void> => {
    const holdsGroupId = watcher.isAlive || (child.exitCode ?? child.signalCode) === null;
    const group = holdsGroupId ? pid : undefined;
    const tree = {
      hasTag: (each: string) => each === tag || each === sandboxTag(tag),
      group,
      watchers: [watcher.pid ?? 0],
    };
    const firstSignal = wasAborted ? request.stopSignal : undefined;
    // A signal to the sandbox would kill all that is in it at once, so the program gets its time first.
    if (sandbox && wasAborted) await stopProcesses({ hasTag: (each) => each === tag }, GRACE_MS, firstSignal);
    await stopProcesses(tree, GRACE_MS, firstSignal);
    await waitAtMost(GRACE_MS / 4, closed);
  };

  await Promise.race([exited, once(signal, 'abort')]);
  stall?.clear();
  const wasAborted = signal.aborted;
  await (wasAborted ? stop() : waitAtMost(DRAIN_MS, closed));
  // Later output is read and dropped, as a closed pipe would kill a background process at its next write.
  for (const { pipe, copy } of streams) {
    pipe.unpipe(copy).resume().unref();
    copy.end();
  }
  await Promise.all([allKept, exited]);
  if (request.stopsBackground) {
    const earlier = [...background].filter((each) => each.cause === cause);
    await Promise.all([wasAborted || stop(), ...earlier.map((each) => each.stop())]);
  } else if (!wasAborted) {
    const holder = { cause, stop };
    background.add(holder);
    void closed.then(() => background.delete(holder));
  }
  watcher.release(closed);

  const output: ProcessOutput = {
    stdout: stdout.toString().replace(/\r?\n$/, ''),
    stderr: stderr.toString().replace(/\r?\n$/, ''),
    exitCode: child.exitCode ?? undefined,
    truncated: stdout.isCut || stderr.isCut || undefined,
  };
  const refused = secrets.redact(sandbox?.log.refused ?? []);
  if (refused.length > 0) output.refused = refused;
  if (child.exitCode === 0 && !wasAborted) return output;
  const ending = child.signalCode
    ? `was killed by ${child.signalCode}`
    : `exited with code ${child.exitCode}`;
  const line = errorLine(output);
  if (withheld.length > 0) output.withheldEnv = withheld;
  const reasons = [line ? `${ending}: ${line}` : ending, ...refused.slice(-1).map(refusalText)];
  throw new ActionFailure(reasons.join('. '), output);
}

function environmentOf({ env, isUsersCode }: ProcessRequest, attempt: ProcessOwner): ChildEnvironment {
  return isUsersCode
    ? { env: childEnvironment({ ...env, ...attempt.env }), secrets: attempt.secrets, withheld: [] }
    : confinedEnvironment(attempt, env);
}

function waitAtMost(ms: number, work: Promise<unknown>): Promise<void> {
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
