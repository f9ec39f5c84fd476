import type { Fact } from './events.js';
import type { JsonObject } from './json.js';

/** One step of a hook, in the single form that every spelling is normalised to. Durations are milliseconds. */
export type Action = {
  type: string;
  id?: string;
  timeout: number;
  retry: { attempts: number; backoff: number };
  blocking: boolean;
  /** Safe to run again when its worker dies. */
  repeatable: boolean;
  /** The action type's own fields, as templates. */
  fields: JsonObject;
};

export type Hook = {
  id: string;
  name: string;
  enabled: boolean;
  /** Event types, and patterns of them. */
  triggers: string[];
  /** For each variable, the values and globs that it may match. */
  when: Record<string, string[]>;
  timing: 'after';
  actions: Action[];
  /** Relative to the workspace. Hooks are in order of file, then of `index`. */
  file: string;
  index: number;
};

export function inDefinitionOrder(a: Pick<Hook, 'file' | 'index'>, b: Pick<Hook, 'file' | 'index'>): number {
  return a.file === b.file ? a.index - b.index : a.file < b.file ? -1 : 1;
}

export type Runner = { type: 'command'; command: string[]; env: Record<string, string> };
export type Role = { runner?: string; prompt?: string; args: string[]; timeout: number };

export type Config = {
  defaultRunner?: string;
  roles: Record<string, Role>;
  runners: Record<string, Runner>;
  /** Names of environment variables, never their values. */
  secrets: string[];
  limits: { repeats: number; executions: number };
};

export const DEFAULT_ROLE: Role = { args: [], timeout: 3_600_000 };
export const DEFAULT_CONFIG: Config = {
  roles: {},
  runners: {},
  secrets: [],
  limits: { repeats: 10, executions: 1000 },
};

/** How a role's sessions are run, if the configuration says. */
export function runnerOf(
  config: Config,
  roleName: string,
): { name: string; runner: Runner; role: Role } | undefined {
  const role = Object.hasOwn(config.roles, roleName) ? config.roles[roleName] : DEFAULT_ROLE;
  const name = role?.runner ?? config.defaultRunner;
  const runner = name === undefined ? undefined : config.runners[name];
  return role && runner && name !== undefined ? { name, runner, role } : undefined;
}

export function runnerAdvice(role: string): string {
  return `role "${role}" has no runner; in .hookline/config.yaml, set roles.${role}.runner to a command listed under runners`;
}

export type Diagnostic = {
  severity: 'error' | 'warning';
  file: string;
  line: number;
  column: number;
  message: string;
};

export function formatDiagnostic({ file, line, column, severity, message }: Diagnostic): string {
  return `${file}:${line}:${column} ${severity === 'warning' ? 'warning: ' : ''}${message}`;
}

export type DefinitionFact =
  | Fact<'hook:defined', { hook: Hook }>
  | Fact<'hook:removed', { hookId: string; hookName: string }>
  | Fact<'hook:configured', { config: Config; handlers: string[] }>
  | Fact<'hook:checked', { diagnostics: Diagnostic[] }>;
