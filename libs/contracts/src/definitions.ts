import type { Config, LocalAgent } from './config.js';
import type { Fact } from './events.js';
import type { Hook } from './hook.js';
import type { WorkflowTemplate } from './workflow-template.js';

export * from './hook.js';

export type Diagnostic = {
  severity: 'error' | 'warning';
  file: string;
  line: number;
  column: number;
  message: string;
};

export function locationOf({ file, line, column }: Diagnostic): string {
  return `${file}:${line}:${column}`;
}

export function formatDiagnostic(diagnostic: Diagnostic): string {
  return `${locationOf(diagnostic)} ${diagnostic.severity === 'warning' ? 'warning: ' : ''}${diagnostic.message}`;
}

export type DefinitionFact =
  | Fact<'hook:defined', { hook: Hook; version: number }>
  // Enables or disables a hook at run time, overriding its file.
  | Fact<'hook:disabled' | 'hook:enabled', { hookId: string; hookName: string }>
  | Fact<'hook:removed', { hookId: string; hookName: string }>
  | Fact<'hook:configured', { config: Config; handlers: string[]; agents: LocalAgent[] }>
  | Fact<'hook:template-defined', { template: WorkflowTemplate }>
  | Fact<'hook:template-removed', { name: string }>
  // `hookline pause` and `hookline resume`.
  | Fact<'hook:paused' | 'hook:resumed', Record<string, never>>
  | Fact<'hook:checked', { diagnostics: Diagnostic[] }>;

/** The folders of a workspace in which definitions are read. */
export const DEFINITION_FOLDERS = [
  '.hookline',
  '.choragen/roles',
  '.choragen/workflow-templates',
  '.github/agents',
  '.claude/agents',
  '.codex/agents',
  '.gemini/agents',
  'resources/agents',
];
