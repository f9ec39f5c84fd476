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

export type FileContent = { text: string } | { error: string };

export type TakenBy = 'start' | 'save' | 'target' | 'landing' | 'accept';

/** `bornAt` is the file's time of creation, and `blob` is git's id for its content. */
export type SeenFile = { digest: string; bornAt: number; blob?: string };

/** The target's tip, and the time of its entry in git's reflog. A branch that does not exist yet has neither. */
export type SeenTarget = { branch: string; commit?: string; time?: number };

export type SeenFiles = {
  checkout: Record<string, SeenFile>;
  target?: SeenTarget;
  differing: string[];
  /** The `differing` paths that a person may have meant to change. */
  asked: string[];
};

const MOST_NAMED = 5;

export function notInForceText(paths: string[]): string {
  const others = paths.length > MOST_NAMED ? ` and ${paths.length - MOST_NAMED} more` : '';
  return `the checkout's definition files are not the ones in force: ${paths.slice(0, MOST_NAMED).join(', ')}${others}`;
}

export type DefinitionFact =
  // With no `content`, the file is no longer in force.
  | Fact<'hook:file-taken', { path: string; content?: FileContent; by: TakenBy }>
  | Fact<'hook:files-seen', SeenFiles>
  | Fact<'hook:files-accepted', Record<string, never>>
  | Fact<'hook:defined', { hook: Hook; version: number }>
  // Enables or disables a hook at run time, overriding its file.
  | Fact<'hook:disabled' | 'hook:enabled', { hookId: string; hookName: string }>
  | Fact<'hook:removed', { hookId: string; hookName: string }>
  | Fact<'hook:configured', { config: Config; handlers: string[]; agents: LocalAgent[] }>
  | Fact<'hook:template-defined', { template: WorkflowTemplate }>
  | Fact<'hook:template-removed', { name: string }>
  | Fact<'hook:work-paused' | 'hook:work-resumed', Record<string, never>>
  | Fact<'hook:checked', { diagnostics: Diagnostic[] }>;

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
