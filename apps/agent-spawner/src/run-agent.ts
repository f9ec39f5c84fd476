import { existsSync } from 'node:fs';
import prettyMs from 'pretty-ms';
import { MIB, parseJsonObject } from '#contracts';
import type { JsonObject } from '#contracts';
import { ActionFailure, clip, runProcess } from '#worker';
import type { Attempt, ProcessOutput } from '#worker';
import type { RunnerAdapter, LaunchOptions, RunReport } from './runners/adapter.js';
import type { Transcript } from './transcript.js';

export interface AgentRun {
  adapter: RunnerAdapter;
  launch: LaunchOptions;
  argv: string[];
  cwd: string;
  env: Record<string, string>;
  prompt: string;
  /** How long the agent may print nothing. */
  stallTimeout?: number;
  transcript: Transcript;
}

const WATCH_MS = 500;
const LONGEST_LINE = 16 * MIB;
const MAX_DENIALS = 50;

/** Runs an agent's process until it exits. It has succeeded only if it exits 0 and its final result reports success. */
export async function runAgent(
  run: AgentRun,
  attempt: Attempt,
): Promise<{ output: JsonObject; error?: string; usageLimit?: RunReport['usageLimit'] }> {
  const { adapter, argv, cwd, env, prompt, stallTimeout = Infinity, transcript } = run;
  const { secrets } = attempt;
  const report: RunReport = { answer: '', hasEnded: false, denials: [], calls: new Map() };

  async function* tap(
    source: 'stdout' | 'stderr',
    chunks: AsyncIterable<string>,
  ): AsyncGenerator<string, void> {
    const isJson = source === 'stdout' && adapter.read !== undefined;
    for await (const text of secrets.redactStream(isJson ? unparsed(chunks) : chunks)) {
      transcript.add({ kind: source, text });
      yield text;
    }
  }
  /** Gives each JSON line to the adapter, and yields the others. */
  async function* unparsed(chunks: AsyncIterable<string>): AsyncGenerator<string, void> {
    for await (const line of linesOf(chunks)) {
      const event = parseJsonObject(line);
      if (event) for (const entry of adapter.read?.(event, report) ?? []) transcript.add(entry);
      else yield line;
    }
  }

  const trouble = new AbortController();
  const watch = (): void => {
    if (!existsSync(cwd)) trouble.abort(`its folder ${cwd} was removed while it ran`);
  };
  const onStall = (): void => {
    trouble.abort(`it stalled: no output for ${prettyMs(stallTimeout)}`);
  };
  const stall = { timeout: stallTimeout, onStall };
  const watching = setInterval(watch, WATCH_MS);
  const signal = AbortSignal.any([attempt.signal, trouble.signal]);
  let exit: { output?: JsonObject; error?: string };
  try {
    const request = { argv, cwd, env, input: prompt, tap, stall, stopsBackground: true };
    exit = { output: await runProcess(request, { ...attempt, signal }) };
  } catch (error) {
    if (!(error instanceof ActionFailure)) throw error;
    exit = { output: error.output, error: error.message };
  } finally {
    clearInterval(watching);
  }
  watch();

  const cause = trouble.signal.reason as string | undefined;
  if (exit.output) adapter.exited?.(exit.output as ProcessOutput, report);
  const usageLimit = signal.aborted ? undefined : report.usageLimit;
  if (!adapter.read) return { output: exit.output ?? {}, error: cause ?? exit.error, usageLimit };
  const { answer, hasEnded, error, denials, conversationId } = report;
  const usage = { ...report.usage, ...(await adapter.collect?.(run.launch)) };
  const denied = denials.slice(0, MAX_DENIALS).map((call) => secrets.redact(call).slice(0, 500));
  return {
    output: {
      ...exit.output,
      stdout: clip(secrets.redact(answer)),
      usage,
      conversationId,
      denials: denied.length > 0 ? denied : undefined,
    },
    error: cause ?? error ?? exit.error ?? (hasEnded ? undefined : 'it exited without a result'),
  };
}

/** Yields lines with their line breaks. A very long line is yielded in pieces, so that it cannot fill the memory. */
async function* linesOf(chunks: AsyncIterable<string>): AsyncGenerator<string, void> {
  let rest = '';
  for await (const chunk of chunks) {
    for (const piece of chunk.split(/(?<=\n)/)) {
      rest += piece;
      if (!piece.endsWith('\n') && rest.length < LONGEST_LINE) continue;
      yield rest;
      rest = '';
    }
  }
  if (rest !== '') yield rest;
}
