import { describe, expect, it } from '@jest/globals';
import type { HooklineEvent } from '#contracts';
import { collect } from '#sdk';
import { IS_FULL_RUN } from './harness/full-run.js';
import { inEachMode } from './harness/in-each-mode.js';
import { until } from './harness/until.js';

const AUDIT = {
  name: 'audit',
  schedule: { cron: '* * * * * *', timezone: 'Europe/Berlin' },
  actions: [
    { type: 'command', id: 'audit', command: 'echo 3 high; echo in lodash; exit 1', blocking: false },
    {
      type: 'post_message',
      target: 'control',
      content: 'Clean',
      when: { 'steps.audit.status': 'succeeded' },
    },
    {
      type: 'create_task',
      when: { 'steps.audit.status': 'failed' },
      ...{ taskId: 'audit', title: '{{steps.audit.stdout}}', body: '{{scheduledDate}}', priority: 2 },
    },
  ],
};

const HOOKS = `
- { name: yearly, schedule: '0 0 1 1 *', actions: [{ type: command, command: 'echo {{scheduledDate}}' }] }
- name: limited
  trigger: mail:wanted
  rateLimit: { limit: 1, per: 1h }
  actions: [{ type: create_task, taskId: 'mail/{{n}}', dependsOn: [] }]
`;

