import { createReadStream } from 'node:fs';
import { basename, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import picomatch from 'picomatch';
import { glob } from 'tinyglobby';
import { HANDLER_EXTENSION } from '#actions';
import { DEFAULT_CONFIG, hasCode, LIMITS, messageOf } from '#contracts';
import type { Config, Diagnostic, Hook } from '#contracts';
import { Definitions } from '../definitions.js';
import { readConfig } from './config-file.js';
import { readHooks } from './hooks-file.js';
import type { Located } from './hooks-file.js';
import { MOST_DIAGNOSTICS, SourceFile } from './source-file.js';

export interface Loaded {
  hooks: Hook[];
  config: Config;
  handlers: string[];
  diagnostics: Diagnostic[];
  /** The configuration and hook files that were read. */
  files: string[];
}

const PATTERNS = [
  'config.{yaml,yml}',
  'hooks.{yaml,yml,json}',
  'hooks/*.{yaml,yml,json}',
  `handlers/*${HANDLER_EXTENSION}`,
].map((pattern) => `.hookline/${pattern}`);

/** Whether a path, relative to the workspace, is a file that Hookline loads. */
export const isDefinitionPath: (path: string) => boolean = picomatch(PATTERNS, { nocase: true });

/** The definition files of a workspace, relative to its root, in the order in which their hooks run. */
export async function listDefinitions(root: string): Promise<string[]> {
  const options = { cwd: root, caseSensitiveMatch: false, expandDirectories: false, deep: 3 };
  return (await glob(PATTERNS, options)).sort();
}

/** Loads files, given relative to `root`. A file with an error keeps what it defined in `inForce`, and affects no other. */
export async function loadDefinitions(
  root: string,
  paths: string[],
  inForce = new Definitions(),
): Promise<Loaded> {
  const handlers = paths.filter(isHandlerPath).map((path) => basename(path, HANDLER_EXTENSION));
  const files: SourceFile[] = [];
  for (const path of paths.filter((path) => !isHandlerPath(path))) files.push(await read(root, path));

  const [configFile, ...rivals] = files.filter(({ name }) => isConfigPath(name));
  for (const rival of rivals)
    rival.error([], `${configFile?.name} is the configuration; merge this file into it`);
  const config = configFile ? (readConfig(configFile) ?? inForce.config) : DEFAULT_CONFIG;

  const parsed = files
    .filter(({ name }) => !isConfigPath(name))
    .map((file) => ({ file, located: readHooks(file, { config, handlers }) }));
  const hooks = merge(parsed, [...inForce.hooks.values()]);
  return {
    hooks,
    config,
    handlers,
    diagnostics: files.flatMap(diagnosticsOf),
    files: files.map(({ name }) => name),
  };
}

export function isHandlerPath(path: string): boolean {
  return path.toLowerCase().endsWith(HANDLER_EXTENSION);
}

export function isConfigPath(path: string): boolean {
  return /(^|\/)config\.ya?ml$/i.test(path) && !/(^|\/)hooks\/[^/]+$/i.test(path);
}

/** Where two files want one id, the file that has it now keeps it, and the newcomer is the broken one. */
function merge(parsed: { file: SourceFile; located: Located[] }[], inForce: Hook[]): Hook[] {
  const wanted = new Map(
    parsed.map(({ file, located }) => [
      file.name,
      { file, ids: new Set(located.map(({ hook }) => hook.id)) },
    ]),
  );
  const owners = new Map(
    inForce
      .filter(({ id, file }) => wanted.get(file)?.file.isBroken || wanted.get(file)?.ids.has(id))
      .map(({ id, file }) => [id, file]),
  );
  const hooks = new Map<string, Hook>();

  for (const { file, located } of parsed) {
    const own = new Set<string>();
    for (const { hook, path } of located) {
      const owner = own.has(hook.id) ? file.name : (hooks.get(hook.id)?.file ?? owners.get(hook.id));
      if (own.has(hook.id) || (owner !== undefined && owner !== file.name)) {
        file.error(
          [...path, 'name'],
          `another hook in ${owner} has the name or id of "${hook.name}"; rename one`,
        );
      }
      own.add(hook.id);
    }
    if (hooks.size + located.length > LIMITS.hooks)
      file.error([], `with this file there are over ${LIMITS.hooks} hooks, the limit`);
    const taken = file.isBroken
      ? inForce.filter((hook) => hook.file === file.name)
      : located.map(({ hook }) => hook);
    for (const hook of taken) if (!hooks.has(hook.id)) hooks.set(hook.id, hook);
  }
  return [...hooks.values()];
}

/** Reads one byte past the limit, which is enough to refuse a file of any size. */
async function read(root: string, path: string): Promise<SourceFile> {
  const bytes = await buffer(
    createReadStream(resolve(root, path), { end: LIMITS.definitionFileBytes }),
  ).catch(
    (error: unknown) =>
      new Error(hasCode(error, 'ENOENT') ? 'there is no such file' : `cannot read it: ${messageOf(error)}`),
  );
  return new SourceFile(path, bytes);
}

/** Errors first, so that the cut never hides why a file was refused. */
function diagnosticsOf({ diagnostics }: SourceFile): Diagnostic[] {
  return diagnostics
    .toSorted((a, b) => a.severity.localeCompare(b.severity) || a.line - b.line)
    .slice(0, MOST_DIAGNOSTICS);
}
