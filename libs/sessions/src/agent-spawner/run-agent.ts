import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import prettyMs from 'pretty-ms';
import { blame, messageOf, MIB, parseJsonObject } from '#contracts';
import type { Blame } from '#contracts';
import { ActionFailure, runProcess } from '#engine/worker';
import type { Attempt, ProcessOutput } from '#engine/worker';
import type { AgentSandbox, ConfinedRun } from './agent-sandbox.js';
import { HOOKS_NOT_RUN, uncheckedCall } from './handed-hooks.js';
import { linesOf } from './lines.js';
import { printsJson } from './runners/adapter.js';
import type { Launch, LaunchOptions, RunnerAdapter, Turn } from './runners/adapter.js';
import { emptyReport, endOfMessage } from './runners/report.js';
import type { RunReport } from './runners/report.js';
import type { Transcript } from './transcript.js';

export interface AgentRun {
  adapter: RunnerAdapter;
  options: LaunchOptions;
  cwd: string;
  sandbox?: AgentSandbox;
  label: string;
  stallTimeout?: number;
  transcript: Transcript;
  warnings: string[];
}

export interface AgentExit {
  report: RunReport;
  output?: ProcessOutput;
  /** A run has succeeded only if it exits 0 and its final result reports success. */
  error?: string;
  blamed?: Blame;
  wasStopped: boolean;
}

const WATCH_MS = 500;
/** How long a CLI may stay after its result, as Claude Code does for a background command. */
const LINGER_MS = 3000;
/** How long a CLI may go on trying to reach its provider, as Codex does without end. */
const RECONNECT_MS = 120_000;
const LONGEST_LINE = 16 * MIB;
const LINE_TOO_LONG = `a line of its output was over the limit of ${LONGEST_LINE / MIB} MiB, and was dropped`;

export async function runAgent(
  run: AgentRun & ConfinedRun & { launch: Launch } & Pick<Turn, 'prompt' | 'earlierUsage' | 'onConversation'>,
  attempt: Attempt,
): Promise<AgentExit> {
  const { adapter, options, launch, cwd, label, stallTimeout = Infinity, transcript } = run;
  const report = emptyReport();
  const trouble = new AbortController();
  const signal = AbortSignal.any([attempt.signal, trouble.signal]);
  const overstay = new AbortController();
  const dialogue = await adapter.talk?.({
    ...run,
    report,
    signal,
    transcribe: transcript.add.bind(transcript),
  });

  const requireHooks = (): void => {
    if (options.hooks?.areRequired && !options.hooks.haveRun()) trouble.abort(HOOKS_NOT_RUN);
  };

  async function* tap(
    source: 'stdout' | 'stderr',
    chunks: AsyncIterable<string>,
  ): AsyncGenerator<string, void> {
    const isJson = source === 'stdout' && printsJson(adapter);
    for await (const text of attempt.secrets.redactStream(isJson ? nonJsonLines(chunks) : chunks)) {
      transcript.add({ kind: source, text });
      yield text;
    }
  }
  async function* nonJsonLines(chunks: AsyncIterable<string>): AsyncGenerator<string, void> {
    for await (const line of linesOf(chunks, LONGEST_LINE)) {
      const event = line === undefined ? undefined : parseJsonObject(line);
      if (event && dialogue) {
        dialogue.receive(event);
      } else if (event) {
        // What a CLI prints because it is stopped must not replace its result.
        if (overstay.signal.aborted) continue;
        const known = report.conversationId;
        report.conversationId ??= launch.conversationId;
        const entries = adapter.read?.(event, report) ?? [];
        for (const entry of entries) transcript.add(entry);
        const hasModelSpoken = entries.some(({ kind }) => kind === 'text' || kind === 'tool');
        if (hasModelSpoken || adapter.followsFirstHook?.(event)) requireHooks();
        if (known === undefined && report.conversationId !== undefined)
          run.onConversation(report.conversationId);
      } else if (line === undefined) {
        report.warnings.push(LINE_TOO_LONG);
        transcript.add({ kind: 'note', text: LINE_TOO_LONG });
      } else {
        yield line;
      }
    }
  }

  const blameNow = (): Blame => blame({ step: 'run', message: report.error, ...report.signs });
  let [lingered, reconnected] = [0, 0];
  const watch = (): void => {
    lingered = report.hasEnded ? lingered + WATCH_MS : 0;
    reconnected = report.error !== undefined && blameNow().on !== 'task' ? reconnected + WATCH_MS : 0;
    if (lingered > LINGER_MS || reconnected > RECONNECT_MS) overstay.abort();
    try {
      run.sync?.();
    } catch (error) {
      trouble.abort(`its CLI's sign-in could not be kept up to date: ${messageOf(error)}`);
    }
    if (!existsSync(cwd)) trouble.abort(`its folder ${cwd} was removed while it ran`);
  };
  const onStall = (): void => {
    trouble.abort(`it stalled: no output for ${prettyMs(stallTimeout)}`);
  };
  const request = {
    cwd,
    label,
    tap,
    sandbox: run.confinement,
    input: dialogue?.input ?? run.prompt,
    stopsBackground: true,
    stopSignal: adapter.stopSignal,
    argv: [...options.command, ...launch.args],
    env: { ...options.env, ...launch.env },
    stall: { timeout: stallTimeout, onStall },
  };
  const watching = setInterval(watch, WATCH_MS);
  const stoppable = { ...attempt, signal: dialogue?.signal ?? AbortSignal.any([signal, overstay.signal]) };
  let exit: Pick<AgentExit, 'output' | 'error'>;
  try {
    exit = {
      output: await withFiles(launch.files ?? {}, options.folder, () => runProcess(request, stoppable)),
    };
  } catch (error) {
    if (!(error instanceof ActionFailure)) throw error;
    exit = { output: error.output as ProcessOutput | undefined, error: error.message };
  } finally {
    clearInterval(watching);
    await dialogue?.close();
  }
  // A program driven by a dialogue is a server that may run until stopped, so its exit says nothing of its turn.
  if ((dialogue || overstay.signal.aborted) && report.hasEnded) exit.error = undefined;
  watch();
  if (exit.error === undefined) requireHooks();
  const unchecked = uncheckedCall(options.folder);
  if (unchecked !== undefined) trouble.abort(unchecked);
  for (const entry of endOfMessage(report)) transcript.add(entry);
  if (exit.output) await adapter.finish?.(report, options, exit.output);

  const why = report.warnings.includes(LINE_TOO_LONG) ? `: ${LINE_TOO_LONG}` : '';
  const lacksResult = printsJson(adapter) && !report.hasEnded;
  const failure = report.error ?? exit.error ?? (lacksResult ? 'it exited without a result' : undefined);
  const error =
    (trouble.signal.reason as string | undefined) ?? (failure && lacksResult ? failure + why : failure);
  const blamed = error === undefined || signal.aborted ? undefined : blameNow();
  return { report, output: exit.output, error, blamed, wasStopped: signal.aborted };
}

/**
 * The files may hold the session's token, so only their user can read them. Those in the session's `folder` go with it,
 * since the agent may have put a link on the way to one.
 */
async function withFiles<Result>(
  files: Record<string, string>,
  folder: string,
  use: () => Promise<Result>,
): Promise<Result> {
  try {
    for (const [path, content] of Object.entries(files)) {
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, content, { mode: 0o600 });
    }
    return await use();
  } finally {
    for (const path of Object.keys(files))
      if (!path.startsWith(`${folder}/`)) await rm(path, { force: true });
  }
}
