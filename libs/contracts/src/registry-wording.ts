/** What the CLI and the dashboard both say about changes to hooks. */

export function describeChange({
  change,
  version,
  switched,
}: {
  change: string;
  version?: number;
  switched?: string;
}): string {
  return version === undefined ? change : `version ${version}${switched ? `, ${switched}` : ''}`;
}

type ImportResult = 'created' | 'updated' | 'unchanged' | 'refused';

export function describeImport(items: { result: ImportResult }[]): string {
  const count = (...results: ImportResult[]): number =>
    items.filter(({ result }) => results.includes(result)).length;
  const [changed, unchanged] = [count('created', 'updated'), count('unchanged')];
  if (changed > 0)
    return `Imported ${changed} of ${items.length}${unchanged > 0 ? `; ${unchanged} unchanged` : ''}`;
  return `Nothing imported: ${unchanged} unchanged, ${count('refused')} refused`;
}
