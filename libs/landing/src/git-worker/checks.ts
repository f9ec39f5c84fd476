import { stripVTControlCharacters } from 'node:util';
import prettyMs from 'pretty-ms';
import { lastCharacters, messageOf } from '#contracts';
import type { JsonObject, Landing } from '#contracts';
import type { VerifyResult } from '../steps.js';
import { withheldNotes } from '#contracts/task-environment';
import { ActionFailure, AwakeTimer, runProcess, TruncatedOutput } from '#engine/worker';
import type { Attempt } from '#engine/worker';
import { Renderer } from '#templates';

type Command = Landing['verify'][number];
type Failure = NonNullable<VerifyResult['failure']>;
type Printed = { stdout?: string; stderr?: string; exitCode?: number; withheldEnv?: string[] };

/** The shell's exit codes for a program that cannot be run, and for one that is not found. */
const CANNOT_RUN = [126, 127];
const END_CHARACTERS = 2000;

/** The step still succeeds, with the failed check as its result. */
export class CheckFailed extends Error {
  readonly failure: Failure;

  constructor(
    command: string,
    error: string,
    { stdout = '', stderr = '', withheldEnv, exitCode = 0 }: Printed = {},
  ) {
    super(error);
    const ends = [stdout, stderr].map((text) =>
      lastCharacters(stripVTControlCharacters(text).trim(), END_CHARACTERS),
    );
    const lines = [...ends.filter(Boolean), ...withheldNotes(withheldEnv)];
    this.failure = { command, error, output: lines.join('\n').toWellFormed() };
    if (CANNOT_RUN.includes(exitCode)) this.failure.isNotFound = true;
  }
}

export class Checks {
  private readonly streams = { stdout: new TruncatedOutput(), stderr: new TruncatedOutput() };

  get output(): JsonObject {
    const { stdout, stderr } = this.streams;
    return {
      stdout: stdout.toString().trimEnd(),
      stderr: stderr.toString().trimEnd(),
      truncated: stdout.isCut || stderr.isCut || undefined,
    };
  }

  keep({ stdout, stderr }: Printed): void {
    if (stdout) this.streams.stdout.add(`${stdout}\n`);
    if (stderr) this.streams.stderr.add(`${stderr}\n`);
  }

  async run(
    { command, timeout, retry }: Command,
    setting: string,
    cwd: string,
    attempt: Attempt,
  ): Promise<void> {
    const { script, env } = new Renderer({ ...attempt.variables, secrets: attempt.secrets.values }).command(
      command,
    );
    for (let tries = 0; ; tries++) {
      this.keep({ stdout: `$ ${command}` });
      const late = new AbortController();
      const timer = new AwakeTimer(timeout, () => {
        late.abort();
      });
      const signal = AbortSignal.any([attempt.signal, late.signal]);
      try {
        this.keep(
          await runProcess(
            { argv: ['/bin/sh', '-c', script], cwd, env, sandbox: { checkout: cwd }, input: '' },
            { ...attempt, signal },
          ),
        );
        return;
      } catch (error) {
        if (!(error instanceof ActionFailure)) throw error;
        const printed: Printed = error.output ?? {};
        this.keep(printed);
        attempt.signal.throwIfAborted();
        const cause = late.signal.aborted ? `timed out after ${prettyMs(timeout)}` : messageOf(error);
        if (CANNOT_RUN.includes(printed.exitCode ?? 0)) {
          const advice = `a program was not found or cannot be run; install it, or correct ${setting}`;
          throw new CheckFailed(command, `${cause} (${advice})`, printed);
        }
        if (tries >= retry) throw new CheckFailed(command, cause, printed);
      } finally {
        timer.clear();
      }
    }
  }
}
