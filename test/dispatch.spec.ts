import { rmSync } from 'node:fs';
import { expect, it } from '@jest/globals';
import type { Execution } from '#engine/api';
import { inEachMode } from './harness/in-each-mode.js';
import { waitFor } from './harness/processes.js';
import { until } from './harness/until.js';

const HOOKS = `
hooks:
  - { name: first, trigger: order:item, actions: [{ type: command, command: "${waitFor('{{gate}}')}; echo first {{n}} >> {{event.subject}}; exit 1" }] }
  - { name: second, trigger: "order:*", actions: [{ type: command, command: "echo second {{n}} >> {{event.subject}}" }] }
  - { name: off, enabled: false, trigger: order:item, actions: [{ type: command, command: "echo off >> {{event.subject}}" }] }

  - { name: ping, trigger: loop:a, actions: [{ type: emit_event, eventType: loop:b }] }
  - { name: pong, trigger: loop:b, actions: [{ type: emit_event, eventType: loop:a }] }
  - name: fork
    trigger: tree:grow
    actions:
      - { type: emit_event, eventType: tree:grow, subject: "{{event.subject}}l" }
      - { type: emit_event, eventType: tree:grow, subject: "{{event.subject}}r" }

  - name: flaky
    trigger: step:flaky
    actions:
      - { type: command, id: lint, command: "echo once >> flaky.log; echo warning; exit 2", blocking: false }
      - { type: command, command: "echo try >> flaky.log; test -e mended", retry: { attempts: 2, backoff: 10ms } }
      - { type: post_message, target: control, content: "{{steps.lint.stdout}} {{steps.lint.exitCode}}" }
  - name: alarm
    trigger: execution:failed
    when: { hookName: flaky }
    actions: [{ type: post_message, target: alarms, content: "{{hookName}}: {{error}}" }]
`;

const echo = (word: string) =>
  `hooks: [{ name: echo, trigger: edit:me, actions: [{ type: command, command: "${waitFor('edited')}; echo ${word}" }] }]`;

