import type { HookChange, ImportedHook } from '../../hooks/src/api/views.js';

/** What the CLI and the dashboard both say about changes to hooks. */

export function describeChange({ change, version, switched }: HookChange): string {
  return version === undefined ? change : `version ${version}${switched ? `, ${switched}` : ''}`;
}

export function describeImport(items: ImportedHook[]): string {
  const count = (...results: ImportedHook['result'][]): number =>
    items.filter(({ result }) => results.includes(result)).length;
  const [changed, unchanged] = [count('created', 'updated'), count('unchanged')];
  if (changed > 0)
    return `Imported ${changed} of ${items.length}${unchanged > 0 ? `; ${unchanged} unchanged` : ''}`;
  return `Nothing imported: ${unchanged} unchanged, ${count('refused')} refused`;
}
