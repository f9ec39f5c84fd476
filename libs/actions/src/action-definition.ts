import type { z } from 'zod';
import type { Config, FileContent, JsonObject, LocalAgent } from '#contracts';
import type { Renderer } from '#templates';

export interface WorkspaceContext {
  config: Config;
  handlers: string[];
  agents: LocalAgent[];
}

/** A definition does no I/O; the executor beside it does. */
export interface ActionDefinition<Fields extends JsonObject = JsonObject, Input = unknown> {
  type: string;
  service: string;
  /** A second queue that the service has for the action. */
  otherQueue?: string;
  /** Safe to run again after a crash. */
  repeatable: boolean;
  /** The action's input goes into the history, so it gets masks in place of secrets. */
  isRecorded: boolean;
  fields: z.ZodType<Fields>;
  /** In milliseconds. Only a type that differs from the usual limits sets them. */
  timeout?: { usual: number; least: number; most: number };
  runsAs?(fields: Fields): string | undefined;
  settings?(config: Config): JsonObject;
  /** The action's code, from the definition files in force. The executor is given it as the field `sources`. */
  sources?(fields: Fields, files: ReadonlyMap<string, FileContent>): Record<string, string>;
  /** Whether the action is sure to run a task's code. It then waits for a worker that has a sandbox. */
  runsTaskCode?(fields: Fields): boolean;
  /** Whether a remote worker can run the action. `in-worktree`: only if it runs in its task's worktree. */
  runsRemotely?(fields: Fields, files: ReadonlyMap<string, FileContent>): boolean | 'in-worktree';
  startsTask?(fields: Fields): boolean;
  render(fields: Fields, renderer: Renderer): Input;
  elsewhere?(fields: Fields, workspace: WorkspaceContext): { queue: string; advice?: string } | undefined;
  warn?(fields: Fields, workspace: WorkspaceContext): { field: string; message: string } | undefined;
}

export function defineAction<Fields extends JsonObject, Input>(
  definition: ActionDefinition<Fields, Input>,
): ActionDefinition<Fields, Input> {
  return definition;
}
