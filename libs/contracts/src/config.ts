import type { AgentHookSettings } from './agent-events.js';
import type { GithubSettings } from './github.js';
import type { JsonObject } from './json.js';
import type { Landing } from './landing.js';
import { canonicalRole } from './names.js';
import type { SandboxChoice } from './sandbox.js';
import { isTypoOf } from './spelling.js';

export const VENDORS = ['claude', 'copilot', 'codex', 'gemini'] as const;
export type Vendor = (typeof VENDORS)[number];

export const PERMISSIONS = ['read', 'edit', 'all'] as const;
export type Permissions = (typeof PERMISSIONS)[number];

export const RUNNER_TYPES = ['command', 'acp', ...VENDORS] as const;
export type Runner = {
  type: (typeof RUNNER_TYPES)[number];
  command: string[];
  env: Record<string, string>;
  /** `false` lets a session run although its runner may not report the agent's calls to their guards. */
  requireGuards?: boolean;
};

export function isVendor(name: string): name is Vendor {
  return VENDORS.some((vendor) => vendor === name);
}

/** Whether a role's `model`, `allowTools` and `args` mean the same on both runners. */
export function isSameAgent(a: Runner | undefined, b: Runner | undefined): boolean {
  return a?.type === b?.type && (a?.type !== 'acp' || String(a.command) === String(b?.command));
}

export type Role = {
  runner?: string;
  agent?: string;
  model?: string;
  /** Plain text, where `prompt` is a template. */
  systemPrompt?: string;
  prompt?: string;
  permissions: Permissions;
  allowTools: string[];
  args: string[];
  /** Unset, a role that can edit gets a worktree when `landing` is set. */
  worktree?: boolean;
  timeout: number;
  stallTimeout?: number;
  /** Further sessions for a task after one fails or leaves it unmoved. Unset: none, and the task is not blocked. */
  retry?: number;
  /** The runner that takes over while the role's own is at a usage limit. */
  fallback?: string;
  inheritEnv?: string[];
  sandbox?: SandboxChoice;
  /** `permissions: read` is written, and not only the default. */
  isReadOnly?: true;
  /** Shell commands that the agent may run whatever its `permissions`, on any runner. */
  allowCommands?: string[];
};

export type McpServer =
  | { type: 'stdio'; command: string; args: string[]; env: Record<string, string>; cwd?: string }
  | { type: 'http' | 'sse'; url: string; headers: Record<string, string> };

export const PROVIDERS = ['anthropic', 'openai', 'openai-compatible'] as const;
export type Model = {
  provider: (typeof PROVIDERS)[number];
  model?: string;
  baseUrl?: string;
  apiKey?: string;
};

/** Milliseconds for which ended executions and transcripts are kept. Unset, they are kept for ever. */
export type Retention = { executions?: number; transcripts?: number };

export type Config = {
  defaultRunner?: string;
  roles: Record<string, Role>;
  runners: Record<string, Runner>;
  /** `inputs` are those of `setup`. `base` is `landing.into`, the branch that worktrees start from. */
  worktree: {
    root?: string;
    setup?: string;
    inputs?: string[];
    teardown?: string;
    copy: string[];
    send?: string[];
    base?: string;
  };
  /** Tasks start by themselves while fewer than `limit` are under way. `when` is as in a hook on `task:started`. */
  autostart?: { limit: number; when: Record<string, string[]> };
  landing?: Landing;
  retention?: Retention;
  agentHooks?: AgentHookSettings;
  mcpServers: Record<string, McpServer>;
  models: Record<string, Model>;
  watch: {
    paths: string[];
    specs: string;
    /** How long a file must be left alone before its change counts. */
    settle: number;
  };
  github: GithubSettings;
  /** The types that only people or other programs emit, so that `validate` does not warn of hooks on them. */
  externalEvents?: string[];
  /** Globs of the worker's variables that all of a task's code gets, beside those of the system and the toolchains. */
  inheritEnv?: string[];
  /** Unset, the sandbox is on, and allows only its defaults. */
  sandbox?: SandboxChoice;
  /** Names of environment variables, never their values. */
  secrets: string[];
  limits: {
    repeats: number;
    executions: number;
    rejections: number;
    agentStarts: number;
    /** In US dollars. */
    agentCost?: number;
    /** In US dollars, for all sessions of one day. */
    dailyCost?: number;
    mcpCalls: number;
  };
};

