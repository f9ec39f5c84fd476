import prettyMs from 'pretty-ms';
import type { ActionRun } from '#engine/api';

/** What a rate limit and the actions' conditions did to an execution, in words for `why` and `trace`. */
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
