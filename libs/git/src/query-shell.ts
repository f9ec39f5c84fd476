import { spawn } from 'node:child_process';
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { addAbortListener } from 'node:events';
import type { Socket } from 'node:net';
import { sendSignal, shellLine } from '#workspace';

/**
 * Forking a large Node process costs several times what a short git command does, and stops its event loop meanwhile.
 * A task takes over a hundred such commands, so they are given to a shell that stays for the next one.
 */

const IDLE_MS = 1000;
const EXIT_CODE_DIGITS = 3;

const idle = new Map<string, Set<QueryShell>>();

export interface Answer {
  exitCode?: number;
  stdout: string;
  stderr: string;
}

/** Only for a program that reads no input, and does no harm if it outlives this process. */
export function runInShell(argv: string[], env: NodeJS.ProcessEnv, signal: AbortSignal): Promise<Answer> {
  const key = JSON.stringify(env);
  const [shell = new QueryShell(key, env)] = idle.get(key) ?? [];
  return shell.run(argv, signal);
}

class QueryShell {
  private readonly child: ChildProcessWithoutNullStreams;
  private idleTimer?: NodeJS.Timeout;
  private failure?: string;

  constructor(
    private readonly key: string,
    env: NodeJS.ProcessEnv,
  ) {
    this.child = spawn('/bin/sh', [], { cwd: '/', env, detached: true });
    this.child.on('error', ({ message }) => (this.failure = message)).on('exit', this.leaveIdle.bind(this));
    this.child.unref();
    this.child.stdin.on('error', () => undefined);
    (this.child.stdin as Socket).unref();
  }

  async run(argv: string[], signal: AbortSignal): Promise<Answer> {
    this.leaveIdle();
    const { pid, stdin, stdout, stderr } = this.child;
    const end = randomUUID();
    stdin.write(
      `${shellLine(...argv)} </dev/null; printf %${EXIT_CODE_DIGITS}d${end} $?; printf %s ${end} >&2\n`,
    );
    const stopping = addAbortListener(signal, () => {
      if (pid !== undefined) sendSignal(-pid, 'SIGKILL');
    });
    const [out, err] = await Promise.all([
      readUntil(end, stdout as Socket),
      readUntil(end, stderr as Socket),
    ]);
    stopping[Symbol.dispose]();
    if (out === undefined || err === undefined || signal.aborted)
      return { stdout: '', stderr: this.failure ?? 'it was killed' };

    idle.set(this.key, (idle.get(this.key) ?? new Set<QueryShell>()).add(this));
    this.idleTimer = setTimeout(() => {
      this.leaveIdle();
      stdin.end();
    }, IDLE_MS).unref();
    const exitCode = Number(out.slice(-EXIT_CODE_DIGITS));
    return { exitCode, stdout: out.slice(0, -EXIT_CODE_DIGITS), stderr: err };
  }

  private leaveIdle(): void {
    clearTimeout(this.idleTimer);
    const shells = idle.get(this.key);
    if (shells?.delete(this) && shells.size === 0) idle.delete(this.key);
  }
}

function readUntil(end: string, pipe: Socket): Promise<string | undefined> {
  return new Promise((resolve) => {
    let text = '';
    let recent = '';
    const finish = (found?: string): void => {
      pipe.off('data', take).off('close', closed).unref();
      resolve(found);
    };
    const closed = (): void => {
      finish();
    };
    const take = (chunk: string): void => {
      text += chunk;
      recent = recent.slice(-end.length) + chunk;
      if (recent.includes(end)) finish(text.slice(0, text.lastIndexOf(end)));
    };
    if (pipe.destroyed) closed();
    else pipe.setEncoding('utf8').on('data', take).on('close', closed).ref();
  });
}
