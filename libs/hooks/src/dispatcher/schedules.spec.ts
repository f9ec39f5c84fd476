import { expect, it } from '@jest/globals';
import type { DefinitionFact, Hook, HooklineEvent, Schedule, ScheduleFact } from '#contracts';
import type { EventStore, Write } from '#engine/store';
import { Definitions } from '../definitions.js';
import { Schedules } from './schedules.js';

const at = (time: string) => Date.parse(time.length <= 8 ? `2026-06-01T${time}Z` : time);

/** One hook with a schedule, its history, and the dispatchers that look at it. */
class Calendar {
  readonly definitions = new Definitions();
  readonly events: HooklineEvent<ScheduleFact>[] = [];
  unread: DefinitionFact[] = [];

  define(time: string, schedule: Partial<Schedule>, more: Partial<Hook> = {}) {
    const hook = { id: 'h', name: 'nightly', enabled: true, file: 'hooks.yaml', ...more } as Hook;
    hook.schedule = { cron: '0 2 * * *', timezone: 'UTC', missed: 'once', ...schedule };
    return this.apply(time, { type: 'hook:defined', subject: 'h', data: { hook, version: 1 } });
  }

  apply(time: string, fact: DefinitionFact) {
    this.definitions.apply({ ...fact, time: new Date(at(time)).toISOString() });
    return this;
  }

  /** A new leader, in a process that has run since `upSince`. Each look returns what it recorded. */
  lead(upSince: string, isRestored = false) {
    const store = {
      lastInStream: () => Promise.resolve(this.events.at(-1)),
      readStreamAfter: () => Promise.resolve(this.unread),
      appendAsLeader: (writes: Write[]) => {
        for (const { events, stream } of writes) {
          expect(stream?.version).toBe(this.events.length);
          for (const event of events)
            this.events.push({
              ...(event as HooklineEvent<ScheduleFact>),
              streamversion: this.events.length + 1,
            });
        }
        return Promise.resolve();
      },
    };
    const fence = { name: 'dispatcher', epoch: 1 };
    const schedules = new Schedules(store as unknown as EventStore, fence, this.definitions, isRestored);
    return async (now: string | number) => {
      const known = this.events.length;
      await schedules.recordDue(typeof now === 'string' ? at(now) : now, at(upSince));
      return this.events
        .slice(known)
        .map(
          ({ type, data }) => `${type.slice(9)}${data.late ? ' late' : ''} ${data.scheduledAt.slice(5, 19)}`,
        );
    };
  }
}

it('records each time once, though the clock is set back or another dispatcher takes over', async () => {
  const calendar = new Calendar().define('01:00:00', { cron: '*/2 * * * * *', missed: 'skip' });
  const first = calendar.lead('00:00:00');
  expect(await first('01:00:02')).toEqual(['due 06-01T01:00:02']);
  expect([await first('01:00:01'), await first('01:00:02')]).toEqual([[], []]);
  expect(await calendar.lead('00:30:00')('01:00:07')).toEqual(['due 06-01T01:00:04', 'due 06-01T01:00:06']);
});

it.each([
  ['once', 'due late 06-04T02:00:00'],
  ['skip', 'missed late 06-04T02:00:00'],
] as const)(
  'with missed: %s, records the latest of the times of a downtime or a sleep',
  async (missed, record) => {
    for (const upSince of ['2026-06-04T09:00Z', '00:00:00']) {
      const calendar = new Calendar().define('01:00:00', { missed });
      expect(await calendar.lead(upSince)('2026-06-04T09:00:02Z')).toEqual([record]);
      const next = calendar.lead('2026-06-04T10:00Z');
      expect(await next('2026-06-04T10:00:02Z')).toEqual([]);
      expect(await next('2026-06-05T02:00Z')).toEqual(['due 06-05T02:00:00']);
    }
  },
);

