import { basename, dirname } from 'node:path';
import { HANDLER_EXTENSION } from '#actions';
import type { WorkspaceContext } from '#actions';
import { DEFAULT_CONFIG, DEFAULT_ROLE, isJsonObject, LIMITS } from '#contracts';
import type { Config, Diagnostic, FileContent, Hook, LocalAgent, WorkflowTemplate } from '#contracts';
import { Definitions } from '../definitions.js';
import { identifierOfFileHooks } from '../hook-ids.js';
import { agentsIn } from './agent-files.js';
import { bytesOf, readContent } from './bytes.js';
import { readConfig } from './config-file.js';
import { convertRoles } from './converter.js';
import {
  isAgentPath,
  isConfigPath,
  isDefinitionPath,
  isHandlerPath,
  isRolesPath,
  isTemplatePath,
  listDefinitions,
  listMisnamedFiles,
} from './definition-paths.js';
import { readHooks } from './hooks-file.js';
import type { LocatedHook } from './hooks-file.js';
import { MAX_DIAGNOSTICS, SourceFile } from './source-file.js';
import { readTemplate } from './template-file.js';
import { warnOfUnemittedTriggers } from './unemitted-triggers.js';

export interface LoadedWorkspace {
  hooks: Hook[];
  templates: WorkflowTemplate[];
  config: Config;
  handlers: string[];
  agents: LocalAgent[];
  diagnostics: Diagnostic[];
  /** Without handlers and agent files. */
  files: string[];
}

const UNREAD_FILE_WARNING =
  'this file is not read; in .hookline, Hookline reads config.yaml, hooks.yaml, hooks/*.yaml and workflows/*.yaml';

export interface LoadOptions {
  /** That nothing emits a trigger is a guess, so only `validate` asks for the warning. */
  checksEmitters?: boolean;
}

export async function loadWorkspace(
  root: string,
  inForce?: Definitions,
  options?: LoadOptions,
): Promise<LoadedWorkspace> {
  const loaded = await loadDefinitions(root, await listDefinitions(root), inForce, options);
  loaded.diagnostics.push(...(await misnamedFileWarnings(root)));
  return loaded;
}

export async function misnamedFileWarnings(root: string): Promise<Diagnostic[]> {
  const files = (await listMisnamedFiles(root)).slice(0, MAX_DIAGNOSTICS);
  return files.map((file) => ({
    severity: 'warning',
    file,
    line: 1,
    column: 1,
    message: UNREAD_FILE_WARNING,
  }));
}

export async function loadDefinitions(
  root: string,
  paths: string[],
  inForce?: Definitions,
  options?: LoadOptions,
): Promise<LoadedWorkspace> {
  const contents = new Map<string, FileContent>();
  for (const path of paths) contents.set(path, await readContent(root, path));
  return parseDefinitions(contents, inForce, options);
}

/** A file with an error keeps what it defined in `inForce`, and affects no other. */
export function parseDefinitions(
  contents: ReadonlyMap<string, FileContent>,
  inForce = new Definitions(),
  { checksEmitters }: LoadOptions = {},
): LoadedWorkspace {
  // A module in a subfolder is only for handlers to import.
  const handlers = [...contents.keys()]
    .filter((path) => isHandlerPath(path) && !/^\.hookline\/handlers\/.*\//i.test(path))
    .map((path) => basename(path, HANDLER_EXTENSION));
  const found = agentsIn(contents);
  const agents = found.agents.map(({ body: _, ...agent }) => agent);
  const files = [...contents]
    .filter(([path]) => !isHandlerPath(path) && !isAgentPath(path))
    .map(([path, content]) => new SourceFile(path, bytesOf(content)));

  const [configFile, ...rivals] = files.filter(({ name }) => isConfigPath(name));
  for (const rival of rivals)
    rival.error([], `${configFile?.name} is the configuration; merge this file into it`);
  const config = withSystemPrompts(
    configFile ? (readConfig(configFile, agents) ?? inForce.config) : DEFAULT_CONFIG,
    files.find(({ name }) => isRolesPath(name)),
    inForce.config,
  );

  const others = files.filter(({ name }) => !isConfigPath(name) && !isRolesPath(name));
  const isTemplate = ({ name, content }: SourceFile): boolean =>
    isTemplatePath(name) || (!isDefinitionPath(name) && isJsonObject(content) && 'stages' in content);
  const identify = identifierOfFileHooks(inForce);
  const parsed = others
    .filter((file) => !isTemplate(file))
    .map((file) => ({
      file,
      located: readHooks(file, { config, handlers, agents }).map(({ hook, path }) => ({
        hook: identify(hook),
        path,
      })),
    }));
  const templates = readTemplates(others.filter(isTemplate), { config, handlers, agents }, inForce);
  const hooks = hooksWithUniqueIds(parsed, [...inForce.hooks.values()]);
  if (checksEmitters) warnOfUnemittedTriggers(parsed, templates, config);
  return {
    hooks,
    templates,
    config,
    handlers,
    agents,
    diagnostics: [...files.flatMap(diagnosticsOf), ...found.diagnostics],
    files: files.map(({ name }) => name),
  };
}

function withSystemPrompts(config: Config, file: SourceFile | undefined, inForce: Config): Config {
  const listed = file && !file.isBroken ? convertRoles(file) : [];
  const kept = Object.entries(inForce.roles).map(([id, { systemPrompt }]) => ({ id, systemPrompt }));
  const roles = new Map(Object.entries(config.roles));
  for (const [id, role] of roles) roles.set(id, { ...role, systemPrompt: undefined });
  for (const { id, systemPrompt } of file?.isBroken ? kept : listed)
    if (systemPrompt) roles.set(id, { ...(roles.get(id) ?? DEFAULT_ROLE), systemPrompt });
  return { ...config, roles: Object.fromEntries(roles) };
}

function readTemplates(
  files: SourceFile[],
  workspace: WorkspaceContext,
  inForce: Definitions,
): WorkflowTemplate[] {
  const templates = new Map<string, WorkflowTemplate>();
  for (const file of files) {
    const template =
      readTemplate(file, workspace) ?? [...inForce.templates.values()].find((old) => old.file === file.name);
    if (!template) continue;
    const rival = templates.get(template.name);
    if (rival && dirname(rival.file) === dirname(file.name)) {
      file.error(['name'], `${rival.file} also has the name "${template.name}"; rename one`);
    } else {
      templates.set(template.name, template);
    }
  }
  return [...templates.values()];
}

/** Where two files want one id, the file that has it now keeps it, and the newcomer is the broken one. */
function hooksWithUniqueIds(parsed: { file: SourceFile; located: LocatedHook[] }[], inForce: Hook[]): Hook[] {
  const wanted = new Map(
    parsed.map(({ file, located }) => [
      file.name,
      { file, ids: new Set(located.map(({ hook }) => hook.id)) },
    ]),
  );
  const owners = new Map(
    inForce
      .filter(({ id, file = '' }) => wanted.get(file)?.file.isBroken || wanted.get(file)?.ids.has(id))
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

/** Errors come first, so that the limit on diagnostics never hides why a file was refused. */
function diagnosticsOf({ diagnostics }: SourceFile): Diagnostic[] {
  return diagnostics
    .toSorted((a, b) => a.severity.localeCompare(b.severity) || a.line - b.line)
    .slice(0, MAX_DIAGNOSTICS);
}
