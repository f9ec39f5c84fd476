import { And, Equal, Raw } from 'typeorm';
import type { FindOperator } from 'typeorm';
import { searchPattern } from '#engine/store';

export function containing(search: string): FindOperator<string> {
  return Raw((column) => `${column} ~ :search`, { search: searchPattern(search) }) as FindOperator<string>;
}

export function equalAndContaining(
  whole?: string,
  search?: string,
): string | FindOperator<string> | undefined {
  if (search === undefined) return whole;
  return whole === undefined ? containing(search) : And(Equal(whole), containing(search));
}
