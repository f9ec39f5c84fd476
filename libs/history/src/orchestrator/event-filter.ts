import { canonicalType } from '#contracts';
import type { EventFilter } from '#engine/store';
import type { StreamQuery } from '../api/event-routes.js';

export function eventFilterOf({ type, subject, records = true }: Omit<StreamQuery, 'after'>): EventFilter {
  return { type: type && canonicalType(type), subject, records };
}
