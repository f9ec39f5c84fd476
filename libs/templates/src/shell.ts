import { KIB, LIMITS } from '#contracts';
import { TemplateError } from './template.js';

export interface ShellCommand {
  script: string;
  env: Record<string, string>;
}

export interface ShellValue {
  name: string;
  words: string[];
}

export const MARK = '\0';

type Quoting = 'bare' | 'double' | 'single' | 'arithmetic' | 'comment' | 'heredoc' | 'literal-heredoc';

/**
 * Replaces each mark with a reference to an environment variable, quoted to suit the place where it stands.
 * No value enters the script, so even a misread script cannot turn one into syntax.
 */
export function bindValues(script: string, values: ShellValue[]): ShellCommand {
  const env: Record<string, string> = {};
  let count = 0;
  const bind = (name: string, word: string): string => {
    if (word.includes('\0'))
      throw new TemplateError(`"${name}" holds a NUL, which no command can be given; read it from stdin`);
    if (Buffer.byteLength(word) > LIMITS.commandValueBytes) {
      const limit = `${LIMITS.commandValueBytes / KIB} KiB`;
      throw new TemplateError(
        `"${name}" is over the limit of ${limit} for one value in a command; read it from stdin`,
      );
    }
    const variable = `HOOKLINE_VALUE_${++count}`;
    env[variable] = word;
    return `\${${variable}}`;
  };

  const reference = ({ name, words }: ShellValue, quoting: Quoting): string => {
    const joined = words.join(' ');
    switch (quoting) {
      case 'bare':
        return words.map((word) => `"${bind(name, word)}"`).join(' ');
      case 'double':
      case 'heredoc':
        return bind(name, joined);
      case 'single':
        return `'"${bind(name, joined)}"'`;
      case 'arithmetic':
        // Arithmetic is the one place where a shell evaluates a variable's content, so only a number may stand there.
        if (!/^-?\d+$/.test(joined))
          throw new TemplateError(`"${name}" must be a whole number inside $(( ))`);
        return bind(name, joined);
      case 'comment':
        return '';
      case 'literal-heredoc':
        throw new TemplateError(
          `"${name}" cannot be filled in a here-document whose delimiter is quoted; unquote it`,
        );
    }
  };

  const pieces = script.split(MARK);
  const bound = quotingOfMarks(script).map((quoting, index) => {
    const before = pieces[index] ?? '';
    return (
      (quoting === 'single' ? before : escapeBeforeReference(before)) +
      reference(values[index] as ShellValue, quoting)
    );
  });
  return { script: bound.join('') + (pieces.at(-1) ?? ''), env };
}

/** A `$` or `\` right before a placeholder is text, and must not join the reference that follows. */
function escapeBeforeReference(text: string): string {
  return text.replace(/\\[^]|[$\\]$/g, (match) => (match.length === 1 ? `\\${match}` : match));
}

interface Frame {
  quoting: Quoting;
  closer: string;
}

const OPENERS: [opener: string, within: Quoting[], frame: Frame][] = [
  ['$((', ['bare', 'double', 'heredoc', 'arithmetic'], { quoting: 'arithmetic', closer: '))' }],
  ['$(', ['bare', 'double', 'heredoc', 'arithmetic'], { quoting: 'bare', closer: ')' }],
  ['`', ['bare', 'double', 'heredoc', 'arithmetic'], { quoting: 'bare', closer: '`' }],
  ['((', ['bare'], { quoting: 'arithmetic', closer: '))' }],
  ['(', ['bare'], { quoting: 'bare', closer: ')' }],
  ['(', ['arithmetic'], { quoting: 'arithmetic', closer: ')' }],
  ['"', ['bare'], { quoting: 'double', closer: '"' }],
  ["'", ['bare'], { quoting: 'single', closer: "'" }],
];

const HEREDOC = /(?<!<)<<-?[ \t]*(\\|['"]|)([\w.-]+)['"]?/y;

function quotingOfMarks(script: string): Quoting[] {
  const marks: Quoting[] = [];
  const stack: Frame[] = [];
  const heredocs: Frame[] = [];

  const read = (at: number): number => {
    const { quoting, closer }: Frame = stack.at(-1) ?? { quoting: 'bare', closer: MARK };
    const char = script[at];
    if (char === MARK) {
      marks.push(quoting);
      return 1;
    }
    if (quoting === 'heredoc' || quoting === 'literal-heredoc') {
      const line = script[at - 1] === '\n' ? (script.slice(at).split('\n', 1)[0] ?? '') : undefined;
      if (line?.replace(/^\t+/, '') === closer) {
        stack.pop();
        return line.length;
      }
    } else if (script.startsWith(closer, at)) {
      stack.pop();
      return quoting === 'comment' ? 0 : closer.length;
    }
    if (quoting === 'single' || quoting === 'comment' || quoting === 'literal-heredoc') return 1;
    if (char === '\\') return script[at + 1] === MARK ? 1 : 2;

    const opened = OPENERS.find(
      ([opener, within]) => within.includes(quoting) && script.startsWith(opener, at),
    );
    if (opened) {
      stack.push(opened[2]);
      return opened[0].length;
    }
    if (quoting !== 'bare') return 1;

    if (char === '#' && /^[\s;&|(]?$/.test(script[at - 1] ?? ''))
      stack.push({ quoting: 'comment', closer: '\n' });
    if (char === '\n') stack.push(...heredocs.splice(0, 1));
    HEREDOC.lastIndex = at;
    const [whole, quote, delimiter = ''] = HEREDOC.exec(script) ?? [];
    if (whole) heredocs.push({ quoting: quote ? 'literal-heredoc' : 'heredoc', closer: delimiter });
    return whole?.length ?? 1;
  };

  for (let at = 0; at < script.length;) at += read(at);
  return marks;
}
