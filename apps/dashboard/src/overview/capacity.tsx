import type { ReactNode } from 'react';
import type { QueueStatus, WorkerStatus } from '#contracts';
import type { Listener } from '#engine/api';
import { machineText, runningText } from '#sdk/wording';
import { counted, number } from '../parts/figures.js';
import { Panel } from '../parts/page.js';
import { Status } from '../parts/status.js';
import { Table } from '../parts/table.js';
import type { Column } from '../parts/table.js';

function count<Key extends string>(key: Key): Column<Record<Key, number>> {
  return {
    kind: 'figure',
    width: 84,
    cell: (item) => <span className={item[key] === 0 ? 'muted' : undefined}>{number(item[key])}</span>,
  };
}

export function Queues({ queues }: { queues: QueueStatus[] }): ReactNode {
  const isBusy = ({ waiting, running }: QueueStatus): boolean => waiting + running > 0;
  const idle = Map.groupBy(
    queues.filter((queue) => !isBusy(queue)),
    ({ workers }) => workers,
  );
  return (
    <Panel title="Workers and backlog">
      <Table
        items={queues.filter(isBusy)}
        keyOf={({ queue }) => queue}
        empty={
          queues.length > 0
            ? 'Nothing is running or waiting.'
            : 'No dispatcher is answering. Start one with "hookline serve hook-dispatcher".'
        }
        columns={{
          Queue: { cell: ({ queue }) => <code>{queue}</code> },
          Workers: {
            kind: 'figure',
            width: 110,
            cell: ({ workers }) => (workers === 0 ? <Status of="no worker" /> : workers),
          },
          Running: count('running'),
          Waiting: count('waiting'),
        }}
      />
      {[...idle].map(([workers, same]) => (
        <footer key={workers}>
          <span className={workers === 0 ? 'warn' : undefined}>
            Idle, with {workers === 0 ? 'no worker' : counted(workers, 'worker')}:{' '}
          </span>
          <code className="muted">{same.map(({ queue }) => queue).join(', ')}</code>
        </footer>
      ))}
    </Panel>
  );
}

export function Workers({ workers }: { workers: WorkerStatus[] }): ReactNode {
  return (
    <Panel title="Machines">
      <Table
        items={workers}
        keyOf={({ service, machine, pid }) => `${service} ${machine} ${pid}`}
        empty="No worker is connected."
        columns={{
          Worker: { width: 170, cell: ({ service }) => <code>{service}</code> },
          Machine: { width: 240, cell: machineText },
          Runs: {
            kind: 'wraps',
            cell: ({ running }) =>
              running.map(runningText).join(', ') || <span className="muted">Nothing</span>,
          },
        }}
      />
    </Panel>
  );
}

export function Listeners({ listeners }: { listeners: Listener[] }): ReactNode {
  return (
    <Panel title="Listeners and lag">
      <Table
        items={listeners}
        keyOf={({ name }) => name}
        empty={`No listeners. "hookline listen NAME 'task:*'" or the SDK starts one.`}
        columns={{
          Listener: { cell: ({ name }) => name },
          Events: { cell: ({ types }) => <code>{types.join(', ')}</code> },
          State: { width: 110, cell: ({ connected }) => <Status of={connected ? 'connected' : 'away'} /> },
          Lag: count('lag'),
          Parked: count('parkedCount'),
        }}
      />
    </Panel>
  );
}
