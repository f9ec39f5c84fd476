import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { transformFileSync } from '@swc/core';
import fc from 'fast-check';
import { connect } from 'nats';
import pg from 'pg';
import { hasCode, TASK_VERBS } from '#contracts';
import type { HooklineEvent } from '#contracts';
import type { Execution, Page } from '#engine/api';
import type { Backtest } from '#history/api';
import { collect } from '#sdk';
import type { Hookline, ListenOptions, ListQuery, Subscription } from '#sdk';
import { PACKAGE_DIR } from '#workspace';
import { Deployment } from './harness/deployment.js';
import type { Mode } from './harness/deployment.js';
import { modesOf } from './harness/in-each-mode.js';
import { waitFor } from './harness/processes.js';
import type { Program } from './harness/program.js';
import { until } from './harness/until.js';

const SHIP = `
- name: ship
  trigger: order:paid
  when: { country: [NO, SE] }
  actions:
    - { type: command, id: label, command: 'echo {{n}} | tee -a shipped' }
    - { type: post_message, target: depot, content: 'Ship {{n}}: {{steps.label.stdout}}' }
`;
const files = {
  '.gitignore': '*\n!made.txt',
  '.hookline/config.yaml': `
    roles: { review: { runner: paid } }
    runners: { paid: { type: claude, command: [sh, claude.sh] } }`,
  'claude.sh': `cat >/dev/null; echo '{"type":"result","subtype":"success","is_error":false,"result":"ok","total_cost_usd":0.25}'`,
  '.hookline/hooks/ship.yaml': SHIP,
  '.hookline/workflows/two.yaml': 'stages: [{ name: a, gate: human_approval }, { name: b }]',
  '.hookline/hooks.yaml': `
    - { name: idle, enabled: false, trigger: 'order:*', actions: [{ type: command, command: 'true' }] }
    - { name: notice, trigger: 'task:*', when: { chainId: 'R*' }, actions: [{ type: post_message, target: log, content: '{{triggerType}}' }] }
    - { name: mendable, trigger: mend, actions: [{ type: command, command: 'echo >> first' }, { type: command, command: 'test -e mended' }] }
    - { name: licences, trigger: audit, actions: [{ type: custom, handler: check-licences, params: { licences: '{{licences}}' } }] }
    - { name: outside, trigger: call, actions: [{ type: custom, handler: slow, params: { n: '{{n}}' } }] }
    - { name: stuck, trigger: stick, actions: [{ type: command, command: 'echo >> stuck; ${waitFor('unstuck')}' }] }
    - name: on-submit
      trigger: task:submit
      when: { chainId: traced }
      actions:
        - { type: command, command: 'echo > made.txt' }
        - { type: git, operation: commit, messageTemplate: Made }
        - { type: agent, command: Review, role: review }
        - { type: task_transition, transition: approve }
  `,
};

/** All that the read models answer. */
async function answers(api: Hookline) {
  const lists = [
    api.tasks.list,
    api.chains.list,
    api.workflows.list,
    api.sessions.list,
    api.executions.list,
    api.hooks.list,
  ];
  const inboxes = ['log', 'depot', 'control'].map(
    (target) => (page: ListQuery) => api.messages.list(target, page),
  );
  return Promise.all(
    [...lists, ...inboxes].map(
      async (list) => (await collect(list as (page: ListQuery) => Promise<Page<unknown>>)).items,
    ),
  );
}

