import type { StreamQuery } from '#api';
import { canonicalType } from '#contracts';
import type { EventFilter } from '#store';

export function filterOf({ type, subject, records = true }: Omit<StreamQuery, 'after'>): EventFilter {
  return { type: type && canonicalType(type), subject, records };
}
