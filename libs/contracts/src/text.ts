/** The ways to cut text. A cut may split a surrogate pair, whose half PostgreSQL and URLs refuse, so that is replaced. */

export function firstCharacters(text: string, count: number): string {
  return text.slice(0, count).toWellFormed();
}

export function lastCharacters(text: string, count: number): string {
  return text.slice(-count).toWellFormed();
}

/** At most `most` characters, ending in "…" if some were cut. */
export function shortened(text: string, most: number): string {
  return text.length > most ? `${firstCharacters(text, most - 1)}…` : text;
}
