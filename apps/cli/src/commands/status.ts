import type { Command } from 'commander';
import { PAUSED, taskSubject } from '#contracts';
import type { Status } from '#contracts';
import { connect } from '#sdk';
import { brief, counted, details, indented, table, when } from '../output/layout.js';
import { paint } from '../output/output.js';
import { waitTable } from '../output/task.js';
import { outputOf } from './command.js';

export function addStatusCommand(program: Command): void {
  program
    .command('status')
    .description('show what is running, what waits, and what needs a person')
    .action(async (_flags: object, command: Command) => {
      const hookline = connect();
      const status = { url: hookline.connection.url, ...(await hookline.status()) };
      outputOf(command).result(status, () => describe(status));
    });
}

function describe({
  url,
  version,
  store,
  bus,
  position,
  hooks,
  queues,
  listeners,
  unsuccessful,
  attention,
  waitingForPerson,
  unattended,
  paused,
  tasks,
}: Status & { url: string }): string {
  const endings = Object.entries(unsuccessful).flatMap(([status, count]) =>
    count > 0 ? `${count} ${status}` : [],
  );
  const head = details({
    server: `${url} (Hookline ${version}, ${store} store, ${bus} bus)`,
    history: counted(position, 'event'),
    hooks,
    paused: paused ? paint.yellow(PAUSED) : undefined,
    executions:
      endings.length > 0
        ? `${endings.join(', ')}; see "hookline executions list --status STATUS"`
        : undefined,
  });
  const load = table(queues, {
    QUEUE: ({ queue }) => queue,
    WORKERS: ({ workers }) => workers,
    RUNNING: ({ running }) => running,
    WAITING: ({ waiting }) => waiting,
  });
  const listening = table(listeners, {
    LISTENER: ({ name }) => name,
    EVENTS: ({ types }) => types.join(', '),
    CONNECTED: ({ connected }) => (connected ? 'yes' : 'no'),
    LAG: ({ lag }) => lag,
    PARKED: ({ parkedCount }) => parkedCount,
  });
  const parked = listeners.flatMap(({ name, parked }) =>
    parked.map(({ type, position, error }) => `${name}: ${type} at ${position}: ${brief(error)}`),
  );
  const idle = unattended.map(
    (task) =>
      `${taskSubject(task.id, task.chainId)} is ${task.status} since ${when(task.updatedAt)}${task.sessionError === undefined ? '' : `; its last session failed: ${brief(task.sessionError, 300)}`}`,
  );
  const needs = Object.entries({
    'Needs attention:': attention,
    'Parked; "hookline replay --listener NAME --parked" sends them again:': parked,
    'Waiting for a person:': waitingForPerson,
    'Tasks with no live session:': idle,
  }).flatMap(([title, lines]) =>
    lines.length === 0 ? [] : [paint.yellow(title), ...lines.map((line) => indented(line))].join('\n'),
  );
  return [
    head,
    ...(queues.length > 0 ? [load] : []),
    ...(listeners.length > 0 ? [listening] : []),
    ...(tasks.length > 0 ? [waitTable(tasks)] : []),
    ...(needs.length > 0 || tasks.some(({ waitingFor }) => waitingFor.needsPerson)
      ? needs
      : ['Nothing is held up.']),
  ].join('\n\n');
}