export type LocalAgent = { name: string; file: string; displayName?: string; description?: string };

export const DEFAULT_ROLE: Role = {
  permissions: 'read',
  allowTools: [],
  args: [],
  timeout: 3_600_000,
};

export const DEFAULT_CONFIG: Config = {
  roles: {},
  runners: Object.fromEntries(VENDORS.map((type) => [type, { type, command: [type], env: {} }])),
  worktree: { copy: [] },
  mcpServers: {},
  models: {},
  watch: { paths: [], specs: 'specs', settle: 200 },
  github: {},
  secrets: [],
  limits: { repeats: 10, executions: 1000, rejections: 3, agentStarts: 100, mcpCalls: 5 },
};

export function roleOf({ roles }: Config, name: string): Role {
  return (Object.hasOwn(roles, name) ? roles[name] : undefined) ?? DEFAULT_ROLE;
}

/** For an action that runs in its task's worktree, and must make it if the task's session has not yet. */
export type WorktreeSettings = Config['worktree'] & {
  areInUse: boolean;
  editors: string[];
};

export function worktreeSettings(config: Config): { worktreeSettings: WorktreeSettings } {
  const { worktree, roles } = config;
  const areInUse = config.landing !== undefined || Object.values(roles).some((role) => role.worktree);
  const editors = Object.keys(roles).filter((name) => canEdit(config, name));
  return { worktreeSettings: { ...worktree, areInUse, editors } };
}

/** The subject is the task's. */
export const WORKTREE_REQUESTED = '@task:worktree-requested';

export function wantsWorktree(config: Config, session: { role: string; worktree?: boolean }): boolean {
  return session.worktree ?? roleOf(config, session.role).worktree ?? false;
}

export function runnerOf(
  config: Config,
  role: string,
  asked?: string,
): (Runner & { name: string }) | undefined {
  const name = asked ?? roleOf(config, role).runner ?? config.defaultRunner;
  const runner = name !== undefined && Object.hasOwn(config.runners, name) ? config.runners[name] : undefined;
  return runner && name !== undefined ? { ...runner, name } : undefined;
}

/**
 * Hookline enforces `permissions` only on the CLIs that it knows, and cannot tell what an allowed command, tool or
 * argument does.
 */
export function canEdit(
  config: Config,
  name: string,
  call: { runner?: string; permissions?: Permissions; cliOptions?: JsonObject } = {},
): boolean {
  const { permissions, allowCommands = [], allowTools, args, fallback } = roleOf(config, name);
  const runners = [call.runner, fallback ?? call.runner].map((asked) => runnerOf(config, name, asked));
  const grants = Object.entries(call.cliOptions ?? {}).filter(
    ([option, value]) => option.startsWith('allow') && (Array.isArray(value) ? value.length > 0 : value),
  );
  return (
    (call.permissions ?? permissions) !== 'read' ||
    [...allowCommands, ...allowTools, ...args, ...grants].length > 0 ||
    runners.some((runner) => !runner || !isVendor(runner.type))
  );
}

/** Any name is a valid role, so only a name that is one typo away from a known role gets a warning. */
export function roleTypoAdvice({ roles }: Config, written: string): string | undefined {
  const [role, known] = [canonicalRole(written), [...Object.keys(roles), 'orchestrator', 'control']];
  const likely = known.includes(role) ? undefined : known.find((each) => isTypoOf(role, each));
  return likely && `config.yaml has no role "${written}"; did you mean "${likely}"?`;
}

export function runnerAdvice(role: string): string {
  return `role "${role}" has no runner; in .hookline/config.yaml, set roles.${role}.runner or defaultRunner to ${VENDORS.join(', ')} or a runner of your own`;
}

const PACKAGES: Record<Vendor, string> = {
  claude: '@anthropic-ai/claude-code',
  copilot: '@github/copilot',
  codex: '@openai/codex',
  gemini: '@google/gemini-cli',
};

export function installAdvice({ type, command: [program] }: Runner): string {
  const remedy = isVendor(type)
    ? `install it with "npm install --global ${PACKAGES[type]}"`
    : 'install it, or correct the runner';
  return `the program "${program}" was not found; ${remedy}`;
}
