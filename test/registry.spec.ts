import { describe, expect, it } from '@jest/globals';
import type { JsonObject } from '#contracts';
import type { HookSummary } from '#hooks/api';
import { inEachMode } from './harness/in-each-mode.js';
import { waitFor } from './harness/processes.js';
import { until } from './harness/until.js';

const say = (command: string) => [{ type: 'command', command }];
const inFile = (word: string) => `
- name: from-file
  trigger: ping
  actions: [{ type: command, command: 'echo ${word}; test -z "{{#if fail}}x{{/if}}"' }]
`;
const PACED = `
- name: settle
  trigger: edit
  debounce: { key: '{{doc}}', wait: 1h }
  actions: [{ type: command, command: 'true' }]
- name: at-once
  trigger: edit
  actions: [{ type: command, command: 'true' }]
- name: soon
  trigger: typed
  debounce: 4s
  actions: [{ type: command, command: 'echo {{n}} >> typed' }]
- name: deploy
  trigger: release
  concurrency: { key: '{{target}}', limit: 2 }
  actions:
    - { type: post_message, target: log, content: '{{n}}' }
    - { type: command, command: '${waitFor('go-{{n}}')}', retry: { attempts: 2, backoff: 0 } }
`;

inEachMode(
  {
    quickly: 'embedded',
    files: { '.hookline/hooks.yaml': inFile('one'), '.hookline/hooks/paced.yaml': PACED },
    env: { HOOKLINE_LEASE_SECONDS: '3' },
  },
  (hookline) => {
    const { repo } = hookline;
    const ran = async (type: string) =>
      (await hookline.settled(await hookline.api.emit({ type }))).map(
        ({ actions }) => actions[0]?.output?.stdout,
      );

    describe('the registry', () => {
      it('creates, edits, disables and deletes a hook, and keeps its versions', async () => {
        const { hooks } = hookline.api;
        const created = await repo.run([
          'hooks',
          'create',
          JSON.stringify({ name: 'made', trigger: 'pong', actions: say('echo 1') }),
          '--json',
        ]);
        const { id, ...hook } = JSON.parse(created.stdout) as HookSummary;
        expect(id).toMatch(/^\w{8}-\w{4}-4\w{3}-[89ab]\w{3}-\w{12}$/);
        expect(hook).toMatchObject({ enabled: true, version: 1, executionCount: 0 });
        expect(await ran('pong')).toEqual(['1']);

        expect(await hooks.edit('made', { name: 'renamed', actions: say('echo 2') })).toMatchObject({
          id,
          version: 2,
          executionCount: 1,
        });
        expect(await ran('pong')).toEqual(['2']);
        await hooks.edit(id, { enabled: false });
        expect(await ran('pong')).toEqual([]);
        await hooks.delete('renamed');
        await expect(hooks.get(id)).rejects.toMatchObject({ code: 'not-found' });
        expect((await hooks.history(id)).items).toMatchObject([
          { version: 1, user: 'Zoë Tester' },
          { version: 2 },
          { version: 3 },
          { change: 'removed' },
        ]);
      });

      it("keeps a file's hook its id, its counts and its switch through edits and restarts, and the registry's beside it", async () => {
        const { hooks } = hookline.api;
        await hooks.create({ name: 'beside', trigger: 'ping', actions: say('echo beside') });
        expect(await ran('ping')).toEqual(['one', 'beside']);
        const [failed] = await hookline.settled(
          await hookline.api.emit({ type: 'ping', data: { fail: true } }),
        );
        const { id, ...counted } = await hooks.get('from-file');
        expect(counted).toMatchObject({ executionCount: 1, lastExecutedAt: failed?.completedAt });

        expect((await repo.run(['hooks', 'disable', 'from-file'])).stdout).toMatch(
          /^Disabled hook from-file/,
        );
        await hookline.define('hooks.yaml', inFile('two'));
        await hookline.running('hook-dispatcher').stop();
        await hookline.serve(hookline.mode === 'embedded' ? 'up' : 'hook-dispatcher');
        expect(await ran('ping')).toEqual(['beside']);
        expect(await hooks.edit('from-file', { enabled: true })).toMatchObject({
          id,
          version: 2,
          executionCount: 1,
          enabled: true,
        });
        expect(await ran('ping')).toEqual(['two', 'beside']);
        await expect(hooks.delete('from-file')).rejects.toThrow('is defined in .hookline/hooks.yaml');
      });

      it('imports all but the bad entry, names that one, and takes its own export back unchanged', async () => {
        const entry = (name: string, type = 'post_message') => ({
          ...{ id: 'abc-123', name, trigger: { agent: 'speckit', operation: 'clarify', timing: 'after' } },
          action: { type, parameters: { target: 'control', content: '$specId costs $5' } },
        });
        repo.write(
          'export.json',
          `\ufeff[\r\n${[entry('first'), entry('second', 'post_mesage'), entry('third')].map((each) => JSON.stringify(each)).join(',\r\n')}]`,
        );
        const { exitCode, stdout } = await repo.run(['hooks', 'import', 'export.json']);
        expect([exitCode, ...stdout.split('\n')]).toEqual([
          1,
          'created   first',
          'refused   second (export.json:3)',
          '  unknown action type "post_mesage"; did you mean "post_message"?',
          'created   third',
          'Imported 2 of 3.',
        ]);
        await hookline.settled(
          await hookline.api.emit({
            type: 'spec:step-completed',
            data: { operation: 'clarify', specId: '007' },
          }),
        );
        expect((await hookline.api.messages.list('control')).items).toMatchObject([
          { content: '007 costs $5' },
          {},
        ]);

        const exported = JSON.parse((await repo.run(['hooks', 'export'])).stdout) as JsonObject[];
        expect(exported.at(-1)).toMatchObject({ name: 'third', executionCount: 1, action: entry('').action });
        expect(
          (await hookline.api.hooks.import(exported.slice(-3))).items.map(({ result }) => result),
        ).toEqual(['unchanged', 'unchanged', 'unchanged']);
      });

      it('runs one hook on request, with given data or with a past event', async () => {
        const { hooks } = hookline.api;
        await hooks.create({
          name: 'by-hand',
          trigger: 'manual',
          actions: say('echo {{triggerType}} {{who}}'),
        });
        const { stdout } = await repo.run([
          'hooks',
          'run',
          'by-hand',
          '--data',
          '{"who":"me"}',
          '--wait',
          '--json',
        ]);
        expect(JSON.parse(stdout)).toMatchObject({
          executions: [{ eventType: 'manual', actions: [{ output: { stdout: 'manual me' } }] }],
        });

        const past = await hookline.api.emit({ type: 'ping', subject: 'past', data: { who: 'them' } });
        const { events } = await hooks.run('by-hand', { eventId: past.id });
        expect(await hookline.settled(...events)).toMatchObject([
          { subject: 'past', actions: [{ output: { stdout: 'ping them' } }] },
        ]);
        expect(await hooks.get('by-hand')).toMatchObject({ executionCount: 2 });
        await hooks.edit('by-hand', { enabled: false });
        await expect(hooks.run('by-hand')).rejects.toThrow('is disabled');
      });

      it("refuses a hook's own token", async () => {
        await hookline.api.hooks.create({
          name: 'sly',
          trigger: 'sly',
          actions: say('hookline hooks disable from-file'),
        });
        expect((await hookline.fire('sly')).error).toMatch(/needs the admin token/);
      });
    });

    describe('debounce and concurrency', () => {
      const statuses = async (hook: string) =>
        (await hookline.executions(hook)).map(({ status }) => status).join(' ');

      it("debounces by key, and holds up none of the subject's other hooks", async () => {
        const ids: string[] = [];
        for (const doc of ['a', 'b', 'a'])
          ids.push((await hookline.api.emit({ type: 'edit', subject: 'same', data: { doc } })).id);
        await until(
          'the other hook',
          async () => (await statuses('at-once')) === 'succeeded succeeded succeeded',
        );
        const waiting = expect.stringMatching(/^debounced until/);
        expect(await hookline.executions('settle')).toMatchObject([
          { status: 'skipped', supersededBy: ids[2] },
          { waiting },
          { waiting },
        ]);
        expect((await hookline.api.status()).unsuccessful.skipped).toBe(0);
      });

      it('keeps a concurrency limit for each key, and both it and a debounce through a crash @slow', async () => {
        for (const [n, target] of ['prod', 'prod', 'prod', 'prod', 'test'].entries())
          await hookline.api.emit({ type: 'release', data: { n, target } });
        await until(
          'three to run',
          async () => (await statuses('deploy')) === 'running running queued queued running',
        );
        await hookline.api.emit([1, 2, 3].map((n) => ({ type: 'typed', data: { n } })));
        await until('the events to be dispatched', async () =>
          (await statuses('soon')).startsWith('skipped skipped '),
        );

        await hookline.crash('hook-dispatcher');
        await until(
          'the debounced hook',
          async () => (await statuses('soon')) === 'skipped skipped succeeded',
        );
        expect(repo.lines('typed')).toEqual(['3']);
        expect((await hookline.executions('deploy'))[2]?.waiting).toMatch(/concurrency limit of 2/);
        repo.write('go-1', '');
        await until(
          'the next to run',
          async () => (await statuses('deploy')) === 'running succeeded running queued running',
        );
        for (const n of [0, 2, 3, 4]) repo.write(`go-${n}`, '');
        await until('all to end', async () => (await hookline.api.hooks.get('deploy')).executionCount === 5);
      });
    });
  },
);