inEachMode(
  {
    quickly: 'distributed',
    files: { '.hookline/hooks.yaml': HOOKS, '.hookline/config.yaml': 'limits: { executions: 60 }' },
  },
  (hookline) => {
    const { repo } = hookline;

    it("handles one subject's events and one event's hooks in order, and other subjects meanwhile", async () => {
      const emit = (subject: string, n: number, gate: string) =>
        hookline.api.emit({ type: 'order:item', subject, data: { n, gate } });
      const held = [await emit('slow', 1, 'gate'), await emit('slow', 2, '.')];
      await hookline.settled(await emit('quick', 1, '.'));
      expect(repo.lines('slow')).toEqual([]);
      expect((await hookline.executions('second'))[0]).toMatchObject({
        status: 'queued',
        waiting: expect.stringContaining('behind hook first'),
      });

      repo.write('gate', '');
      expect((await hookline.settled(...held)).map(({ status }) => status)).toEqual([
        'failed',
        'succeeded',
        'failed',
        'succeeded',
      ]);
      expect(repo.lines('slow')).toEqual(['first 1', 'second 1', 'first 2', 'second 2']);
    });

    it('runs a hook once for an event that is sent many times', async () => {
      const event = { type: 'order:again', id: 'once', subject: 'repeated', data: { n: 1 } };
      await Promise.all(Array.from({ length: 10 }, () => hookline.api.emit(event)));
      expect(await hookline.settled({ id: 'once' })).toHaveLength(1);
      expect(repo.lines('repeated')).toEqual(['second 1']);
    });

    it('ends a loop between two hooks, and records the cycle', async () => {
      await hookline.api.emit({ type: 'loop:a' });
      await hookline.idle();
      const pings = await hookline.executions('ping');
      expect(pings.map(({ status }) => status)).toEqual([...Array<string>(10).fill('succeeded'), 'skipped']);
      expect(pings.at(-1)).toMatchObject({
        chainDepth: 20,
        error: expect.stringContaining('ping → pong → ping'),
      });
    });

    it('ends a fan-out over ever new subjects at the configured limit', async () => {
      await hookline.api.emit({ type: 'tree:grow', subject: 't' });
      await hookline.idle();
      const forks = await hookline.executions('fork');
      expect(forks.filter(({ status }) => status === 'succeeded')).toHaveLength(60);
      expect(forks.at(-1)).toMatchObject({
        status: 'skipped',
        error: expect.stringContaining('limits.executions'),
      });
    });

    it('retries, reports the failure to a hook, and resumes at the failed action on request', async () => {
      const failed = await hookline.fire('step:flaky');
      expect(failed.actions).toMatchObject([
        { status: 'failed' },
        { status: 'failed', attempts: 2 },
        { status: 'skipped', attempts: 0 },
      ]);
      await hookline.idle();
      expect((await hookline.api.messages.list('alarms')).items).toMatchObject([
        { content: 'flaky: command: exited with code 1' },
      ]);

      repo.write('mended', '');
      await hookline.api.executions.retry(failed.executionId);
      expect(await hookline.settled({ id: failed.eventId })).toMatchObject([{ status: 'succeeded' }]);
      expect(repo.lines('flaky.log')).toEqual(['once', 'try', 'try', 'try']);
      expect((await hookline.api.messages.list('control')).items).toMatchObject([{ content: 'warning 2' }]);
      await expect(hookline.api.executions.retry(failed.executionId)).rejects.toThrow(
        'its status is succeeded',
      );
    });

    it('retries with the version of a hook that ran, or on request with the mended one', async () => {
      const typed = (command: string) =>
        `hooks: [{ name: typo, trigger: step:typo, actions: [{ type: command, command: "echo first >> typo.log" }, { type: command, command: ${command} }] }]`;
      await hookline.define('hooks/typo.yaml', typed('ehco hello'));
      const { executionId, eventId } = await hookline.fire('step:typo');
      await hookline.define('hooks/typo.yaml', typed('echo hello'));

      expect((await repo.run(['executions', 'retry', executionId])).stdout).toContain(
        'with the version of the hook that ran; --latest',
      );
      expect(await hookline.settled({ id: eventId })).toMatchObject([{ status: 'failed' }]);
      await repo.run(['executions', 'retry', executionId, '--latest']);
      expect(await hookline.settled({ id: eventId })).toMatchObject([
        { status: 'succeeded', actions: [{ attempts: 1 }, { attempts: 3, output: { stdout: 'hello' } }] },
      ]);
      expect(repo.lines('typo.log')).toEqual(['first']);
    });

    it('applies an edit to later events only, and keeps the last good version of a broken file', async () => {
      const outputs = (executions: Execution[]) =>
        executions.map(({ actions }) => actions[0]?.output?.stdout);
      const emit = () => hookline.api.emit({ type: 'edit:me', subject: 'edits' });
      await hookline.define('hooks/echo.yaml', echo('old'));
      const events = [await emit(), await emit()];
      await hookline.define('hooks/echo.yaml', `\ufeff${echo('new')}\r\n`);
      events.push(await emit());
      await hookline.define('hooks/echo.yaml', echo('broken').replace('type: command', 'type: comand'));
      events.push(await emit());
      repo.write('edited', '');

      expect(outputs(await hookline.settled(...events))).toEqual(['old', 'old', 'new', 'new']);
      expect(await hookline.problems()).toEqual([
        expect.stringMatching(/^.hookline\/hooks\/echo.yaml:1:\d+ unknown action type/),
      ]);
      expect(await hookline.api.hooks.get('echo')).toMatchObject({ executionCount: 4 });

      rmSync(repo.path('.hookline/hooks'), { recursive: true });
      await until('the hook to go', async () => (await hookline.problems()).length === 0);
      expect(await hookline.settled(await emit())).toEqual([]);
      expect(await hookline.executions('echo')).toHaveLength(4);
    });
  },
);
