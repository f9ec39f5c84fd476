import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { Command } from 'commander';
import { globSync } from 'tinyglobby';
import { PACKAGE_DIR } from '#workspace';
import { addCommands } from '../apps/cli/src/commands/index.js';

const program = new Command('hookline').option('--json').option('--version').option('--help');
await addCommands(program);

const textsOf = (...patterns: string[]) =>
  globSync(patterns, { cwd: PACKAGE_DIR, dot: true, ignore: ['**/*.spec.ts'] }).map(
    (file) => [file, readFileSync(join(PACKAGE_DIR, file), 'utf8')] as const,
  );
const pages = textsOf('README.md', 'CONTRIBUTING.md', 'docs/*.md', 'examples/**/*.{md,yaml,sh}');

/** What is wrong with the words after `hookline`. `a|b` names two commands, and a word in capitals is a placeholder. */
function faultsIn([word = '', ...rest]: string[], command = program): string[] {
  if (command.commands.length > 0 && /^[a-z][a-z|\\-]*$/.test(word))
    return word.split(/\\?\|/).flatMap((name) => {
      const next = command.commands.find((each) => [each.name(), ...each.aliases()].includes(name));
      if (next) return faultsIn(rest, next);
      return name === 'help' ? [] : `no command ${name}`;
    });
  if (command.commands.length > 0 && !word.startsWith('--')) return [];
  const flags = [command, program].flatMap(({ options }) => options.map(({ long }) => long));
  return [word, ...rest]
    .flatMap((each) => /^\[?(--[a-z-]+)/.exec(each)?.[1] ?? [])
    .flatMap((flag) => (flags.includes(flag) ? [] : `no option ${flag}`));
}

function faultsOf(files: typeof pages, mention: RegExp): string[] {
  const mentions = files.flatMap(([file, text]) =>
    [...text.matchAll(mention)].map(([, words = '']) => ({ file, words })),
  );
  expect(mentions.length).toBeGreaterThan(50);
  return mentions.flatMap(({ file, words }) =>
    faultsIn(words.trim().split(/ +/)).map((fault) => `${file}: hookline ${words}: ${fault}`),
  );
}

it('names in the manual only commands and options that exist', () => {
  expect(faultsOf(pages, /(?:^|[`'"$] ?|&& |# {3})hookline ([^`'"#&;\n]*)/gm)).toEqual([]);
});

it('advises in its messages only commands and options that exist', () => {
  expect(faultsOf(textsOf('{apps,libs}/*/src/**/*.{ts,tsx}'), /"hookline ([^"\n]*)"/g)).toEqual([]);
});

it('shows every command in the manual', () => {
  const manual = textsOf('docs/*.md')
    .map(([, text]) => text)
    .join('\n');
  const names = program
    .createHelp()
    .visibleCommands(program)
    .map((command) => command.name());
  expect(names.filter((name) => !new RegExp(`(hookline |\`)${name}[ \`\n]`).test(manual))).toEqual([]);
});
