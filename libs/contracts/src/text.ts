/** A cut may split a surrogate pair. PostgreSQL and URLs refuse a lone half, so it is replaced. */

export function firstCharacters(text: string, count: number): string {
  return text.slice(0, count).toWellFormed();
}

export function lastCharacters(text: string, count: number): string {
  return text.slice(-count).toWellFormed();
}

export function shortened(text: string, most: number): string {
  return text.length > most ? `${firstCharacters(text, most - 1)}…` : text;
}
