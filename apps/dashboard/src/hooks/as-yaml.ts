import { stringify } from 'yaml';
import type { JsonObject } from '#contracts';
import type { HookSummary } from '#hooks/api';

export function asYaml(definition: JsonObject | JsonObject[]): string {
  return stringify(definition, { lineWidth: 0, singleQuote: true });
}

/** A file's hook has an `id` only if its author wrote one. An id that the registry added is left out. */
export function writtenForm({ definition, file }: Pick<HookSummary, 'definition' | 'file'>): string {
  return asYaml(file === undefined ? { ...definition, id: undefined } : definition);
}

export function asTextInFile(
  edited: JsonObject,
  { id, name, definition, file, layout }: HookSummary,
): string {
  // Without an `id`, only an unchanged name lets a hook keep its history.
  const isKnownByName = definition.id === undefined && edited.name === name;
  const entry = isKnownByName || edited.id !== undefined ? edited : { id, ...edited };
  // In YAML, braces that span lines would have to match the indentation around them.
  if (layout?.form === 'json') return JSON.stringify(entry, undefined, file?.endsWith('.json') ? 2 : 0);
  if (layout?.form !== 'item') return asYaml(entry);
  return asYaml([entry]).replace(/^(?=.)/gm, ' '.repeat(layout.indent));
}
