import { UNDER_WAY } from '#contracts';
import type { IndexedTask } from '#tasks';
import type { Turn } from './steps.js';

/** How long other tasks wait for one that is being reworked. Its agent may have a question, or be parked. */
const TURN_MS = 30 * 60_000;

/**
 * A task that was sent back for a conflict has the next turn, so that it cannot lose the race again and again. Once its
 * time is up it keeps only its place at the head of the queue. Times are epoch milliseconds.
 */
export function turnsOn(target: string, tasks: IndexedTask[], now: number): (Turn & { until: number })[] {
  return tasks
    .flatMap(({ subject, status, conflict, isJoined, chainBranch }) => {
      const isOver = !UNDER_WAY.includes(status) || (isJoined && chainBranch === target);
      if (isOver || conflict?.target !== target) return [];
      const until = Date.parse(conflict.time) + TURN_MS;
      return { subject, until, files: until > now ? conflict.files : [] };
    })
    .sort((a, b) => a.until - b.until);
}
