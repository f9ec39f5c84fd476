import { firstCharacters } from '#contracts';
import type { Question } from '#sessions/api';
import { asPlainText } from './agent-text.js';

const ANSWER_CHARACTERS = 50_000;

export function markerOf({ questionId }: Question): string {
  return `<!-- hookline:question:${questionId} -->`;
}

export function commentFor(question: Question): string {
  const { role, text, options = [] } = question;
  const quoted = asPlainText([text, ...options.map((option) => `- ${option}`)].join('\n')).replace(
    /^/gm,
    '> ',
  );
  const advice = 'The next comment by someone with write access is taken as the answer.';
  return [`The ${role} agent asks:`, quoted, advice, markerOf(question)].join('\n\n');
}

/** A reply without what it quotes. Empty for Hookline's own comments, which come from the same account as its owner's. */
export function ownWordsOf(comment: string): string {
  const words = comment.replace(/^(>.*|On .*wrote:)\r?$/gm, '').trim();
  return words.includes('<!-- hookline:') ? '' : firstCharacters(words, ANSWER_CHARACTERS);
}
