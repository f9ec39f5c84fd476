import { join } from 'node:path';
import type { Json, JsonObject, Runner, SessionFields } from '#contracts';
import type { Attempt } from '#engine/worker';
import { readLeftFile } from '#sandbox/host';
import { scratchIn } from './scratch.js';

export interface HandedHooks {
  /** Guards apply to the session, so the CLI may not work without these hooks. */
  areRequired: boolean;
  /** A CLI skips hooks without a word when its own settings turn them off. */
  haveRun(): boolean;
  asPlugin(cli: 'claude' | 'copilot'): { args: string[]; files: Record<string, string> };
  forGemini(own: Json | undefined): Json;
  /** Codex's settings by their dotted keys, which Codex knows by the path `source`. */
  forCodex(source?: string): JsonObject;
}

export type HandOverHooks = (
  fields: SessionFields,
  runner: Runner,
  folder: string,
  attempt: Attempt,
) => Promise<{ env: Record<string, string>; hooks?: HandedHooks }>;

export const HOOKS_NOT_RUN =
  "the agent's CLI ran none of the hooks that it was handed, so no guard can check its calls; see whether its settings turn hooks off";

export function uncheckedFile(folder: string): string {
  return join(scratchIn(folder), 'agent-hook.unchecked');
}

export function uncheckedCall(folder: string): string | undefined {
  return readLeftFile(uncheckedFile(folder));
}
