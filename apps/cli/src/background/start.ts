import { spawn } from 'node:child_process';
import { closeSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HooklineError } from '#contracts';
import { BIN_DIR, Settings, Workspace } from '#workspace';
import type { Output } from '../output/output.js';
import type { ServerFlags, StartedBy } from '../server/flags.js';
import { withStateMoved } from '../server/move-state.js';
import { askForTrust } from '../server/require-workspace.js';
import { welcome } from '../server/welcome.js';
import { LogFile } from './log-file.js';
import type { LogPlace } from './log-file.js';
import { describeEntry, entryOf, isTrouble } from './log-lines.js';
import { runningServers } from './running-servers.js';
import type { RunningServer } from './running-servers.js';

const POLL_MS = 100;
const MAX_START_SECONDS = 180;
const CAUSE_LINES = 20;
/** How the CLI prints the error that ends it. */
const FAILURE = /^error: /;

export class BackgroundStart {
  readonly settings = new Settings();
  readonly log: LogFile;
  private logStart: LogPlace = { offset: 0 };

  private constructor(
    readonly workspace: Workspace,
    private readonly startedBy: StartedBy,
    private readonly flags: ServerFlags,
    private readonly output: Output,
  ) {
    this.log = new LogFile(workspace);
  }

  static async prepare(startedBy: StartedBy, flags: ServerFlags, output: Output): Promise<BackgroundStart> {
    const found = Workspace.around(process.cwd());
    await askForTrust(found, flags);
    const background = new BackgroundStart(await withStateMoved(found), startedBy, flags, output);
    background.workspace.createDataDir();
    closeSync(background.log.open());
    return background;
  }

  /** The server's command has no `--trust`, so that `trust --revoke` holds for a service too. */
  get command(): [string, ...string[]] {
    const { host, port, concurrency, cluster, scale = {} } = this.flags;
    return [
      process.execPath,
      ...[...process.execArgv, join(BIN_DIR, 'hookline'), 'up', `--started-by=${this.startedBy}`],
      ...[`--host=${host}`, `--concurrency=${concurrency}`],
      ...(port === undefined ? [] : [`--port=${port}`]),
      ...(cluster ? ['--cluster'] : []),
      ...Object.entries(scale).map(([service, copies]) => `--scale=${service}=${copies}`),
    ];
  }

  /** `launch` may return a way to see how the server's process ended. Otherwise only the log tells of a failure. */
  async start(
    launch: () => (() => string | undefined) | Promise<void>,
  ): Promise<RunningServer & { url: string }> {
    this.logStart = this.log.end();
    const howEnded = await launch();
    const deadline = Date.now() + MAX_START_SECONDS * 1000;
    while (Date.now() < deadline) {
      await sleep(POLL_MS);
      const ending = howEnded?.();
      const servers = await runningServers(this.workspace);
      const server = servers.find(({ startedBy }) => startedBy === this.startedBy);
      if (server?.url !== undefined) return { ...server, url: server.url };
      const lines = this.log.after(this.logStart).lines;
      const hasFailed = howEnded ? ending !== undefined : lines.some((line) => FAILURE.test(line));
      if (!hasFailed) continue;
      const said = lines.map(entryOf).filter(isTrouble).slice(-CAUSE_LINES).map(describeEntry);
      const cause = said.map((line) => line.replace(FAILURE, '')).join('\n');
      throw new HooklineError('unavailable', `Hookline did not start: ${cause || ending}`);
    }
    throw new HooklineError(
      'unavailable',
      `Hookline is not ready after ${MAX_START_SECONDS} s; "hookline logs --follow" shows what it does, and "hookline down" stops it`,
    );
  }

  announce({ url, pid }: RunningServer & { url: string }, fields: object = {}): void {
    const { output, flags, settings, workspace, log } = this;
    for (const entry of log.after(this.logStart).lines.map(entryOf).filter(isTrouble))
      output.note(describeEntry(entry));
    const advice = `It runs in the background as process ${pid}.\n"hookline logs" shows its log, and "hookline down" stops it.`;
    const { text, dashboard } = welcome(url, flags, settings, workspace, advice);
    output.result({ url, pid, dashboard, log: log.path, ...fields }, () => text);
  }
}

export function refuseSecondServer([server]: RunningServer[]): void {
  if (!server) return;
  const state = server.isStopping
    ? 'stopping'
    : server.url === undefined
      ? 'starting'
      : `running at ${server.url}`;
  throw new HooklineError(
    'conflict',
    `Hookline is already ${state}, as process ${server.pid}; "hookline down" stops it`,
  );
}

export async function detach(flags: ServerFlags, output: Output): Promise<void> {
  const background = await BackgroundStart.prepare('detach', flags, output);
  const { workspace, log, command } = background;
  refuseSecondServer(await runningServers(workspace));

  const server = await background.start(() => {
    const [program, ...args] = command;
    const file = log.open();
    let ending: string | undefined;
    // In a session of its own, the server outlives the terminal and gets none of its signals.
    spawn(program, args, { cwd: workspace.root, detached: true, stdio: ['ignore', file, file] })
      .on('error', (error) => (ending = error.message))
      .on(
        'exit',
        (code, signal) => (ending = signal ? `it was killed by ${signal}` : `it exited with code ${code}`),
      );
    return () => ending;
  });
  background.announce(server);
}