describe.each(modesOf('embedded'))('%s', (mode: Mode) => {
  const hookline = new Deployment(mode, { files, usesGit: true });
  const { repo } = hookline;
  const [subscriptions, programs]: [Subscription[], Program[]] = [[], []];
  const cli = async <Answer>(...args: string[]) =>
    JSON.parse((await repo.run([...args, '--json'])).stdout) as Answer;
  const emit = (type: string, ...numbers: number[]) =>
    hookline.api.emit(numbers.map((n) => ({ type, data: { n } })));
  const listener = async (name: string) =>
    (await hookline.api.status()).listeners.find((each) => each.name === name);
  const listen = async (
    name: string,
    types: string,
    onEvent: (event: HooklineEvent) => unknown,
    options?: ListenOptions,
  ) => {
    const subscription = hookline.api.listen(name, types, onEvent, { onError: () => undefined, ...options });
    subscriptions.push(subscription);
    await subscription.ready;
    return subscription;
  };
  const example = (path: string, env = {}) => {
    const program = repo.launchScript(path.startsWith('/') ? path : join(PACKAGE_DIR, 'examples', path), env);
    programs.push(program);
    return program;
  };

  beforeAll(() => hookline.start());
  afterEach(async () => {
    await Promise.all([
      ...subscriptions.splice(0).map((each) => each.close()),
      ...programs.splice(0).map((each) => each.stop('SIGKILL')),
    ]);
  });
  afterAll(() => hookline.destroy());

  describe('a listener', () => {
    it('gets each event in order, from where it stopped, and through a restart of the server', async () => {
      const got: unknown[] = [];
      await emit('tick:a', 0);
      const first = await listen('ticks', 'tick:*', ({ data }) => got.push(data.n));
      await Promise.all([emit('tick:a', 1, 2), emit('other', 9)]);
      await until('two events', () => got.length === 2);
      await first.close();
      await emit('tick:b', 3, 4);
      expect(await listener('ticks')).toMatchObject({ connected: false, lag: 2 });

      await listen('ticks', 'tick:*', ({ data }) => got.push(data.n));
      await until('the rest', () => got.length === 4);
      await hookline.crash('orchestrator');
      await emit('tick:a', 5);
      await until('the last', () => got.length === 5);
      expect(got).toEqual([1, 2, 3, 4, 5]);
    });

    it('shares a name with a second copy, which takes over from one that is killed @slow', async () => {
      const shell = repo.launch(['listen', 'shared', 'tock', '--json']);
      programs.push(shell);
      await shell.says(/Listening as shared/);
      const got: unknown[] = [];
      await listen('shared', 'tock', ({ data }) => got.push(data.n));
      await emit('tock', 1, 2, 3);
      await until('them to be acknowledged', async () => (await listener('shared'))?.lag === 0);
      await shell.stop('SIGKILL');
      await emit('tock', 4);
      await until('the second copy', () => got.length > 0);
      expect([
        shell.stdout
          .trim()
          .split('\n')
          .map((line) => (JSON.parse(line) as HooklineEvent).data.n),
        got,
      ]).toEqual([[1, 2, 3], [4]]);
    });

    it('parks an event that keeps failing, goes on, and gets it again in a replay', async () => {
      const tried: unknown[] = [];
      let isBroken = true;
      const { items } = await emit('coin', 1, 2, 3);
      const onCoin = ({ data }: HooklineEvent) => {
        tried.push(data.n);
        if (data.n === 2 && isBroken) throw new Error('bad coin');
      };
      await listen('coins', 'coin', onCoin, { from: 'beginning', attempts: 3, backoff: 1 });
      const caughtUp = () => until('it to catch up', async () => (await listener('coins'))?.lag === 0);
      await caughtUp();
      expect(tried.splice(0)).toEqual([1, 2, 2, 2, 3]);
      expect((await repo.run(['status'])).stdout).toContain(
        `Listener coins gave up on coin at ${items[1]?.position}: bad coin`,
      );

      isBroken = false;
      expect(await cli('replay', '--listener', 'coins', '--parked')).toMatchObject([{ id: items[1]?.id }]);
      await caughtUp();
      await hookline.api.history.replay({ listener: 'coins', from: items[1]?.position });
      await caughtUp();
      expect([tried, await listener('coins')]).toMatchObject([[2, 2, 3], { parkedCount: 0 }]);
    });

    it('ends on a refusal', async () => {
      await expect(hookline.api.listen('x', 'no such type', () => undefined).done).rejects.toThrow(
        'must be an event type',
      );
    });
  });

  describe('a handler of the SDK', () => {
    it('is waited for, and runs no more calls at once than it is allowed', async () => {
      const { items } = await emit('call', 1, 2, 3);
      await until('the advice', async () =>
        (await hookline.executions('outside'))[0]?.waiting?.includes('serve it with the SDK'),
      );
      expect((await repo.run(['doctor'])).stdout).toContain('✗ handler slow');
      const calls: { n: unknown; end: (value: unknown) => void; signal: AbortSignal }[] = [];
      subscriptions.push(
        hookline.api.handle(
          'slow',
          ({ n }, { signal }) => new Promise((end) => calls.push({ n, end, signal })),
          { concurrency: 2 },
        ),
      );
      await until('two calls', () => calls.length === 2);
      expect((await repo.run(['doctor'])).stdout).toContain('✓ handler slow');
      const executions = await hookline.executions('outside');
      expect(executions.map(({ status }) => status)).toEqual(['running', 'running', 'queued']);

      await hookline.api.executions.cancel(executions[0]?.executionId ?? '');
      await until('the third call', () => calls.length === 3);
      expect(calls.filter(({ signal }) => signal.aborted)).toMatchObject([{ n: 1 }]);
      for (const { n, end } of calls) end({ n });
      expect(await hookline.settled(...items)).toMatchObject([
        { status: 'cancelled' },
        { actions: [{ output: { n: 2 } }] },
        { status: 'succeeded' },
      ]);
    });
  });

  describe('why, backtest and trace', () => {
    it('why judges an event by the hooks of its moment', async () => {
      const [ran, unmatched] = (
        await hookline.api.emit(
          ['NO', 'DK', 'SE'].map((country, n) => ({
            type: 'order:paid',
            subject: 'shop',
            data: { country, n },
          })),
        )
      ).items;
      await hookline.idle();
      await hookline.api.hooks.create({
        name: 'later',
        trigger: 'order:paid',
        actions: [{ type: 'command', command: 'true' }],
      });
      await hookline.api.hooks.edit('ship', { enabled: false });
      expect((await hookline.api.history.why(ran?.id ?? '')).hooks).toMatchObject([
        { hookName: 'idle', ran: false, verdict: 'disabled' },
        { hookName: 'ship', ran: true, status: 'succeeded' },
        { hookName: 'later', ran: false, reason: 'it did not exist then' },
      ]);
      expect((await repo.run(['why', String(unmatched?.position)])).stdout).toMatch(
        /ship +no +country is "DK", and it wants "NO" or "SE"/,
      );
      await Promise.all([
        hookline.api.hooks.edit('ship', { enabled: true }),
        hookline.api.hooks.delete('later'),
      ]);
    });

    it('backtest finds no difference in unchanged hooks, and each one in edited hooks', async () => {
      const position = await hookline.lastPosition();
      for (const file of ['hooks.yaml', 'hooks/ship.yaml']) {
        const content = repo.read(`.hookline/${file}`);
        const result = await hookline.api.history.backtest({ file: `.hookline/${file}`, content });
        expect(result).toMatchObject({ gained: 0, lost: 0, changed: 0 });
        expect(result.unchanged).toBeGreaterThan(1);
      }
      repo.write('edited.yaml', SHIP.replace('NO, SE', 'DK, SE').replace('Ship', 'Send'));
      const { exitCode, stdout } = await repo.run([
        'backtest',
        'edited.yaml',
        '--since',
        '1h',
        '--exit-code',
        '--json',
      ]);
      expect([exitCode, JSON.parse(stdout) as Backtest]).toMatchObject([
        1,
        {
          replaces: ['.hookline/hooks/ship.yaml'],
          differences: [
            { change: 'lost', before: [{ command: 'echo "0" | tee -a shipped' }, {}] },
            { change: 'gained' },
            {
              change: 'changed',
              before: [{}, { content: 'Ship 2: <steps.label.stdout>' }],
              after: [{}, { content: 'Send 2: <steps.label.stdout>' }],
            },
          ],
        },
      ]);
      expect(await hookline.lastPosition()).toBe(position);
    });

    it("trace follows a task or a hook's commit through executions and sessions", async () => {
      const { tasks, history } = hookline.api;
      await tasks.add({ id: 'one', chainId: 'traced', title: 'Trace it' });
      await tasks.start('traced/one');
      await hookline.settled(...(await tasks.submit('traced/one')).events);
      const { items, costUsd } = await history.trace('traced/one');
      const lines = items.map(({ depth, name }) => `${' '.repeat(depth)}${name}`);
      expect(lines.slice(lines.indexOf('task:submitted'))).toEqual([
        'task:submitted',
        ' on-submit',
        '  review',
        '  task:approved',
        '   task:completed',
        '   chain:completed',
      ]);
      expect(costUsd).toBe(0.25);
      expect((await repo.run(['trace', 'HEAD'])).stdout).toMatch(
        /^task:submitted .*\n└ hook on-submit ◀ +succeeded .*\n {2}├ review session +completed .*\$0\.25/,
      );
    });
  });

  describe('replay', () => {
    it('lists what a hook would run for, and runs it only when told to', async () => {
      expect(await cli('replay', '--hook', 'ship', '--subject', 'shop')).toMatchObject([
        { type: 'order:paid' },
        {},
      ]);
      const { items } = await hookline.api.history.replay({ hook: 'ship', execute: true });
      const replays = await hookline.settled(...items.map(({ requestId = '' }) => ({ id: requestId })));
      expect(replays).toMatchObject(
        items.map(({ id }) => ({ replayOf: id, eventType: 'order:paid', status: 'succeeded' })),
      );
      expect(repo.lines('shipped')).toEqual(['0', '2', '0', '2']);
    });

    it('retries every failed execution at the action that failed', async () => {
      const { items } = await emit('mend', 1, 2);
      await hookline.settled(...items);
      repo.write('mended', '');
      expect(await cli<Execution[]>('executions', 'retry', '--status', 'failed')).toHaveLength(2);
      expect(await hookline.settled(...items)).toMatchObject([
        { status: 'succeeded' },
        { status: 'succeeded' },
      ]);
      expect(repo.lines('first')).toHaveLength(2);
    });
  });

  it('runs the examples', async () => {
    const built = join(PACKAGE_DIR, `dist/examples/nest-listener.js`);
    mkdirSync(join(built, '..'), { recursive: true });
    const jsc = {
      target: 'es2023',
      parser: { syntax: 'typescript', decorators: true },
      transform: { legacyDecorator: true },
    } as const;
    writeFileSync(built, transformFileSync(join(PACKAGE_DIR, 'examples/sdk/nest-listener.ts'), { jsc }).code);
    const [billing, nest] = [example('sdk/listener.mjs'), example(built), example('sdk/handler.mjs')];
    await Promise.all([
      billing.says(/bill for Trace it/),
      nest.says(/- Trace it\n[^]*That completes traced/),
    ]);
    await hookline.api.emit({ type: 'task:completed', data: { taskId: 'ticket-42' } });
    await Promise.all([billing.says(/bill for ticket-42/), nest.says(/- ticket-42/)]);
    expect((await hookline.fire('audit', { licences: ['MIT'] })).actions[0]?.output).toEqual({ checked: 1 });
    expect((await hookline.fire('audit', { licences: ['MIT', 'WTFPL'] })).error).toBe(
      'custom: not allowed: WTFPL',
    );
    expect(await Promise.all([programs[0]?.stop(), programs[2]?.stop()])).toEqual([0, 0]);
  });

  it('rebuilds the very same read models after any history, and runs nothing @slow', async () => {
    const { api } = hookline;
    let round = 0;
    const small = fc.integer({ min: 0, max: 1 });
    const task = fc.tuple(small, small).map(([chain, id]) => ({ chainId: `R${chain}`, id: `t${id}` }));
    const step = fc.oneof(
      {
        weight: 8,
        arbitrary: fc.tuple(task, fc.constantFrom(...TASK_VERBS, 'start', 'submit', 'approve')).map(
          ([{ chainId, id }, verb]) =>
            () =>
              api.tasks.transition(`${chainId}-${round}/${id}`, verb),
        ),
      },
      fc.string({ unit: 'binary' }).map((text) => () => api.messages.post('log', { content: `:${text}` })),
      fc.constant(() => api.messages.take('log')),
      fc.boolean().map((enabled) => () => api.hooks.edit('notice', { enabled })),
      fc.constant(() => api.workflows.start({ template: 'two' })),
      fc.tuple(small, fc.constantFrom('approve', 'pause', 'resume', 'cancel')).map(
        ([n, verb]) =>
          () =>
            api.workflows.transition(`WF-${n + round}`, verb),
      ),
      fc.constant(() => api.sessions.create({ role: 'review' })),
      fc.constant(() => api.emit({ type: 'task:approved', data: { taskId: 't0', chainId: 'R0' } })),
    );
    const property = fc.asyncProperty(fc.array(step, { minLength: 40, maxLength: 60 }), async (steps) => {
      round++;
      await api.hooks.edit('notice', { enabled: true });
      for (const n of [0, 1, 2, 3]) await api.tasks.add({ chainId: `R${n % 2}-${round}`, id: `t${n >> 1}` });
      for (const take of steps) {
        await take().catch((error: unknown) => {
          if (!hasCode(error, 'transition-refused', 'not-found', 'already-exists')) throw error;
        });
      }
      // The process manager's notices may still be coming, so the comparison counts only if the history stood still.
      const [live, rebuilt] = await until('a rebuild of a quiet history', async () => {
        await hookline.idle();
        const [{ position }, before] = [await api.status(), await answers(api)];
        await api.history.startRebuild();
        await until('the rebuild', async () => (await api.history.latestRebuild()).status === 'done');
        const after = await answers(api);
        return (await api.status()).position === position && [before, after];
      });
      expect(rebuilt).toEqual(live);
    });
    await fc.assert(property, { seed: mode.length, numRuns: 3, endOnFailure: true });
    expect((await hookline.executions('notice')).length).toBeGreaterThan(10);
  });

  if (mode === 'embedded') {
    it('moves to PostgreSQL through a backup, which runs nothing again @slow', async () => {
      const before = await answers(hookline.api);
      const stuck = await hookline.api.emit(['a', 'a'].map((subject) => ({ type: 'stick', subject })));
      await until('the hook to start', () => repo.has('stuck'));
      expect((await hookline.api.history.why(stuck.items[1]?.id ?? '')).hooks[0]?.reason).toMatch(
        /^waiting: behind hook stuck \(execution /,
      );
      const listeners = (await hookline.api.listeners.list()).items.map(({ name, position, lag }) => ({
        name,
        position,
        lag,
      }));
      const { token } = await hookline.api.tokens.create({ name: 'alice', can: 'read' });
      expect((await repo.run(['backup', 'backup.ndjson'])).stdout).toMatch(/^Wrote \d+ events/);
      const text = repo.read('backup.ndjson');

      const moved = new Deployment('distributed', { files });
      try {
        await moved.start(async () => {
          const restore = async (content: string) => {
            moved.repo.write('backup.ndjson', content);
            return moved.repo.run(['restore', 'backup.ndjson'], {
              env: { HOOKLINE_DATABASE_URL: moved.servers.postgres.url },
            });
          };
          expect(await restore(text.slice(0, text.lastIndexOf('{"hookline"')))).toMatchObject({
            exitCode: 1,
            stderr: expect.stringContaining('cut short'),
          });
          expect((await restore(text.replace('Trace it', 'Track it'))).stderr).toContain(
            'was changed after it was made',
          );
          expect((await restore(`\ufeff${text.replaceAll('\n', '\r\n')}`)).stdout).toMatch(
            /^Restored \d+ events/,
          );
          expect((await restore(text)).stderr).toContain('this store is not empty');
        });
        expect(await moved.settled(...stuck.items)).toMatchObject([
          { status: 'interrupted' },
          { status: 'interrupted' },
        ]);
        const others = (items: unknown[]) =>
          items.filter((item) => !JSON.stringify(item).includes('"stuck"'));
        expect((await answers(moved.api)).map(others)).toEqual(before.map(others));
        expect((await moved.api.listeners.list()).items).toMatchObject(listeners);
        expect((await moved.api.tokens.list()).items).toMatchObject([{ status: 'ended-by-restore' }]);
        await expect(moved.api.signIn(token)).rejects.toMatchObject({ code: 'unauthorized' });
        expect(['stuck', 'shipped', 'first'].filter((file) => moved.repo.has(file))).toEqual([]);
        expect(await moved.fire('order:paid', { country: 'NO', n: 7 })).toMatchObject({
          status: 'succeeded',
        });
      } finally {
        await moved.destroy();
      }
    });
  } else {
    it('takes events from a plain NATS client, and gives them to one', async () => {
      const env = { HOOKLINE_NATS_URL: hookline.servers.nats.url };
      await example('nats/publisher.mjs', env).says(/^stored at \d+\n/);
      await example('nats/publisher.mjs', env).says(/^stored at \d+, earlier/);
      await example('nats/listener.mjs', env).says(/: one is done\n[^]*: ticket-42 is done/);
      const nats = await connect({ servers: env.HOOKLINE_NATS_URL });
      expect(
        (await nats.request('hookline.ingest', '{"type":"hook:defined"}', { timeout: 60_000 })).json(),
      ).toMatchObject({ status: 400, code: 'reserved-type' });
      await nats.close();
    });

    it('mends read models that have lost their rows', async () => {
      const { length } = await hookline.executions();
      const database = new pg.Client(hookline.servers.postgres.url);
      await database.connect();
      await database.query('truncate hookline.executions, hookline.hooks');
      await database.end();
      await emit('mend', 3);
      await until('the projector to fail', () => hookline.logs.includes('the read models are damaged'));
      expect((await repo.run(['rebuild'])).stdout).toMatch(/^Rebuilt the read models from \d+ events/);
      expect(await hookline.executions()).toHaveLength(length + 1);
    });
  }
});
