import { And, Equal, Raw } from 'typeorm';
import type { FindOperator } from 'typeorm';
import { searchPattern } from '#engine/store';

/** Filters for the `search` of a list, which finds a part of a text in any letter case. */

export function containing(search: string): FindOperator<string> {
  return Raw((column) => `${column} ~ :search`, { search: searchPattern(search) }) as FindOperator<string>;
}

/** The filter for a column that a list can match by its whole value, by a part of it, or by both. */
export function equalAndContaining(
  whole?: string,
  search?: string,
): string | FindOperator<string> | undefined {
  if (search === undefined) return whole;
  return whole === undefined ? containing(search) : And(Equal(whole), containing(search));
}
