import prettyMs from 'pretty-ms';
import type { ActionRun } from '#engine/api';

export function executionNotes({
  rateLimitDelay,
  actions,
}: {
  rateLimitDelay?: number;
  actions: Pick<ActionRun, 'type' | 'id' | 'skipReason'>[];
}): string[] {
  const skips = actions.flatMap(({ type, id = type, skipReason }) =>
    skipReason === undefined ? [] : `skipped ${id}: ${skipReason}`,
  );
  return rateLimitDelay === undefined
    ? skips
    : [`delayed ${prettyMs(rateLimitDelay)} by its rate limit`, ...skips];
}
