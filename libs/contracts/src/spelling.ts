import { closest, distance } from 'fastest-levenshtein';

export function nearest(word: string, candidates: readonly string[]): string | undefined {
  if (candidates.length === 0) return undefined;
  const folded = candidates.map(foldName);
  const best = closest(foldName(word), folded);
  const tolerance = best.length < 4 ? 1 : best.length < 12 ? 2 : 3;
  return distance(foldName(word), best) <= tolerance ? candidates[folded.indexOf(best)] : undefined;
}

export function isTypoOf(word: string, intended: string): boolean {
  const [a, b] = [foldName(word), foldName(intended)];
  const letters = (text: string): string => text.split('').sort().join('');
  return distance(a, b) <= (letters(a) === letters(b) ? 2 : 1);
}

export function suggestion(word: string, candidates: readonly string[]): string {
  const likely = nearest(word, candidates);
  if (likely !== undefined) return `; did you mean "${likely}"?`;
  return candidates.length > 0 && candidates.length <= 16
    ? `; expected one of: ${candidates.join(', ')}`
    : '';
}

export function foldName(word: string): string {
  return word.toLowerCase().replace(/[-_ ]/g, '');
}
