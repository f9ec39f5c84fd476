import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from '@jest/globals';
import { sized } from './harness/full-run.js';
import { inEachMode } from './harness/in-each-mode.js';
import { isRunning, waitFor } from './harness/processes.js';
import { until } from './harness/until.js';

const HOOKS = `
hooks:
  - trigger: job:plain
    actions: [{ type: command, command: "echo $$ >> {{log}}; ${waitFor('{{gate}}')}" }]
  - trigger: job:retried
    actions: [{ type: command, command: "echo $$ >> {{log}}; ${waitFor('{{gate}}')}", retry: { attempts: 2, backoff: 0 } }]
  - trigger: job:timed
    actions: [{ type: command, command: "echo $$ >> {{log}}; ${waitFor('{{gate}}')}", timeout: 4500ms }]
  - trigger: job:agent
    actions: [{ type: spawn_agent, role: slow, wait: true }]
  - name: safe
    trigger: job:safe
    actions:
      - { type: file_move, from: "in/{{n}}", to: out/ }
      - { type: post_message, target: tally, content: "{{n}}" }
      - { type: task_transition, transition: start, taskId: "t{{n}}" }
`;
const CONFIG = `{ roles: { slow: { runner: slow } }, runners: { slow: { command: "echo $$ >> agent.log; ${waitFor('never')}; :" } } }`;
const options = {
  files: { '.hookline/hooks.yaml': HOOKS, '.hookline/config.yaml': CONFIG },
  env: { HOOKLINE_LEASE_SECONDS: '3', HOOKLINE_DRAIN_SECONDS: '3' },
};

inEachMode({ ...options, quickly: 'distributed' }, (hookline) => {
  const { repo } = hookline;
  const emit = (type: string, log: string, gate: string) =>
    hookline.api.emit({ type, subject: log, data: { log, gate } });

  it('after a kill mid-action, shows it as interrupted or retries it as told, and goes on with the subject', async () => {
    const plain = [await emit('job:plain', 'plain', 'never'), await emit('job:plain', 'plain', '.')];
    const retried = await emit('job:retried', 'retried', 'go');
    await until('both commands', () => repo.has('plain') && repo.has('retried'));

    await hookline.crash('command-worker');
    await until(
      'the orphans to end',
      () => ![repo.lines('plain')[0], repo.lines('retried')[0]].some((pid) => isRunning(pid ?? '')),
    );
    repo.write('go', '');
    expect(await hookline.settled(...plain, retried)).toMatchObject([
      { status: 'interrupted', error: 'command: its worker stopped answering' },
      { status: 'succeeded' },
      { status: 'succeeded', actions: [{ attempts: 2 }] },
    ]);
    expect([repo.lines('plain').length, repo.lines('retried').length]).toEqual([2, 2]);
  });

  it('fails a session whose worker is killed, and resumes the action that waited without spawning another', async () => {
    const event = await hookline.api.emit({ type: 'job:agent' });
    await until('the agent', () => repo.has('agent.log'));
    await hookline.crash('agent-spawner');
    expect(await hookline.settled(event)).toMatchObject([{ status: 'failed', actions: [{ attempts: 2 }] }]);
    expect((await hookline.api.sessions.list()).items).toMatchObject([
      { status: 'failed', error: 'its worker stopped answering' },
    ]);
    expect(repo.lines('agent.log').map(isRunning)).toEqual([false]);
  });

  it('gives safe actions their effect exactly once when every process is killed with work queued', async () => {
    const numbers = Array.from({ length: sized({ quick: 60, full: 120 }) }, (_, n) => n);
    for (const n of numbers) repo.write(`in/${n}`, '');
    await Promise.all(numbers.map((n) => hookline.api.tasks.add({ id: `t${n}` })));
    await Promise.all(
      numbers.map((n) => hookline.api.emit({ type: 'job:safe', subject: `lane-${n % 4}`, data: { n } })),
    );
    await until('some of the work', () => repo.has('out/0'));

    await hookline.crashAll(() => {
      expect(numbers.filter((n) => repo.has(`in/${n}`))).not.toEqual([]);
    });
    await hookline.idle();

    expect((await hookline.executions('safe')).map(({ status }) => status)).toEqual(
      numbers.map(() => 'succeeded'),
    );
    expect(numbers.filter((n) => !repo.has(`out/${n}`))).toEqual([]);
    const tally = (await hookline.api.messages.list('tally', { limit: 1000 })).items.map(({ content }) =>
      Number(content),
    );
    expect(tally.toSorted((a, b) => a - b)).toEqual(numbers);
    expect((await hookline.api.tasks.list({ status: 'in-progress', limit: 1000 })).items).toHaveLength(
      numbers.length,
    );
  });

  it('counts no time towards a timeout while every process is stopped, as on a sleeping laptop @slow', async () => {
    const event = await emit('job:timed', 'asleep', 'woken');
    await until('the command', () => repo.has('asleep'));
    const programs = hookline.programs.filter(({ program }) => !program.hasExited);
    for (const { program } of programs) program.signal('SIGSTOP');
    await sleep(5000);
    for (const { program } of programs) program.signal('SIGCONT');
    await hookline.api.status();
    repo.write('woken', '');
    expect(await hookline.settled(event)).toMatchObject([{ status: 'succeeded' }]);
  });

  it('on SIGTERM lets an action finish, interrupts one that outlasts the drain, and exits 0', async () => {
    const events = [
      await emit('job:plain', 'brief', 'stopping'),
      await emit('job:plain', 'endless', 'never'),
    ];
    await until('both commands', () => repo.has('brief') && repo.has('endless'));
    const worker = hookline.running('command-worker');
    worker.signal('SIGTERM');
    await worker.says(/waiting up to/);
    repo.write('stopping', '');
    expect(await worker.exited).toBe(0);

    await hookline.serve(hookline.mode === 'embedded' ? 'up' : 'command-worker');
    expect(await hookline.settled(...events)).toMatchObject([
      { status: 'succeeded' },
      { status: 'interrupted', error: 'command: its worker was shut down' },
    ]);
  });
});
