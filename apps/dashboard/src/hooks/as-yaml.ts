import { stringify } from 'yaml';
import type { JsonObject } from '#contracts';

/** A hook as its author would write it. */
export function asYaml({ id: _, ...definition }: JsonObject): string {
  return stringify(definition, { lineWidth: 0, singleQuote: true });
}
