import { programOf, simpleCommands } from '#contracts/shell-commands';
import type { SimpleCommand } from '#contracts/shell-commands';
import { textGlob } from './text-glob.js';

/** The condition on the commands that an agent's `command` would run. */
export const INVOKES = 'invokes';

/** Each command is judged alone: one must match a plain pattern, if any is given, and none that starts with `!`. */
export function invocationTest(patterns: string[]): (scripts: string[]) => boolean {
  const wanted = patterns.filter((pattern) => !pattern.startsWith('!')).map(commandPattern);
  const unwanted = patterns.flatMap((pattern) =>
    pattern.startsWith('!') ? commandPattern(pattern.slice(1)) : [],
  );
  return (scripts) =>
    scripts
      .flatMap(simpleCommands)
      .some(
        (command) =>
          (wanted.length === 0 || wanted.some((matches) => matches(command))) &&
          !unwanted.some((matches) => matches(command)),
      );
}

/** The first word is a glob for the program. Each other word is one for some argument, in any order. */
function commandPattern(pattern: string): (command: SimpleCommand) => boolean {
  const tidy = pattern.replace(/\{[^{}]*\}/g, (choice) => choice.replace(/\s*([{,}])\s*/g, '$1'));
  const [program = '', ...words] = tidy.match(/(?:\{[^{}]*\}|\S)+/g) ?? [];
  const [isProgram, tests] = [textGlob(program), words.flatMap(singleOptions).map(textGlob)];
  return (command) => {
    if (!isProgram(programOf(command)) && !isProgram(command[0])) return false;
    const args = command.slice(1).flatMap((word) => [word, ...singleOptions(word)]);
    return tests.every((matches) => args.some(matches));
  };
}

/** `-rf` is `-r` and `-f`. */
function singleOptions(word: string): string[] {
  return /^-[a-z\d]{2,}$/i.test(word) ? Array.from(word.slice(1), (letter) => `-${letter}`) : [word];
}
