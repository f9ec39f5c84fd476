import { forEachChild, parse } from 'unbash';
import type { Command, SyntaxNode } from 'unbash';

/** A program and its arguments, without their quotes. Variables and globs are not expanded. */
export type SimpleCommand = [program: string, ...args: string[]];

/** These run the command that follows their own options. */
const WRAPPERS = new Set(
  `sudo doas env command builtin exec nohup time timeout nice ionice setsid stdbuf flock watch xargs find
  npx bunx cross-env`.split(/\s+/),
);
const SHELLS = new Set(['sh', 'bash', 'zsh', 'dash', 'ksh']);
/** Which of a wrapper's arguments is the program depends on its options, so each of its first ones counts as that. */
const WRAPPER_ARGUMENTS = 24;
const NESTED_SHELLS = 4;

/** Each command that a script could run: also in substitutions, behind a wrapper such as `sudo`, and in `sh -c`. */
export function simpleCommands(script: string): SimpleCommand[] {
  const commands: SimpleCommand[] = [];
  const depths = new Map([[script, 0]]);
  for (const [source, depth] of depths) {
    const nodes: SyntaxNode[] = [parse(source)];
    for (const node of nodes) {
      forEachChild(node, (child) => nodes.push(child));
      if (node.type !== 'Command') continue;
      for (const command of commandsIn(node)) {
        commands.push(command);
        const inner = depth < NESTED_SHELLS ? scriptGivenTo(command, node) : undefined;
        if (inner !== undefined && !depths.has(inner)) depths.set(inner, depth + 1);
      }
    }
  }
  return commands;
}

/** `git`, for `/usr/bin/git`. */
export function programOf([path]: SimpleCommand): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

function commandsIn({ name, args }: Command): SimpleCommand[] {
  if (!name) return [];
  const words = args.map((word) => (word.type === 'Word' ? word.value : word.text));
  const command: SimpleCommand = [name.value, ...words];
  if (!WRAPPERS.has(programOf(command))) return [command];
  const wrapped = words
    .slice(0, WRAPPER_ARGUMENTS)
    .flatMap((word, index): SimpleCommand[] =>
      word.startsWith('-') ? [] : [[word, ...words.slice(index + 1)]],
    );
  return [command, ...wrapped];
}

function scriptGivenTo(command: SimpleCommand, { redirects }: Command): string | undefined {
  const [, ...args] = command;
  if (programOf(command) === 'eval') return args.join(' ');
  if (!SHELLS.has(programOf(command))) return undefined;
  const option = args.findIndex((word) => /^-[a-z]*c[a-z]*$/.test(word));
  if (option >= 0) return args.slice(option + 1).find((word) => !word.startsWith('-'));
  for (const input of redirects) {
    if (input.type === 'HereDoc') return input.body.text;
    if (input.type === 'HereString') return input.target?.value;
  }
  return undefined;
}
