import { randomUUID } from 'node:crypto';
import { afterAll, expect, it } from '@jest/globals';
import { Secrets } from '#sdk';
import { Workspace } from '#workspace';
import { isRunning, waitFor } from '../../../../../test/harness/processes.js';
import { Repository } from '../../../../../test/harness/repository.js';
import { until } from '../../../../../test/harness/until.js';
import { runProcess } from './run-process.js';
import type { ProcessRequest } from './run-process.js';

const repo = new Repository().create();
afterAll(() => {
  repo.destroy();
});

function newAttempt(signal = new AbortController().signal) {
  const attempt = {
    signal,
    workspace: new Workspace('.'),
    secrets: new Secrets([]),
    env: { HOOKLINE_CAUSE: randomUUID() },
  };
  return (script: string, request: Partial<ProcessRequest> = {}) =>
    runProcess(
      { argv: ['/bin/sh', '-c', script], cwd: repo.root, env: {}, input: '', sandbox: undefined, ...request },
      attempt,
    );
}

it('ends at the exit with all that was written, and lets a background process go on writing', async () => {
  const server = `(${waitFor('go')}; seq 200000 && touch wrote) &`;
  const { stdout, stderr } = await newAttempt()(`${server} seq 100000; printf 'no newline' >&2`);
  expect([stdout.slice(-12), stderr]).toEqual(['99999\n100000', 'no newline']);
  repo.write('go', '');
  await until('the background process to write', () => repo.has('wrote'));
});

it('stops, when asked, what this attempt left holding its output, and nothing of another', async () => {
  const [session, other] = [newAttempt(), newAttempt()];
  const server = 'sleep 300 & echo $!';
  const earlier = await Promise.all([session(server), other(server)]);
  const agent = await session(server, { stopsBackground: true });
  expect([agent, ...earlier].map(({ stdout }) => isRunning(stdout))).toEqual([false, false, true]);
  await other('true', { stopsBackground: true });
});

it('fails with the exit code and the error, though its output stays open', async () => {
  await expect(newAttempt()('yes & echo "Error: no" >&2; exit 3', { stopsBackground: true })).rejects.toThrow(
    'exited with code 3: Error: no',
  );
});

it('reports a stall', async () => {
  const stalled = new AbortController();
  const stall = { timeout: 50, onStall: stalled.abort.bind(stalled) };
  await expect(newAttempt(stalled.signal)('sleep 300', { stall })).rejects.toThrow('was killed by SIGTERM');
});
