import type { Range } from '#contracts';
import type { EventFilter } from '#engine/store';

export function rangeFilterOf({ since, until, from, type, subject }: Range): EventFilter {
  return { since, until, type, subject, after: from === undefined ? undefined : from - 1 };
}
