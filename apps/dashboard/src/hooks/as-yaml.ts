import { stringify } from 'yaml';
import type { JsonObject } from '#contracts';
import type { HookSummary } from '#hooks/api';

export function asYaml(definition: JsonObject): string {
  return stringify(definition, { lineWidth: 0, singleQuote: true });
}

/** A file's hook has an `id` only if its author wrote one. An id that the registry added is left out. */
export function writtenForm({ definition, file }: Pick<HookSummary, 'definition' | 'file'>): string {
  return asYaml(file === undefined ? { ...definition, id: undefined } : definition);
}
