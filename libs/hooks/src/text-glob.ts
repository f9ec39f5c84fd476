/** A choice, an escaped character or a plain one. A choice needs its comma, since a command has braces of its own. */
const TOKEN = /\{[^{},]*,[^{}]*\}|\\[*?{]|./gs;

/**
 * A glob for free text, such as a command line. `*` and `?` match any character, `{a,b}` is a choice, and a backslash
 * makes one of those plain. picomatch is for paths: it gives a meaning to slashes, brackets, quotes and `|`.
 */
export function textGlob(pattern: string): (text: string) => boolean {
  const [first = '', ...rest] = partsOf(pattern);
  // The first place of a part of fixed length is as good as any. Trying no other keeps a long text quick to match.
  const later = rest.map((part, index) =>
    index === rest.length - 1 || part.includes('(?:')
      ? `.*${part}`
      : `(?=(?<part${index}>.*?${part}))\\k<part${index}>`,
  );
  const whole = new RegExp(`^${first}${later.join('')}$`, 's');
  return (text) => whole.test(text);
}

function partsOf(pattern: string): string[] {
  const parts = [''];
  for (const token of pattern.match(TOKEN) ?? [])
    parts.push(...(token === '*' ? [''] : [`${parts.pop()}${sourceOf(token)}`]));
  return parts;
}

function sourceOf(token: string): string {
  if (token === '?') return '.';
  if (token.length <= 2) return token.slice(-1).replace(/[\\^$.*+?()[\]{}|]/, '\\$&');
  const choices = token.slice(1, -1).split(',');
  return `(?:${choices.map((choice) => partsOf(choice).join('.*')).join('|')})`;
}
