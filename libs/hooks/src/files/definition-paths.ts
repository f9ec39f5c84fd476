import picomatch from 'picomatch';
import { glob } from 'tinyglobby';
import { HANDLER_EXTENSION } from '#actions';

const ROLES = '.choragen/roles/index.yaml';
const TEMPLATES = ['.hookline/workflows/*.{yaml,yml,json}', '.choragen/workflow-templates/*.{yaml,yml}'];
export const AGENT_FILES = [
  '.hookline/agents/*.md',
  '.github/agents/*.md',
  '.claude/agents/*.md',
  'resources/agents/*.agent.md',
];
const PATTERNS = [
  ...[
    'config.{yaml,yml}',
    'hooks.{yaml,yml,json}',
    'hooks/*.{yaml,yml,json}',
    `handlers/*${HANDLER_EXTENSION}`,
  ].map((pattern) => `.hookline/${pattern}`),
  ...TEMPLATES,
  ...AGENT_FILES,
  ROLES,
];
/** Choragen's list of its templates. */
const IGNORED = '.choragen/workflow-templates/index.yaml';

/** Paths are relative to the workspace. */
export const isDefinitionPath: (path: string) => boolean = picomatch(PATTERNS, {
  nocase: true,
  ignore: IGNORED,
});
export const isTemplatePath: (path: string) => boolean = picomatch(TEMPLATES, { nocase: true });

const matchesAgent = picomatch(AGENT_FILES, { nocase: true });

export function isAgentPath(path: string): boolean {
  return matchesAgent(path);
}

/** What a hook may refer to: the configuration, handlers and agents. */
export function isProvisionPath(path: string): boolean {
  return isConfigPath(path) || isHandlerPath(path) || isAgentPath(path);
}

export function isDefinitionFolder(path: string): boolean {
  return path === '' || PATTERNS.some((pattern) => pattern.startsWith(`${path.toLowerCase()}/`));
}

/** The definition files of a workspace, in the order in which their hooks run. */
export async function listDefinitions(root: string): Promise<string[]> {
  const options = {
    cwd: root,
    caseSensitiveMatch: false,
    expandDirectories: false,
    deep: 3,
    ignore: IGNORED,
  };
  return (await glob(PATTERNS, options)).sort();
}

export function isHandlerPath(path: string): boolean {
  return path.toLowerCase().endsWith(HANDLER_EXTENSION);
}

export function isConfigPath(path: string): boolean {
  return (
    /(^|\/)config\.ya?ml$/i.test(path) && !/(^|\/)(hooks|workflows|workflow-templates)\/[^/]+$/i.test(path)
  );
}

export function isRolesPath(path: string): boolean {
  return path.toLowerCase().endsWith(ROLES);
}

/** Files that look like definitions and are not read, such as the `hooks.yaml.txt` that Notepad saves. */
export async function listStrays(root: string): Promise<string[]> {
  const near = ['{hook,hooks,config,workflow,workflows}', '{hook,hooks,workflow,workflows}/**/*'];
  const found = await glob(
    near.map((stem) => `.hookline/${stem}.{yaml,yml,json}{,.txt}`),
    { cwd: root, caseSensitiveMatch: false, expandDirectories: false, deep: 4, ignore: '**/node_modules' },
  );
  return found.filter((path) => !isDefinitionPath(path)).sort();
}
