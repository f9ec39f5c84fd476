import type { Config, LocalAgent } from './config.js';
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
  | Fact<'hook:configured', { config: Config; handlers: string[]; agents: LocalAgent[] }>
  | Fact<'hook:template-defined', { template: WorkflowTemplate }>
  | Fact<'hook:template-removed', { name: string }>
  | Fact<'hook:checked', { diagnostics: Diagnostic[] }>;