it('does not skip a time that comes just after a downtime', async () => {
  const look = new Calendar().define('01:00:00', { missed: 'skip' }).lead('2026-06-04T01:59:59Z');
  expect(await look('2026-06-04T02:00:00Z')).toEqual(['due 06-04T02:00:00']);
});

it('runs nothing for the time since the backup that was restored', async () => {
  const look = new Calendar().define('01:00:00', {}).lead('09:00:00', true);
  expect(await look('09:00:02')).toEqual(['missed late 06-01T02:00:00']);
  expect(await look('2026-06-02T09:00Z')).toEqual(['due late 06-02T02:00:00']);
});

it('does not fire for the time before a schedule was set, edited or enabled', async () => {
  const after = (change: (calendar: Calendar) => unknown) => {
    const calendar = new Calendar().define('01:00:00', {});
    change(calendar);
    return calendar.lead('09:00:00')('09:00:02');
  };
  const about = { subject: 'h', data: { hookId: 'h', hookName: 'nightly' } };
  expect(await after((each) => each.define('09:00:00', { cron: '0 3 * * *' }))).toEqual([]);
  expect(
    await after((each) => each.apply('01:30:00', { type: 'hook:removed', ...about }).define('09:00:00', {})),
  ).toEqual([]);
  expect(
    await after((each) =>
      each
        .apply('01:30:00', { type: 'hook:disabled', ...about })
        .apply('09:00:00', { type: 'hook:enabled', ...about }),
    ),
  ).toEqual([]);
  expect(await after((each) => each.define('01:30:00', {}, { enabled: false }))).toEqual([]);
  expect(await after((each) => (each.unread = [{ type: 'hook:removed', ...about }]))).toEqual([]);
  expect(await after((each) => each.define('09:00:00', {}, { index: 4 }))).toEqual([
    'due late 06-01T02:00:00',
  ]);
});

it.each([
  ['30 2 * * *', '2026-03-28T12:00Z', ['03-29T01:00:00']],
  ['30 2 * * *', '2026-10-24T12:00Z', ['10-25T00:30:00']],
  ['30 2,4 * * *', '2026-03-28T12:00Z', ['03-29T01:00:00', '03-29T02:30:00']],
  ['30 2,4 * * *', '2026-10-24T12:00Z', ['10-25T00:30:00', '10-25T03:30:00']],
])('is due for %s once on the night after %s, when the clocks of Berlin change', async (cron, eve, times) => {
  for (const isReplacedEachTime of [false, true]) {
    const calendar = new Calendar().define(eve, { cron, timezone: 'Europe/Berlin' });
    const [leader, records] = [calendar.lead(eve), [] as string[]];
    for (let half = 1; half <= 48; half++)
      records.push(...(await (isReplacedEachTime ? calendar.lead(eve) : leader)(at(eve) + half * 1_800_000)));
    expect(records).toEqual(times.map((time) => `due ${time}`));
  }
});

it('finds the same time when it wakes in the hour that a clock change repeats or leaves out', async () => {
  const wake = (eve: string, now: string) =>
    new Calendar().define(eve, { cron: '30 2 * * *', timezone: 'Europe/Berlin' }).lead(now)(at(now) + 2000);
  expect(await wake('2026-10-24T12:00Z', '2026-10-25T01:45Z')).toEqual(['due late 10-25T00:30:00']);
  expect(await wake('2026-10-24T12:00Z', '2026-10-25T01:15Z')).toEqual(['due late 10-25T00:30:00']);
  expect(await wake('2026-03-28T12:00Z', '2026-03-29T01:15Z')).toEqual(['due late 03-29T01:00:00']);
});

it("gives the date of the schedule's time zone", async () => {
  const calendar = new Calendar().define('01:00:00', { cron: '0 0 * * *', timezone: 'Asia/Tokyo' });
  await calendar.lead('00:00:00')('15:00:00');
  expect(calendar.events).toMatchObject([
    {
      subject: 'schedule:nightly',
      data: { scheduledAt: '2026-06-01T15:00:00.000Z', scheduledDate: '2026-06-02' },
    },
  ]);
});
