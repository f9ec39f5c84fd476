import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { HooklineError } from '#contracts';
import { findServer, setting, Workspace } from '#workspace';
import { LogFile } from '../background/log-file.js';
import { describeEntry, entryOf } from '../background/log-lines.js';
import { runningServers, stopServer } from '../background/running-servers.js';
import type { InstallFlags } from '../background/service.js';
import type { Output } from '../output/output.js';
import { outputOf, wholeNumber, repeated } from './command.js';
import { withUpOptions } from './server.js';

const LOG_LINES = 200;
const FOLLOW_MS = 250;

export function addBackgroundCommands(program: Command): void {
  program
    .command('down')
    .description(
      'stop the server that "up" runs for this workspace, once its running actions have had time to finish',
    )
    .option('--force', 'kill it at once; its running actions are interrupted')
    .hook('preAction', refuseInsideHookline)
    .action((flags: { force?: boolean }, command: Command) => down(flags, outputOf(command)));

  program
    .command('logs')
    .description('show the log of the server that runs, or ran, in the background')
    .option('-f, --follow', 'go on printing lines as they come')
    .option('--limit <n>', 'only the latest n lines', wholeNumber(1, 1e9), LOG_LINES)
    .action((flags: { follow?: boolean; limit: number }, command: Command) => logs(flags, outputOf(command)));

  const service = program
    .command('service')
    .description('have systemd or launchd run Hookline for this workspace')
    .hook('preAction', refuseInsideHookline);

  withUpOptions(service.command('install'))
    .description('start Hookline now, at each login, and again if it fails')
    .option(
      '--env <name>',
      'save this variable of your shell for the service, as PATH and HOOKLINE_* are; may be repeated',
      repeated,
    )
    .option('--no-start', 'only write the files')
    .action(async (flags: InstallFlags, command: Command) =>
      (await import('../background/service.js')).install(flags, outputOf(command)),
    );

  service
    .command('uninstall')
    .description('stop the service and remove it; the history stays')
    .action(async (_flags: object, command: Command) =>
      (await import('../background/service.js')).uninstall(outputOf(command)),
    );
}

/** An action cannot stop its own server, which would wait for that action to end. */
function refuseInsideHookline(): void {
  if (setting('CAUSE') !== undefined)
    throw new HooklineError('forbidden', 'a hook or an agent cannot stop or replace the server that runs it');
}

async function down(flags: { force?: boolean }, output: Output): Promise<void> {
  // A worktree's own server may be starting, or have lost its data folder, and so have no address.
  const own = await runningServers(Workspace.around(process.cwd()));
  const { workspace } = findServer(process.cwd());
  const servers = own.length > 0 ? own : await runningServers(workspace);
  const [first] = servers;
  if (first && !flags.force) output.note(`Stopping; running actions get ${first.drainSeconds} s to finish.`);
  await Promise.all(servers.map((server) => stopServer(server, flags)));

  const pids = servers.map(({ pid }) => pid);
  output.result({ stopped: pids.length > 0, pids }, () => {
    if (!first) return `No "hookline up" is running for ${workspace.root}.`;
    if (first.startedBy !== 'service') return 'Hookline has stopped.';
    const next = flags.force ? 'in a moment' : 'at your next login, or with "hookline service install"';
    return `Hookline has stopped. Its service starts it again ${next}; "hookline service uninstall" removes that.`;
  });
}

async function logs({ follow, limit }: { follow?: boolean; limit: number }, output: Output): Promise<void> {
  // A worktree that has had a server of its own has a log of its own.
  const places = [Workspace.around(process.cwd()), findServer(process.cwd()).workspace];
  const log = places.map((workspace) => new LogFile(workspace)).find(({ exists }) => exists);
  if (!log)
    throw new HooklineError(
      'not-found',
      'there is no log here; "hookline up --detach" and "hookline service install" keep one, and "hookline up" prints its own',
    );

  let read = log.latest(limit);
  if (!follow) {
    const entries = read.lines.map(entryOf);
    output.result(entries, () => entries.map(describeEntry).join('\n'));
    return;
  }
  for (; ; read = log.after(read.place)) {
    for (const entry of read.lines.map(entryOf)) output.result(entry, () => describeEntry(entry));
    await sleep(FOLLOW_MS);
  }
}
