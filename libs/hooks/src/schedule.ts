import { Cron } from 'croner';
import { SCHEDULE_DUE } from '#contracts';
import type { Hook, Schedule, ScheduleFact } from '#contracts';

/** Times in this file are epoch milliseconds. */

/** A time that is noticed later than this was missed: the machine slept, or the store was out of reach. */
const LATE_AFTER_MS = 60_000;

export type ScheduledHook = Hook & { schedule: Schedule };

/** `no-wildcard` makes a list of times of day, like a single one, due once on a day when the clocks change. */
export const CRON_OPTIONS = { mode: '5-or-6-parts', fixedTimeRule: 'no-wildcard' } as const;

function cronOf({ cron, timezone }: Pick<Schedule, 'cron' | 'timezone'>): Cron {
  return new Cron(cron, { ...CRON_OPTIONS, timezone });
}

export function nextTimes(
  schedule: Pick<Schedule, 'cron' | 'timezone'>,
  after: number,
  count: number,
): number[] {
  return cronOf(schedule).nextRuns(count, new Date(after)).map(Number);
}

export function isDueAt(schedule: Schedule, time: number): boolean {
  return nextTimes(schedule, time - 1, 1)[0] === time;
}

/** The subject keeps one schedule's runs in order, and is no task's, since no task's id has a colon. */
export function dueFact({ id, name, schedule }: ScheduledHook, time: number): ScheduleFact {
  // Swedish writes a date as ISO 8601 does.
  const scheduledDate = new Date(time).toLocaleDateString('sv-SE', { timeZone: schedule.timezone });
  const data = { scheduledAt: new Date(time).toISOString(), scheduledDate, hookId: id, hookName: name };
  return { type: SCHEDULE_DUE, subject: `schedule:${name}`, data };
}

/**
 * `after` is exclusive. This process has run since `upSince`, as the leader or as a standby, so the times of a failover
 * are not missed.
 */
export function dueFacts(
  hook: ScheduledHook,
  { after, now, upSince }: { after: number; now: number; upSince: number },
): ScheduleFact[] {
  const cron = cronOf(hook.schedule);
  const following = (time: number): number => cron.nextRun(new Date(time))?.getTime() ?? Infinity;
  const missedThrough = Math.min(Math.max(upSince, now - LATE_AFTER_MS), now);
  const facts: ScheduleFact[] = [];
  if (following(after) <= missedThrough) {
    const latest = Number(cron.previousRuns(1, new Date(now + 1))[0]);
    const fact = dueFact(hook, latest);
    if (latest > missedThrough) return [fact];
    const type = hook.schedule.missed === 'skip' ? 'schedule:missed' : SCHEDULE_DUE;
    return [{ ...fact, type, data: { ...fact.data, late: true } }];
  }
  for (let time = following(after); time <= now; time = following(time)) facts.push(dueFact(hook, time));
  return facts;
}
