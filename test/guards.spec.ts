import { expect, it } from '@jest/globals';
import { inEachMode } from './harness/in-each-mode.js';
import { waitFor } from './harness/processes.js';
import { until } from './harness/until.js';

const guard = (chainId: string, command: string, trigger = 'task:submit') =>
  `  - { name: guard-${chainId}, trigger: ${trigger}, timing: before, when: { chainId: ${chainId} }, actions: [{ type: command, command: "${command}" }] }`;

const HOOKS = `
hooks:
${guard('TESTED', 'cat > event.json; echo 1 test failed; test -e mended')}
${guard('SLOW', `echo {{taskId}} >> slow.log; ${waitFor('go-{{taskId}}')}`)}
${guard('NESTED', 'true')}
${guard('REFUSING', 'false')}
${guard('SELFISH', 'hookline task submit {{taskId}}')}
${guard('RETRIED', 'test -e second || { touch second; false; }')}
${guard('WHOLE', 'echo not yet; test -e whole', '[chain:complete, chain:approve]')}
${guard('STALE', `touch merging; ${waitFor('never')}`, 'chain:approve')}
  - { trigger: task:start, when: { chainId: NESTED }, actions: [{ type: command, command: "hookline task submit {{taskId}}" }] }
  - trigger: task:start
    when: { chainId: RETRIED }
    actions: [{ type: task_transition, transition: submit, retry: { attempts: 2, backoff: 0 } }]
`;
const options = {
  files: { '.hookline/hooks.yaml': HOOKS },
  flags: ['--concurrency', '1'],
  env: { HOOKLINE_LEASE_SECONDS: '3' },
};

