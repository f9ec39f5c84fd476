import { setTimeout as sleep } from 'node:timers/promises';
import type { Deployment } from '../harness/deployment.js';
import type { Program } from '../harness/program.js';
import { until } from '../harness/until.js';

export const LEASE_SECONDS = 3;

/** Does its harm, and resolves when every process is back. It may return a measurement to print. */
export type Fault = (hookline: Deployment) => Promise<string | undefined> | Promise<void>;

const leads = ({ stderr }: Program) =>
  stderr.lastIndexOf('dispatcher has taken over') >= stderr.lastIndexOf('dispatcher is standing by');

/** Puts the active dispatcher out of action, and times its standby. */
async function handOver(hookline: Deployment, signal: 'SIGKILL' | 'SIGSTOP') {
  const [active, standby] = await until('one dispatcher to lead and one to stand by', () => {
    const live = hookline.live('hook-dispatcher');
    const pair = [live.find(leads), live.find((each) => !leads(each))] as const;
    return pair[0] && pair[1] && ([pair[0], pair[1]] as const);
  });
  const begin = performance.now();
  active.signal(signal);
  await until('the standby to take over', () => leads(standby));
  const seconds = ((performance.now() - begin) / 1000).toFixed(1);
  if (signal === 'SIGSTOP') active.signal('SIGCONT');
  else await hookline.serve('hook-dispatcher');
  return `the standby took over after ${seconds} s`;
}

function kill(service: string): Fault {
  return (hookline) => hookline.crash(service);
}

function outage(server: 'postgres' | 'nats', how: 'stop' | 'destroy'): Fault {
  return async ({ servers }) => {
    await servers[server][how]();
    await sleep(2000);
    await servers[server].start();
  };
}

export const FAULTS = {
  'kill up': kill('up'),
  'kill the orchestrator': kill('orchestrator'),
  'kill the event-store': kill('event-store'),
  'kill the watcher': kill('watcher'),
  'kill a command-worker': kill('command-worker'),
  'kill the messenger': kill('messenger'),
  'kill the agent-spawner': kill('agent-spawner'),
  'kill the git-worker': kill('git-worker'),
  'kill the active dispatcher': (hookline) => handOver(hookline, 'SIGKILL'),
  'freeze the active dispatcher': (hookline) => handOver(hookline, 'SIGSTOP'),
  'freeze a command-worker': async (hookline) => {
    const worker = hookline.running('command-worker');
    worker.signal('SIGSTOP');
    await sleep((LEASE_SECONDS + 3) * 1000);
    worker.signal('SIGCONT');
  },
  'restart PostgreSQL': outage('postgres', 'stop'),
  'restart NATS': outage('nats', 'stop'),
  'wipe NATS': outage('nats', 'destroy'),
} satisfies Record<string, Fault>;

export type FaultName = keyof typeof FAULTS;
