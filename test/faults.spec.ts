import { beforeAll, describe, expect, it } from '@jest/globals';
import { execa } from 'execa';
import { sendSignal } from '#workspace';
import { violations } from './faults/checker.js';
import type { Evidence } from './faults/evidence.js';
import { FORGERIES } from './faults/forgeries.js';
import { runWithFaults } from './faults/run.js';
import { AGENT } from './faults/task-load.js';
import { Repository } from './harness/repository.js';

// The short form of `npm run test:faults`.

it('keeps its promises under load, through lost connections, a killed worker and a wiped NATS', async () => {
  const { found } = await runWithFaults({
    mode: 'distributed',
    faults: [
      'kill a command-worker',
      'cut connections to PostgreSQL',
      'drop packets to a NATS node',
      'wipe NATS',
    ],
    seed: 1,
    eventsPerSecond: 4,
  });
  expect(found).toEqual([]);
});

describe('a task and events, through a kill of the one process', () => {
  let evidence: Evidence;
  beforeAll(async () => {
    ({ evidence } = await runWithFaults({
      mode: 'embedded',
      faults: ['kill up'],
      seed: 1,
      eventsPerSecond: 2,
      tasks: 1,
    }));
  });

  it('keeps its promises', () => {
    expect(violations(evidence)).toEqual([]);
  });

  it.each(FORGERIES)('would be found out if %s', (_, violation, forge) => {
    const forged = structuredClone(evidence);
    forge(forged);
    expect(violations(forged)).toContainEqual(expect.stringMatching(violation));
  });
});

it('has agents that notice a process of their predecessor', async () => {
  const repo = new Repository().create();
  const env = { ...repo.env, HOOKLINE_TASK: 't1', HOOKLINE_ROLE: 'impl' };
  const groups: number[] = [];
  const runAgent = async () => {
    const agent = execa('sh', ['-c', AGENT], { env, detached: true, stdio: 'ignore' });
    groups.push(Number(agent.pid));
    await agent;
    return repo.lines('../overlaps');
  };
  try {
    expect([await runAgent(), await runAgent()]).toEqual([[], ['t1 impl']]);
  } finally {
    for (const group of groups) sendSignal(-group, 'SIGKILL');
    repo.destroy();
  }
});