inEachMode({ ...options, quickly: 'distributed' }, (hookline) => {
  const { repo } = hookline;
  const start = async (chainId: string, id = 'a') => {
    await hookline.api.tasks.add({ id, chainId });
    return (await hookline.api.tasks.transition(`${chainId}/${id}`, 'start')).events;
  };
  const statusOf = async (name: string) => (await hookline.api.tasks.get(name)).status;
  const submissions = async (subject: string) =>
    (await hookline.api.events.list({ subject, type: 'task:submitted' })).items;

  it('refuses a transition with the failing output, and lets it through once mended', async () => {
    await start('TESTED');
    expect(await repo.run(['task', 'submit', 'TESTED/a'])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(
        'cannot submit task TESTED/a: guard "guard-TESTED" failed (command: exited with code 1)\n1 test failed',
      ),
    });
    expect([await statusOf('TESTED/a'), await submissions('TESTED/a')]).toEqual(['in-progress', []]);
    expect(JSON.parse(repo.read('event.json'))).toMatchObject({
      type: 'task:submitted',
      data: { taskId: 'a' },
    });

    repo.write('mended', '');
    expect(await repo.run(['task', 'submit', 'TESTED/a'])).toMatchObject({
      exitCode: 0,
      stdout: 'Task TESTED/a is in-review.',
    });
    expect(await submissions('TESTED/a')).toMatchObject([{ user: 'Zoë Tester', chaindepth: 0 }]);
    expect(await hookline.api.hooks.get('guard-TESTED')).toMatchObject({
      executionCount: 1,
      timing: 'before',
    });
  });

  it('joins the same request, refuses a rival, takes no slot, and goes on when its caller hangs up', async () => {
    await Promise.all([start('SLOW', 'a'), start('SLOW', 'b')]);
    const callers = ['a', 'a', 'b'].map((id) => repo.launch(['task', 'submit', `SLOW/${id}`]));
    await Promise.all(callers.map((caller) => caller.says(/Waiting for guard "guard-SLOW"/)));
    await until('both guards, on a worker with one slot', () => repo.lines('slow.log').length === 2);
    await expect(hookline.api.tasks.transition('SLOW/a', 'block')).rejects.toMatchObject({
      details: { status: 409 },
    });
    await callers[2]?.stop('SIGKILL');

    for (const id of ['a', 'b']) repo.write(`go-${id}`, '');
    expect(await Promise.all(callers.slice(0, 2).map(({ exited }) => exited))).toEqual([0, 0]);
    await until('the forsaken request', async () => (await statusOf('SLOW/b')) === 'in-review');
    expect([repo.lines('slow.log').length, (await submissions('SLOW/a')).length]).toEqual([2, 1]);
  });

  it('does not wait behind the hook that asks, which holds the subject and the only slot', async () => {
    expect(await hookline.settled(...(await start('NESTED')))).toMatchObject([{ status: 'succeeded' }]);
    expect(await submissions('NESTED/a')).toMatchObject([{ chaindepth: 1 }]);
  });

  it('refuses a guard that would wait for itself', async () => {
    await start('SELFISH');
    await expect(hookline.api.tasks.transition('SELFISH/a', 'submit')).rejects.toThrow(
      'a guard cannot move SELFISH/a',
    );
  });

  it('is asked again when an action that it refused is retried', async () => {
    expect(await hookline.settled(...(await start('RETRIED')))).toMatchObject([
      { status: 'succeeded', actions: [{ attempts: 2 }] },
    ]);
  });

  it('is not retried by hand, since it runs only for a transition that is being asked for', async () => {
    const { tasks, executions } = hookline.api;
    await start('REFUSING');
    await expect(tasks.transition('REFUSING/a', 'submit')).rejects.toThrow('guard "guard-REFUSING" failed');
    await tasks.transition('REFUSING/a', 'block', 'do not ship');
    const [failed] = await hookline.executions('guard-REFUSING');
    await expect(executions.retry(failed?.executionId ?? '')).rejects.toThrow(
      'ask again with "hookline task submit REFUSING/a"',
    );
    expect(await hookline.executions('guard-REFUSING')).toEqual([failed]);
  });

  it("holds the approval that would complete a chain, and the chain's own", async () => {
    const { tasks, chains } = hookline.api;
    await start('WHOLE');
    await tasks.transition('WHOLE/a', 'submit');
    await expect(tasks.transition('WHOLE/a', 'approve')).rejects.toMatchObject({
      details: { guards: [{ output: 'not yet' }] },
    });
    repo.write('whole', '');
    await tasks.transition('WHOLE/a', 'approve');
    expect(await chains.transition('WHOLE', 'approve')).toMatchObject({ review: 'approved' });
    expect(await hookline.executions('guard-WHOLE')).toHaveLength(3);
  });

  it("stops a chain's guard when one of its tasks is reopened", async () => {
    const { tasks, chains } = hookline.api;
    await start('STALE');
    for (const verb of ['submit', 'approve'] as const) await tasks.transition('STALE/a', verb);
    await Promise.all([
      expect(chains.transition('STALE', 'approve')).rejects.toThrow(
        'it changed while guard "guard-STALE" ran',
      ),
      until('the guard', () => repo.has('merging')).then(() => tasks.transition('STALE/a', 'reopen')),
    ]);
    expect(await hookline.executions('guard-STALE')).toMatchObject([{ status: 'cancelled' }]);
  });

  it('is not bypassed by a crash: a guard that was cut off refuses, and its caller hears of it', async () => {
    await start('SLOW', 'c');
    const caller = repo.launch(['task', 'submit', 'SLOW/c']);
    await Promise.all([
      caller.says(/Waiting for guard/),
      until('the guard', () => repo.lines('slow.log').includes('c')),
    ]);
    if (hookline.mode === 'distributed') await hookline.crash('orchestrator');
    await hookline.crash('command-worker');
    expect([await caller.exited, caller.stderr]).toEqual([
      1,
      expect.stringContaining('guard "guard-SLOW" was interrupted'),
    ]);
    expect([await statusOf('SLOW/c'), repo.lines('slow.log').length]).toEqual(['in-progress', 3]);
  });

  it('tells control when one is changed or removed, and not when it only moves', async () => {
    await hookline.define(
      'hooks.yaml',
      HOOKS.replace('test -e mended', 'true').replace(/.*guard-NESTED.*\n/, ''),
    );
    const told = await until('both notices', async () => {
      const { items } = await hookline.api.messages.list('control');
      return items.length >= 2 && items;
    });
    expect(told.map(({ content }) => content)).toEqual([
      'Guard "guard-NESTED" was removed from .hookline/hooks.yaml.',
      'Guard "guard-TESTED" was changed in .hookline/hooks.yaml: actions.',
    ]);
  });
});
