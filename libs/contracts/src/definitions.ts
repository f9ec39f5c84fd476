import type { Fact } from './events.js';
import type { JsonObject } from './json.js';
import type { WorkflowTemplate } from './workflow-template.js';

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
  /** `before` makes it a guard. */
  timing: 'before' | 'after';
  actions: Action[];
  /** Relative to the workspace. Hooks are in order of file, then of `index`. */
  file: string;
  index: number;
};

/** A hook that needs no trigger, because the event that it answers carries it. */
export type CarriedHook = Pick<Hook, 'id' | 'name' | 'actions'>;

/** The hooks of one task or chain, by the type of the event that each answers. */
export type AttachedHooks = Partial<Record<string, CarriedHook>>;

export const HOOK_POINTS = {
  task: {
    onStart: 'task:started',
    onSubmit: 'task:submitted',
    onApprove: 'task:approved',
    onReject: 'task:rejected',
  },
  chain: {
    onStart: 'chain:started',
    onComplete: 'chain:completed',
    onApprove: 'chain:approved',
    onReject: 'chain:rejected',
  },
} as const;

export function inDefinitionOrder(a: Pick<Hook, 'file' | 'index'>, b: Pick<Hook, 'file' | 'index'>): number {
  return a.file === b.file ? a.index - b.index : a.file < b.file ? -1 : 1;
}

export type Runner = { type: 'command'; command: string[]; env: Record<string, string> };
export type Role = {
  runner?: string;
  /** Plain text, where `prompt` is a template. */
  systemPrompt?: string;
  prompt?: string;
  args: string[];
  timeout: number;
};

export type Config = {
  defaultRunner?: string;
  roles: Record<string, Role>;
  runners: Record<string, Runner>;
  /** Names of environment variables, never their values. */
  secrets: string[];
  limits: { repeats: number; executions: number; rejections: number };
};

export const DEFAULT_ROLE: Role = { args: [], timeout: 3_600_000 };
export const DEFAULT_CONFIG: Config = {
  roles: {},
  runners: {},
  secrets: [],
  limits: { repeats: 10, executions: 1000, rejections: 3 },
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
  | Fact<'hook:template-defined', { template: WorkflowTemplate }>
  | Fact<'hook:template-removed', { name: string }>
  | Fact<'hook:checked', { diagnostics: Diagnostic[] }>;
