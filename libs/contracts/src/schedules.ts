import { isInStream } from './events.js';
import type { Fact, HooklineEvent } from './events.js';

export const SCHEDULE_DUE = 'schedule:due';

export type ScheduleFact = Fact<
  typeof SCHEDULE_DUE | 'schedule:missed',
  {
    scheduledAt: string;
    /** The day of `scheduledAt` in the schedule's time zone. */
    scheduledDate: string;
    hookId: string;
    hookName: string;
    /** The time passed while Hookline was down. The event also stands for any earlier such time. */
    late?: true;
  }
>;

/** An emitted `schedule:due` belongs to no schedule. */
export function scheduleDataOf(event: HooklineEvent): ScheduleFact['data'] | undefined {
  return isInStream(event, 'schedule') ? (event.data as ScheduleFact['data']) : undefined;
}

export function scheduleNote(event: HooklineEvent): string | undefined {
  const data = scheduleDataOf(event);
  return data?.late && `due at ${data.scheduledAt}, while Hookline was down`;
}
