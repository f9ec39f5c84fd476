import { setTimeout as sleep } from 'node:timers/promises';
import type { Program } from '../harness/program.js';
import type { TcpProxy } from '../harness/proxy.js';
import { until } from '../harness/until.js';
import { LEASE_SECONDS, PATIENCE_MS, REMOTE_WORKERS } from './system.js';
import type { System } from './system.js';

export interface Fault {
  /** How many of every 200 faults in a long run are of this kind. */
  share: number;
  /** The parts that it may strike. A part has one fault at a time. */
  parts: string[];
  /** Does its harm, and resolves when the part is back. `chance`, from 0 to 999, picks a copy and a duration. */
  strike: (system: System, part: string, chance: number) => Promise<unknown>;
}

const SERVICES = [
  ...['orchestrator', 'event-store', 'hook-dispatcher', 'watcher'],
  ...['command-worker', 'agent-spawner', 'git-worker', 'messenger'],
  ...REMOTE_WORKERS,
];

export function oneOf<Item>(items: Item[], chance: number): Item {
  const item = items[chance % items.length];
  if (item === undefined) throw new Error('there is nothing to choose from');
  return item;
}

async function freeze(victim: Pick<Program, 'signal'>, ms: number): Promise<void> {
  victim.signal('SIGSTOP');
  await sleep(ms);
  victim.signal('SIGCONT');
}

function kill(service: string, share = 1): Fault {
  const strike: Fault['strike'] = async (system, _, chance) => {
    const began = Date.now();
    await oneOf(system.hookline.live(service), chance).stop('SIGKILL');
    await system.restart(service);
    if (service === 'up') system.downtimes.push([began, Date.now()]);
  };
  return { share, parts: [service], strike };
}

const leads = ({ stderr }: Program) =>
  stderr.lastIndexOf('dispatcher has taken over') >= stderr.lastIndexOf('dispatcher is standing by');

/** Puts the active dispatcher out of action until its standby has taken over. */
function handOver(signal: 'SIGKILL' | 'SIGSTOP'): Fault {
  const strike: Fault['strike'] = async (system, service) => {
    const [active, standby] = await until('one dispatcher to lead and one to stand by', () => {
      const live = system.hookline.live(service);
      const pair = [live.find(leads), live.find((each) => !leads(each))] as const;
      return pair[0] && pair[1] && ([pair[0], pair[1]] as const);
    });
    active.signal(signal);
    await until('the standby to take over', () => leads(standby), PATIENCE_MS);
    if (signal === 'SIGSTOP') active.signal('SIGCONT');
    else await system.restart(service);
  };
  return { share: 1, parts: ['hook-dispatcher'], strike };
}

/** Kills every node of a server, or one, and starts it again. `destroy` also deletes its data. */
function outage(name: 'postgres' | 'nats', how: 'stop' | 'destroy', nodes: 'all' | 'one', share = 1): Fault {
  const strike: Fault['strike'] = async ({ servers }, _, chance) => {
    const victims = nodes === 'all' ? servers[name] : [oneOf(servers[name], chance)];
    await Promise.all(victims.map((server) => server[how]()));
    await sleep(500 + chance);
    await Promise.all(victims.map((server) => server.start()));
  };
  return { share, parts: [name], strike };
}

/** Strikes a proxy that has connections. */
function onConnections(
  name: keyof System['proxies'],
  share: number,
  harm: (proxy: TcpProxy, chance: number) => unknown,
): Fault {
  const strike: Fault['strike'] = async ({ proxies }, _, chance) => {
    const inUse = () =>
      oneOf(
        proxies[name].filter(({ isInUse }) => isInUse),
        chance,
      );
    await harm(await until(`a connection to ${name}`, inUse, PATIENCE_MS), chance);
  };
  return { share, parts: [`connections to ${name}`], strike };
}

const cut = (proxy: TcpProxy) => proxy.cut();

/** What is sent meanwhile is lost, and the connections break afterwards. */
function silenceFor(leastMs: number) {
  return async (proxy: TcpProxy, chance: number) => {
    proxy.silence();
    await sleep(leastMs + chance);
    proxy.restore();
    proxy.cut();
  };
}

/** Those that stop all work for seconds are rare, so that work gets through between them. */
export const FAULTS = {
  'kill up': kill('up', 0),
  'kill the orchestrator': kill('orchestrator'),
  'kill the event-store': kill('event-store'),
  'kill the watcher': kill('watcher', 2),
  'kill a command-worker': kill('command-worker', 3),
  'kill the messenger': kill('messenger', 2),
  'kill an agent-spawner': kill('agent-spawner', 3),
  'kill the git-worker': kill('git-worker', 3),
  'kill the remote agent-spawner': kill('remote agent-spawner', 2),
  'kill the remote git-worker': kill('remote git-worker', 2),
  'kill the active dispatcher': handOver('SIGKILL'),
  'freeze the active dispatcher': handOver('SIGSTOP'),
  'freeze a worker past its lease': {
    share: 6,
    parts: ['command-worker', 'agent-spawner', 'git-worker', ...REMOTE_WORKERS],
    strike: ({ hookline }, service, chance) =>
      freeze(oneOf(hookline.live(service), chance), (LEASE_SECONDS + 3) * 1000),
  },
  'pause a service': {
    share: 54,
    parts: SERVICES,
    strike: ({ hookline }, service, chance) => freeze(oneOf(hookline.live(service), chance), 200 + chance),
  },
  'pause a NATS node': {
    share: 13,
    parts: ['nats'],
    strike: ({ servers }, _, chance) => freeze(oneOf(servers.nats, chance), 500 + chance),
  },
  'kill a NATS node': outage('nats', 'stop', 'one', 16),
  'kill every NATS node': outage('nats', 'stop', 'all'),
  'wipe NATS': outage('nats', 'destroy', 'all'),
  'restart PostgreSQL': outage('postgres', 'stop', 'all'),
  'cut connections to a NATS node': onConnections('nats', 36, cut),
  'cut connections to PostgreSQL': onConnections('postgres', 14, cut),
  'cut connections to the API': onConnections('api', 16, cut),
  'drop packets to a NATS node': onConnections('nats', 9, silenceFor(200)),
  // Long enough for the clients to give up on the node by themselves.
  'silence a NATS node': onConnections('nats', 1, silenceFor(7000)),
  'drop packets to PostgreSQL': onConnections('postgres', 4, silenceFor(100)),
  'drop packets to the API': onConnections('api', 7, silenceFor(200)),
} satisfies Record<string, Fault>;

export type FaultName = keyof typeof FAULTS;
