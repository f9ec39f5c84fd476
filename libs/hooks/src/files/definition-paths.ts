import picomatch from 'picomatch';
import { glob } from 'tinyglobby';
import { HANDLER_EXTENSION } from '#actions';

const ROLES = '.choragen/roles/index.yaml';
const TEMPLATES = ['.hookline/workflows/*.{yaml,yml,json}', '.choragen/workflow-templates/*.{yaml,yml}'];
/**
 * In order of precedence. With `usesDeclaredName` an agent goes by the `name` in its file, as in its CLI. Hooks know
 * the agents at the top of `.claude/agents` by their file stems, so those keep that name.
 */
const AGENT_SOURCES = [
  { pattern: '.hookline/agents/*.md' },
  { pattern: '.github/agents/*.md' },
  { pattern: '.claude/agents/*.md' },
  { pattern: 'resources/agents/*.agent.md' },
  { pattern: '.hookline/agents/**/*.md' },
  { pattern: '.github/agents/**/*.agent.md' },
  { pattern: '.claude/agents/**/*.md', usesDeclaredName: true },
  { pattern: '.codex/agents/**/*.toml', usesDeclaredName: true },
  { pattern: '.gemini/agents/[^_]*.md', usesDeclaredName: true },
].map((source, rank) => ({ ...source, rank, matches: picomatch(source.pattern, { nocase: true }) }));
const AGENT_FILES = AGENT_SOURCES.map(({ pattern }) => pattern);
const PATTERNS = [
  ...[
    'config.{yaml,yml}',
    'hooks.{yaml,yml,json}',
    'hooks/*.{yaml,yml,json}',
    `handlers/**/*${HANDLER_EXTENSION}`,
  ].map((pattern) => `.hookline/${pattern}`),
  ...TEMPLATES,
  ...AGENT_FILES,
  ROLES,
];
/** Choragen's list of its templates, and the packages that handlers use. */
const IGNORED = ['.choragen/workflow-templates/index.yaml', '.hookline/handlers/**/node_modules/**'];

export const isDefinitionPath: (path: string) => boolean = picomatch(PATTERNS, {
  nocase: true,
  ignore: IGNORED,
});
export const isTemplatePath: (path: string) => boolean = picomatch(TEMPLATES, { nocase: true });

export function isAgentPath(path: string): boolean {
  return AGENT_SOURCES.some(({ matches }) => matches(path));
}

export function agentSourceOf(path: string): { rank: number; usesDeclaredName?: boolean } {
  return AGENT_SOURCES.find(({ matches }) => matches(path)) ?? { rank: AGENT_SOURCES.length };
}

export function isWorkspaceContextPath(path: string): boolean {
  return isConfigPath(path) || isHandlerPath(path) || isAgentPath(path);
}

export function isDefinitionFolder(path: string): boolean {
  const folder = `${path.toLowerCase()}/`;
  const leadsTo = (pattern: string): boolean =>
    pattern.startsWith(folder) || (pattern.includes('**') && folder.startsWith(pattern.replace(/\*.*/, '')));
  return path === '' || (PATTERNS.some(leadsTo) && !folder.includes('/node_modules/'));
}

/** In the order in which the files' hooks run. */
export async function listDefinitions(root: string): Promise<string[]> {
  const options = {
    cwd: root,
    caseSensitiveMatch: false,
    expandDirectories: false,
    deep: 10,
    ignore: IGNORED,
  };
  return (await glob(PATTERNS, options)).sort();
}

export const TESTS_DIR = '.hookline/tests';

export async function listTests(root: string): Promise<string[]> {
  return (
    await glob(`${TESTS_DIR}/**/*.{yaml,yml,json}`, { cwd: root, caseSensitiveMatch: false, deep: 10 })
  ).sort();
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
export async function listMisnamedFiles(root: string): Promise<string[]> {
  const near = ['{hook,hooks,config,workflow,workflows}', '{hook,hooks,workflow,workflows}/**/*'];
  const found = await glob(
    near.map((stem) => `.hookline/${stem}.{yaml,yml,json}{,.txt}`),
    { cwd: root, caseSensitiveMatch: false, expandDirectories: false, deep: 4, ignore: '**/node_modules' },
  );
  return found.filter((path) => !isDefinitionPath(path)).sort();
}
