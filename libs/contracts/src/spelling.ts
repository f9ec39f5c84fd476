import { closest, distance } from 'fastest-levenshtein';

/** The candidate that `word` is probably a misspelling of. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  if (candidates.length === 0) return undefined;
  const folded = candidates.map(foldName);
  const best = closest(foldName(word), folded);
  const tolerance = best.length < 4 ? 1 : best.length < 12 ? 2 : 3;
  return distance(foldName(word), best) <= tolerance ? candidates[folded.indexOf(best)] : undefined;
}

/** Whether `word` is `intended` with one typo: letter case, one wrong character, or two swapped. */
export function isTypoOf(word: string, intended: string): boolean {
  const [a, b] = [foldName(word), foldName(intended)];
  const letters = (text: string): string => text.split('').sort().join('');
  return distance(a, b) <= (letters(a) === letters(b) ? 2 : 1);
}

/** The end of a message about an unknown word: the likely one, else the choices when they are few. */
export function suggestion(word: string, candidates: readonly string[]): string {
  const likely = nearest(word, candidates);
  if (likely !== undefined) return `; did you mean "${likely}"?`;
  return candidates.length > 0 && candidates.length <= 16
    ? `; expected one of: ${candidates.join(', ')}`
    : '';
}

/** Drops a name's letter case and the characters that join its words. */
export function foldName(word: string): string {
  return word.toLowerCase().replace(/[-_ ]/g, '');
}
