import type { z } from 'zod';
import type { Config, FileContent, JsonObject, LocalAgent } from '#contracts';
import type { Renderer } from '#templates';

/** What the workspace has, for advice about an action that is valid but will not do what it seems to. */
export interface WorkspaceContext {
  config: Config;
  handlers: string[];
  agents: LocalAgent[];
}

/** An action type as a hook file sees it. It does no I/O; the executor beside it does. */
export interface ActionDefinition<Fields extends JsonObject = JsonObject, Input = unknown> {
  type: string;
  /** The service whose workers run the action. */
  service: string;
  /** Safe to run again after a crash. */
  repeatable: boolean;
  /** The action's input goes into the history, so it gets masks in place of secrets. */
  isRecorded: boolean;
  /** Checks the fields, and normalises their spellings. */
  fields: z.ZodType<Fields>;
  /** In milliseconds. Only a type that differs from the usual limits sets them. */
  timeout?: { usual: number; least: number; most: number };
  /** The other type whose executor runs an action with these fields, if there is one. */
  runsAs?(fields: Fields): string | undefined;
  /** The part of the configuration that the executor is given with the fields. */
  settings?(config: Config): JsonObject;
  /** The action's code, from the definition files in force. The executor is given it as the field `sources`. */
  sources?(fields: Fields, files: ReadonlyMap<string, FileContent>): Record<string, string>;
  /** Whether the action starts a task, and so waits while Hookline is paused. */
  startsTask?(fields: Fields): boolean;
  render(fields: Fields, renderer: Renderer): Input;
  /**
   * For an action that only an SDK program can run: its queue, and the advice to give while no program serves that
   * queue.
   */
  elsewhere?(fields: Fields, workspace: WorkspaceContext): { queue: string; advice: string } | undefined;
  warn?(fields: Fields, workspace: WorkspaceContext): { field: string; message: string } | undefined;
}

export function defineAction<Fields extends JsonObject, Input>(
  definition: ActionDefinition<Fields, Input>,
): ActionDefinition<Fields, Input> {
  return definition;
}
