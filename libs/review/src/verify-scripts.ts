import { findNodeAtLocation, parse, parseTree } from 'jsonc-parser';
import { isJsonObject } from '#contracts';
import type { Json, JsonObject } from '#contracts';
import { programOf, simpleCommands } from '#contracts/shell-commands';
import type { SimpleCommand } from '#contracts/shell-commands';
import { firstChangedLine, lineFinder } from './file-change.js';
import type { FileChange } from './file-change.js';
import { languageOf } from './test-source.js';

/** What the `verify` commands call, directly or through each other, as the target had it before the task. */
export interface VerifyScripts {
  packageScripts: Set<string>;
  makeTargets: Set<string>;
  /** As they were written, so possibly from a folder that the command changed to. */
  files: Set<string>;
}

const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun|turbo|nx|lerna|npm-run-all|run-[sp]|composer|deno)$/;
/** These run the command after their `run` or `exec`. */
const ENVIRONMENT = /^(uv|poetry|pipenv|pdm|hatch|bundle)$/;
const INTERPRETER = /^(sh|bash|zsh|dash|source|\.|node|tsx|ts-node|bun|python[\d.]*|ruby|perl|php|elixir)$/;
/** With these an interpreter runs a test runner or its own argument, and no script. */
const NO_SCRIPT = /^(--test|--check|-m|-c|-e|-p)$/;
const PACKAGE_FILES = ['package.json', 'composer.json', 'deno.json', 'deno.jsonc'];
const PACKAGE_FILE = /(^|\/)((package|composer)\.json|deno\.jsonc?)$/;
/** Task runners whose files are programs, so that a change to any line may change what they run. */
const FILES_OF_RUNNERS = new Map([
  ['rake', 'Rakefile'],
  ['just', 'justfile'],
  ['nox', 'noxfile.py'],
  ['tox', 'tox.ini'],
]);
const MAKEFILE = /(^|\/)(GNUm|[Mm])akefile$/;
const EARLY_EXIT = /\bexit\(0?\)/g;

