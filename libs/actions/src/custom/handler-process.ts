import { spawn } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import type { JsonObject } from '#contracts';
import { childEnvironment, stopProcesses, TAG_VARIABLE, withWatcher } from '#engine/worker';
import type { Attempt } from '#engine/worker';
import { batched } from './protocol.js';
import type { HostReply, HostRequest } from './protocol.js';

const GRACE_MS = 2000;
const IDLE_MS = 300_000;

/**
 * When a call is aborted the process is retired: it takes no new calls, and is killed, with all that it started, as
 * soon as the other calls have ended.
 */
export class HandlerProcess {
  isRetired = false;
  private readonly child: ChildProcess;
  private readonly cause = `handler/${randomUUID()}`;
  private readonly calls = new Map<number, (reply: Omit<HostReply, 'id'>) => void>();
  private readonly idle = setTimeout(() => {
    if (this.calls.size === 0) void this.retire();
  }, IDLE_MS).unref();
  private readonly send = batched<HostRequest>((requests) => this.child.send(requests));
  private lastId = 0;

  constructor(
    file: string,
    sources: Record<string, string>,
    readonly version: string,
    { workspace, secrets, log }: Attempt,
  ) {
    const host = fileURLToPath(new URL('host.js', import.meta.url));
    this.child = spawn('/bin/sh', withWatcher([process.execPath, host, file]), {
      cwd: workspace.root,
      env: childEnvironment({ HOOKLINE_CAUSE: this.cause, [TAG_VARIABLE]: this.cause }),
      stdio: ['ignore', 'pipe', 'pipe', 'pipe', 'ipc'],
      detached: true,
    });
    this.send({ sources });
    const handler = basename(file);
    for (const stream of [this.child.stdout, this.child.stderr] as Readable[]) {
      const input = Readable.from(secrets.redactStream(stream.setEncoding('utf8')));
      createInterface({ input }).on('line', (line) => {
        log.info({ handler }, `${handler}: ${line}`);
      });
    }
    const ended = (how: string): void => {
      this.isRetired = true;
      for (const settle of this.calls.values())
        settle({ error: `the handler's process ${how}; the worker's log has its output` });
    };
    this.child
      .on('message', (replies: HostReply[]) => {
        for (const { id, ...reply } of replies) this.calls.get(id)?.(reply);
      })
      .on('error', (error) => {
        ended(`failed: ${error.message}`);
      })
      .on('exit', (code, signal) => {
        ended(signal ? `was killed by ${signal}` : `exited with code ${code}`);
      });
  }

  async call(params: JsonObject, context: JsonObject, signal: AbortSignal): Promise<Omit<HostReply, 'id'>> {
    signal.throwIfAborted();
    const id = ++this.lastId;
    const abort = (): void => {
      this.isRetired = true;
      this.send({ id, abort: true });
      setTimeout(() => this.calls.get(id)?.({}), GRACE_MS);
    };
    signal.addEventListener('abort', abort);
    const reply = await new Promise<Omit<HostReply, 'id'>>((resolve) => {
      this.calls.set(id, resolve);
      this.send({ id, params, context });
    });
    signal.removeEventListener('abort', abort);
    this.calls.delete(id);
    this.idle.refresh();
    if (this.isRetired) await this.retire();
    signal.throwIfAborted();
    return reply;
  }

  async retire(): Promise<void> {
    this.isRetired = true;
    if (this.calls.size > 0 || this.child.pid === undefined) return;
    clearTimeout(this.idle);
    const { pid, exitCode, signalCode } = this.child;
    const group = (exitCode ?? signalCode) === null ? pid : undefined;
    await stopProcesses({ hasTag: (tag) => tag === this.cause, group }, 0);
  }
}
