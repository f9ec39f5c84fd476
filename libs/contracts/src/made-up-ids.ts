import { hasCode } from './errors.js';

const CHARACTERS_A_WORD = 8;

/** An id of a text's first words, or `otherwise` if it has none. */
export function idFromText(text: string, otherwise: string, mostWords = 5): string {
  const words =
    text
      .slice(0, 500)
      .toLowerCase()
      .replace(/['’]/g, '')
      .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  const id = Array.from(words.slice(0, mostWords).join('-'))
    .slice(0, mostWords * CHARACTERS_A_WORD)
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
