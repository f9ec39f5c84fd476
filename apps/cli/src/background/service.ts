import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { execa } from 'execa';
import { HooklineError, messageOf } from '#contracts';
import { loadWorkspace } from '#hooks';
import { shellWord, Workspace } from '#workspace';
import type { Output } from '../output/output.js';
import type { ServerFlags } from '../server/flags.js';
import { launchd } from './launchd.js';
import { runningServers, STOP_MARGIN_SECONDS, stopServer } from './running-servers.js';
import { lastingPath, serviceEnvironment } from './service-environment.js';
import { RESTART_SECONDS } from './service-manager.js';
import type { ServiceManager } from './service-manager.js';
import { BackgroundStart, refuseSecondServer } from './start.js';
import { systemd } from './systemd.js';

export type InstallFlags = ServerFlags & { env?: string[]; start: boolean };

export async function install(flags: InstallFlags, output: Output): Promise<void> {
  const background = await BackgroundStart.prepare('service', flags, output);
  const { workspace, settings, log } = background;
  const command = background.command.map(lastingPath) as typeof background.command;
  if (flags.start)
    refuseSecondServer((await runningServers(workspace)).filter(({ startedBy }) => startedBy !== 'service'));

  const manager = managerOf(workspace);
  const { name, path } = manager;
  const { secrets } = (await loadWorkspace(workspace.root)).config;
  const { leftOut, ...variables } = serviceEnvironment(process.env, flags.env ?? [], secrets);
  const stopSeconds = settings.drainSeconds + STOP_MARGIN_SECONDS;
  const wasInstalled = existsSync(path);
  const { logPath = log.path } = manager;
  log.keepAt(logPath);
  for (const [file, content] of Object.entries(
    manager.files({ command, logPath, stopSeconds, ...variables }),
  )) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content, { mode: 0o600 });
  }
  output.text(`Wrote ${path}`);
  if (leftOut.length > 0)
    output.note(
      `warning: the service will not have this shell's ${leftOut.join(', ')}; if agents or hooks need one, install again with --env NAME`,
    );
  const startLines = manager.start.map((words) => `\n  ${asShellCommand(words)}`).join('');
  if (!flags.start) {
    output.result({ name, path, started: false }, () => `To start it:${startLines}`);
    return;
  }

  // If the manager cannot be reached, the start says so.
  if (wasInstalled) await stopService(manager, workspace);
  const server = await background
    .start(async () => {
      const failure = await run(manager.start);
      if (failure !== undefined) throw new ManagerFailure(failure);
    })
    .catch((error: unknown) => {
      const advice =
        error instanceof ManagerFailure
          ? `The service is written, but not started. Where there is no service manager, use "hookline up --detach". To start it yourself:${startLines}`
          : `The service tries again every ${RESTART_SECONDS} s, until "hookline service uninstall".`;
      throw new HooklineError('unavailable', `${messageOf(error)}\n${advice}`, {
        name,
        path,
        started: false,
      });
    });
  background.announce(server, { name, path, started: true });
  if (manager.advice !== undefined) output.text(manager.advice);
}

class ManagerFailure extends Error {}

export async function uninstall(output: Output): Promise<void> {
  const workspace = Workspace.around(process.cwd());
  const manager = managerOf(workspace);
  const { name, path } = manager;
  const removed = existsSync(path);
  if (removed) {
    const failure = await stopService(manager, workspace);
    if (failure !== undefined) output.note(`warning: ${failure}`);
  }
  for (const file of manager.leaves) rmSync(file, { force: true });
  output.result({ name, path, removed }, () =>
    removed
      ? `Removed ${path}. The history and the log stay.`
      : `No service is installed for ${workspace.root}.`,
  );
}

function managerOf(workspace: Workspace): ServiceManager {
  return process.platform === 'darwin' ? launchd(workspace) : systemd(workspace);
}

/** The server is drained first, since `launchctl` does not wait for it. Returns the manager's failure. */
async function stopService({ stop }: ServiceManager, workspace: Workspace): Promise<string | undefined> {
  for (const server of await runningServers(workspace))
    if (server.startedBy === 'service') await stopServer(server);
  return run(stop);
}

/** Returns what the first command that failed said. */
async function run(commands: string[][]): Promise<string | undefined> {
  for (const [program = '', ...args] of commands) {
    const { failed, code, stderr, shortMessage } = await execa(program, args, { reject: false });
    if (failed)
      return `"${asShellCommand([program, ...args])}" failed: ${code === 'ENOENT' ? `${program} is not installed` : stderr || shortMessage}`;
  }
  return undefined;
}

function asShellCommand(words: string[]): string {
  return words.map(shellWord).join(' ');
}