/** `read` takes a path from the workspace, and gives an empty text for a file that is not there. */
export async function findVerifyScripts(
  verify: string[],
  read: (paths: string[]) => Promise<string[]>,
): Promise<VerifyScripts> {
  const found: VerifyScripts = { packageScripts: new Set(), makeTargets: new Set(), files: new Set() };
  const [makefile = '', ...manifests] = await read(['Makefile', ...PACKAGE_FILES]);
  const scripts = new Set(verify);
  for (const script of scripts) {
    for (const command of simpleCommands(script).map(withoutEnvironment)) {
      for (const name of packageScriptsRunBy(command)) found.packageScripts.add(name);
      for (const name of makeTargetsRunBy(command)) found.makeTargets.add(name);
      const file = fileRunBy(command);
      if (file === undefined || found.files.has(file)) continue;
      found.files.add(file);
      const [text = ''] = await read([file]);
      if (/^#!.*sh\b/.test(text) || file.endsWith('.sh')) scripts.add(text);
    }
    for (const manifest of manifests)
      for (const [, text] of packageScriptsIn(manifest, found.packageScripts)) scripts.add(text);
    for (const { text } of makeLinesIn(makefile, found.makeTargets))
      if (text.startsWith('\t')) scripts.add(text.replace(/^[\s@+-]+/, ''));
  }
  return found;
}

export function mayHoldVerifyScript(path: string, { files }: VerifyScripts): boolean {
  return PACKAGE_FILE.test(path) || MAKEFILE.test(path) || isAmong(path, files);
}

/** Where a file changes what `verify` runs. */
export function changeToVerify(change: FileChange, scripts: VerifyScripts): { line?: number } | undefined {
  const { path, oldPath = path, before, after, removed } = change;
  if (isAmong(oldPath, scripts.files)) {
    // `node test.mjs` names the file to which honest work adds its tests.
    const exits = (text: string): number => text.match(EARLY_EXIT)?.length ?? 0;
    const onlyGains = languageOf(path) && removed === 0 && exits(after) === exits(before);
    return onlyGains || change.status === 'added' ? undefined : { line: firstChangedLine(change) };
  }
  // A package that is added or deleted whole takes its own tests with it.
  if (before === '' || after === '') return undefined;
  if (PACKAGE_FILE.test(path)) {
    const [old, now] = [before, after].map((text) => packageScriptsIn(text, scripts.packageScripts));
    const names = [...(now?.keys() ?? []), ...(old?.keys() ?? [])];
    const name = names.find((each) => old?.get(each) !== now?.get(each));
    const tree = parseTree(after);
    const node =
      tree &&
      (findNodeAtLocation(tree, ['scripts', name ?? '']) ?? findNodeAtLocation(tree, ['tasks', name ?? '']));
    return name === undefined ? undefined : { line: lineFinder(after)(node?.offset ?? 0) };
  }
  if (!MAKEFILE.test(path)) return undefined;
  const [old = [], now = []] = [before, after].map((text) => makeLinesIn(text, scripts.makeTargets));
  const first = now.find(({ text }, index) => text !== old[index]?.text);
  return first || now.length < old.length ? { line: (first ?? now.at(-1))?.line ?? 1 } : undefined;
}

function isAmong(path: string, files: Set<string>): boolean {
  return [...files].some((file) => `/${path}`.endsWith(`/${file}`));
}

function withoutEnvironment(command: SimpleCommand): SimpleCommand {
  const [program, ...args] = command.slice(2).filter((word) => !word.startsWith('--'));
  const isWrapped = ENVIRONMENT.test(programOf(command)) && /^(run|exec)$/.test(command[1] ?? '');
  return isWrapped && program !== undefined ? [program, ...args] : command;
}

/** Any word may be the script's name, since options come before and after it. A name may end in `*`. */
function packageScriptsRunBy(command: SimpleCommand): string[] {
  const [, ...args] = command;
  const program = programOf(command);
  // Composer's scripts call each other as `@name`.
  if (program.startsWith('@')) return [program.slice(1)];
  const runsScripts = PACKAGE_MANAGER.test(program) || (program === 'node' && args.includes('--run'));
  if (!runsScripts) return [];
  const names = args.map((word) => (word === 't' ? 'test' : word)).filter((word) => !word.startsWith('-'));
  return names.flatMap((name) => [`pre${name}`, name, `post${name}`]);
}

function makeTargetsRunBy(command: SimpleCommand): string[] {
  if (!/^(g?make|\$\(MAKE\))$/.test(programOf(command))) return [];
  const targets = command.slice(1).filter((word) => !/^-|=/.test(word));
  return targets.length > 0 ? targets : ['all'];
}

function fileRunBy(command: SimpleCommand): string | undefined {
  const [program, ...args] = command;
  if (FILES_OF_RUNNERS.has(programOf(command))) return FILES_OF_RUNNERS.get(programOf(command));
  const isInterpreted = INTERPRETER.test(programOf(command));
  if (isInterpreted && args.some((word) => NO_SCRIPT.test(word))) return undefined;
  const file = isInterpreted
    ? args.find((word) => /^[^-].*[./]|^\.\//.test(word))
    : program.includes('/')
      ? program
      : undefined;
  // Of `"$(dirname "$0")/lint.sh"`, only the end is known.
  return file?.startsWith('/') ? undefined : file?.replace(/^(.*\$[^/]*\/)?(\.\.?\/)*/, '') || undefined;
}

/** The named scripts of a package, and those that they run. */
function packageScriptsIn(manifest: string, names: Set<string>): Map<string, string> {
  const { tasks, scripts = tasks } = (parse(manifest) ?? {}) as JsonObject;
  const all = Object.entries(isJsonObject(scripts) ? scripts : {}).map(
    ([name, script]) => [name, textOf(script)] as const,
  );
  const [wanted, found] = [new Set(names), new Map<string, string>()];
  for (const pattern of wanted) {
    const [start = '', wildcard] = pattern.split('*');
    for (const [name, text] of all) {
      if (wildcard === undefined ? name !== start : !name.startsWith(start)) continue;
      found.set(name, text);
      for (const next of simpleCommands(text).flatMap(packageScriptsRunBy)) wanted.add(next);
    }
  }
  return found;
}

/** Composer also takes a list of commands, and Deno an object. */
function textOf(script: Json | undefined): string {
  if (Array.isArray(script)) return script.map(textOf).join('\n');
  if (isJsonObject(script)) return textOf(script.command);
  return typeof script === 'string' ? script : '';
}

/** The rules of some targets and of their prerequisites, with the variables that those use. */
function makeLinesIn(makefile: string, targets: Set<string>): { text: string; line: number }[] {
  const lines = makefile.split('\n').map((text, index) => ({ text: text.trimEnd(), line: index + 1 }));
  const entries: (typeof lines)[] = [];
  for (const [index, each] of lines.entries()) {
    const continues = each.text.startsWith('\t') || lines[index - 1]?.text.endsWith('\\');
    if (continues) entries.at(-1)?.push(each);
    else if (/^[^#]/.test(each.text)) entries.push([each]);
  }
  const [names, found] = [new Set([...targets, '.IGNORE', 'SHELL']), new Set<typeof lines>()];
  for (const name of names) {
    for (const entry of entries) {
      const [, defined = '', prerequisites = ''] =
        /^([^:=]*?)\s*(?:[:?+]*=|:(.*))/.exec(entry[0]?.text ?? '') ?? [];
      if (!defined.split(/\s+/).includes(name)) continue;
      found.add(entry);
      const variables = entry.flatMap(({ text }) => text.match(/(?<=\$[({])\w+/g) ?? []);
      for (const next of [...(prerequisites.match(/\S+/g) ?? []), ...variables]) names.add(next);
    }
  }
  return [...found].flat();
}
