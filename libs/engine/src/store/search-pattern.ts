/**
 * A PostgreSQL regular expression that finds `text` in any letter case. Both cases of each letter are spelt out, since
 * the columns have the collation "C", in which `ilike` knows only ASCII letters.
 */
export function searchPattern(text: string): string {
  const literal = (part: string): string => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return Array.from(text, (letter) => {
    const cases = new Set([letter, letter.toLowerCase(), letter.toUpperCase()]);
    return `(?:${[...cases].map(literal).join('|')})`;
  }).join('');
}
