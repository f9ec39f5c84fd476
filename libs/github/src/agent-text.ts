/**
 * Hookline writes on GitHub in the name of the token's owner. So an agent's text must not mention people, close an issue or
 * hide what follows it.
 */
export function asPlainText(text: string): string {
  return text
    .replace(/@(?=\w)/g, '@\u200B')
    .replace(/(?<=\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?))(?=:?\s+\S*(?:#|\/issues\/)\d)/gi, '\u200B')
    .replace(/<(?=[!/a-z])/gi, '<\u200B');
}