inEachMode(
  { quickly: 'embedded', files: { '.hookline/hooks.yaml': HOOKS, '.hookline/config.yaml': 'autostart: 1' } },
  (hookline) => {
    const eventsOf = async (subject: string) =>
      (await collect((page) => hookline.api.events.list({ ...page, type: 'schedule:*', subject }))).items;
    const timeOf = ({ data }: HooklineEvent) => Date.parse(data.scheduledAt as string);
    const cli = async (...words: string[]) => (await hookline.repo.run(words)).stdout;

    it("files one task for a failing audit, within the audit's root, and explains what it skipped", async () => {
      const { api } = hookline;
      const { nextTimes, createdAt } = await api.hooks.create(AUDIT);
      expect(nextTimes).toHaveLength(5);
      await until('two runs', async () => (await eventsOf('schedule:audit')).length >= 2);
      await api.hooks.edit('audit', { enabled: false });
      const [first, second] = (await eventsOf('schedule:audit')) as [HooklineEvent, HooklineEvent];
      expect(timeOf(first)).toBeGreaterThan(Date.parse(createdAt));
      expect((await hookline.settled(first, second)).map(({ actions }) => actions.slice(1))).toMatchObject([
        [{ status: 'skipped', attempts: 0 }, { output: { created: true } }],
        [{ status: 'skipped' }, { status: 'succeeded', output: { created: false } }],
      ]);
      const started = await until(
        'the start',
        async () => (await api.events.list({ type: 'task:started' })).items[0],
      );
      expect(started).toMatchObject({
        correlationid: first.id,
        data: { task: { title: '3 high in lodash', body: first.data.scheduledDate, priority: 2 } },
      });
      expect(started.data.task).not.toHaveProperty('dependsOn');

      const skip = 'skipped post_message: steps.audit.status is "failed", and it wants "succeeded"';
      expect((await api.history.why(first.id)).hooks).toMatchObject([
        { hookName: 'audit', reason: `succeeded; ${skip}` },
      ]);
      expect(await cli('trace', 'audit')).toContain(skip);
    });

    it('shows the next times, runs by hand, and does not run for an emitted event', async () => {
      const year = new Date().getUTCFullYear() + 1;
      expect(await cli('hooks', 'show', 'yearly')).toMatch(
        new RegExp(`next +${year}-01-01 00:00:00 UTC\\n +${year + 1}-`),
      );
      const { events, id } = await hookline.api.hooks.run('yearly');
      expect(await hookline.settled(...events)).toMatchObject([
        { actions: [{ output: { stdout: expect.stringMatching(/^\d{4}-\d\d-\d\d$/) } }] },
      ]);
      expect(
        await hookline.settled(await hookline.api.emit({ type: 'schedule:due', data: { hookId: id } })),
      ).toEqual([]);
    });

    it('backtests an edited schedule: the runs that it loses, and the times that it gains', async () => {
      const backtest = (cron: string, name: string) =>
        hookline.api.history.backtest({ content: JSON.stringify({ ...AUDIT, name, schedule: cron }) });
      const { length } = await hookline.executions('audit');
      expect(await backtest('0 0 29 2 *', 'audit')).toMatchObject({ gained: 0, lost: length });
      const { gained, differences } = await backtest('* * * * * *', 'new');
      expect(gained).toBeGreaterThanOrEqual(length);
      expect(differences[0]).toMatchObject({
        event: { type: 'schedule:due', position: 0 },
        after: [{}, {}, { taskId: 'audit', when: { 'steps.audit.status': ['failed'] } }],
      });
    });

    it('delays what is over a rate limit, through a restart, and says so', async () => {
      const { api } = hookline;
      await hookline.fire('mail:wanted', { n: 1 });
      expect(await api.tasks.get('mail/1')).toMatchObject({ dependsOn: [] });
      if (IS_FULL_RUN) await hookline.crash('hook-dispatcher');
      const { id } = await api.emit({ type: 'mail:wanted', data: { n: 2 } });
      const reason = await until('the delay', async () =>
        /rate limit.*/.exec((await api.history.why(id)).hooks[0]?.reason ?? ''),
      );
      expect(reason[0]).toMatch(/^rate limit of 1 per 1h, which next has room at /);
      expect((await api.history.trace(id)).items[1]).toMatchObject({ note: 'waits for its rate limit' });

      await hookline.define('hooks.yaml', HOOKS.replace('limit: 1,', 'limit: 3,'));
      await hookline.fire('mail:wanted', { n: 3 });
      expect(await hookline.settled({ id })).toMatchObject([{ rateLimitDelay: expect.any(Number) }]);
      expect((await api.history.why(id)).hooks[0]?.reason).toMatch(
        /^succeeded; delayed .* by its rate limit$/,
      );
    });

    it('writes a test case from a real event, which passes until the hook changes', async () => {
      const { api, repo } = hookline;
      const [{ position }] = (await api.events.list({ type: 'mail:wanted' })).items as [HooklineEvent];
      repo.write('.hookline/tests/mail-wanted.yaml', '# Ours\n- { event: { type: mail:sent }, runs: [] }\n');
      await cli('test', '--from', String(position));
      const text = repo.lines('.hookline/tests/mail-wanted.yaml').join('\n');
      expect(text).toMatch(/^# Ours.*taskId: mail\/1/s);
      expect((await api.hooks.test(text)).items).toMatchObject([{ passed: true }, { passed: true }]);

      repo.write('.hookline/hooks.yaml', HOOKS.replace('mail/{{n}}', 'post/{{n}}'));
      expect(await repo.run(['test'])).toMatchObject({
        exitCode: 1,
        stdout: expect.stringMatching(/expected +"mail\/1"\n +actual +"post\/1"\n1 passed, 1 failed/),
      });
    });

    describe('through restarts @slow', () => {
      const actions = [{ type: 'emit_event', eventType: 'clock:ticked' }];

      it('after a downtime, runs once, skips, or does nothing for a schedule that was edited meanwhile', async () => {
        const due = new Date(Math.ceil(Date.now() / 1000) * 1000 + 10_000);
        const cron = `${due.getUTCSeconds()} ${due.getUTCMinutes()} * * * *`;
        const file = (edited: string) =>
          JSON.stringify([
            { name: 'once', schedule: cron, actions },
            { name: 'skip', schedule: { cron, missed: 'skip' }, actions },
            { name: 'edited', schedule: edited, actions },
          ]);
        await hookline.define('hooks/down.json', file(cron));
        const startAll = await hookline.stopAll();
        await until('the time to pass', () => Date.now() > due.getTime());
        hookline.repo.write('.hookline/hooks/down.json', file(cron.replace(/\*$/, '0-6')));
        await startAll();

        const late = await until('the late run', async () => (await eventsOf('schedule:once'))[0]);
        expect(late.data).toMatchObject({ late: true, scheduledAt: due.toISOString() });
        expect(await hookline.settled(late)).toMatchObject([{ hookName: 'once', status: 'succeeded' }]);
        const [missed] = (await eventsOf('schedule:skip')) as [HooklineEvent];
        expect((await hookline.api.history.why(missed.id)).hooks).toMatchObject([{ verdict: 'missed' }]);
        expect(await eventsOf('schedule:edited')).toEqual([]);
      });

      if (hookline.mode === 'distributed') {
        it('fires each time once with two dispatchers, when the leader is killed', async () => {
          const leader = hookline.running('hook-dispatcher');
          await hookline.serve('hook-dispatcher');
          await hookline.api.hooks.create({
            name: 'tick',
            schedule: { cron: '* * * * * *', missed: 'skip' },
            actions,
          });
          await until('two times', async () => (await eventsOf('schedule:tick')).length >= 2);
          await leader.stop('SIGKILL');
          const killedAt = Date.now();
          await until('the standby to fire', async () =>
            (await eventsOf('schedule:tick')).some((event) => timeOf(event) > killedAt),
          );
          const events = await eventsOf('schedule:tick');
          await hookline.api.hooks.delete('tick');
          const times = events.map(timeOf);
          expect(times).toEqual(times.map((_, index) => (times[0] ?? 0) + index * 1000));
          expect(await hookline.settled(...events)).toHaveLength(events.length);
        });
      }
    });
  },
);
