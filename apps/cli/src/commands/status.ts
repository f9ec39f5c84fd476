import type { Command } from 'commander';
import type { Status } from '#attention/api';
import { notInForceText, PAUSED, taskNamedIn } from '#contracts';
import { connect } from '#sdk';
import { costText, counted, machineText, runningText } from '#sdk/wording';
import { attentionList } from '../output/attention.js';
import { details, section, table } from '../output/layout.js';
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

function describe(status: Status & { url: string }): string {
  const { url, version, store, bus, position, hooks, paused, queues, listeners, tasks, needsYou } = status;
  const busy = queues.filter(({ running, waiting }) => running + waiting > 0);
  const head = details({
    server: `${url} (Hookline ${version}, ${store} store, ${bus} bus)`,
    history: counted(position, 'event'),
    hooks,
    definitions: status.notInForce.length > 0 ? paint.yellow(notInForceText(status.notInForce)) : undefined,
    queues: `${busy.length} with work, ${queues.length - busy.length} idle`,
    paused: paused ? paint.yellow(PAUSED) : undefined,
    'cost today': costText(status),
  });
  const load = table(busy, {
    QUEUE: ({ queue }) => queue,
    WORKERS: ({ workers }) => workers,
    RUNNING: ({ running }) => running,
    WAITING: ({ waiting }) => waiting,
  });
  const machines = table(status.workers, {
    WORKER: ({ service }) => service,
    MACHINE: machineText,
    RUNS: ({ running }) => running.map(runningText).join(', '),
  });
  const listening = table(listeners, {
    LISTENER: ({ name }) => name,
    EVENTS: ({ types }) => types.join(', '),
    CONNECTED: ({ connected }) => (connected ? 'yes' : 'no'),
    LAG: ({ lag }) => lag,
    PARKED: ({ parkedCount }) => parkedCount,
  });
  const listed = new Set(needsYou.map(taskNamedIn));
  const others = tasks.filter(({ subject }) => !listed.has(subject));
  return [
    head,
    ...(busy.length > 0 ? [load] : []),
    ...(bus === 'nats' && status.workers.length > 0 ? [machines] : []),
    ...(listeners.length > 0 ? [listening] : []),
    ...(others.length > 0 ? [waitTable(others)] : []),
    ...(needsYou.length > 0
      ? section(paint.yellow('Needs you'), attentionList(needsYou))
      : ['Nothing is held up.']),
  ].join('\n\n');
}
