import { hasCode } from './errors.js';

const MOST_WORDS = 5;
const MOST_CHARACTERS = 40;

/** An id of a text's first words, or `otherwise` if it has none. */
export function idFromText(text: string, otherwise: string): string {
  const words =
    text
      .slice(0, 500)
      .toLowerCase()
      .replace(/['’]/g, '')
      .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  const id = Array.from(words.slice(0, MOST_WORDS).join('-'))
    .slice(0, MOST_CHARACTERS)
    .join('')
    .replace(/-$/, '');
  // `next` names a chain's next task.
  return id === '' || id === 'next' ? otherwise : id;
}

/** Tries `id`, then `id-2` and so on, until `use` finds one that is not taken. */
export async function withFreeId<Result>(id: string, use: (id: string) => Promise<Result>): Promise<Result> {
  for (let number = 1; ; number++) {
    try {
      return await use(number === 1 ? id : `${id}-${number}`);
    } catch (error) {
      if (!hasCode(error, 'already-exists')) throw error;
    }
  }
}
