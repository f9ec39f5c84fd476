import type { Vendor } from '#contracts';
import type { HookAdapter } from './adapter.js';
import { claude } from './claude.js';
import { codex } from './codex.js';
import { copilot } from './copilot.js';
import { gemini } from './gemini.js';

export { hooksFor, secondsFor } from './adapter.js';
export type { HookAdapter, HookCall } from './adapter.js';
export { isFromCopilot } from './copilot.js';

export const HOOK_ADAPTERS: Record<Vendor, HookAdapter> = { claude, codex, copilot, gemini };

/**
 * The variable that lists, as `CLI/EVENT`, the hooks that a session has handed to its CLI. The project's hook file then
 * leaves those events alone.
 */
export const HANDED_HOOKS = 'HOOKLINE_HANDED_HOOKS';

/** The variable that lists the events on which a session has guards. Those calls are denied if Hookline cannot be asked. */
export const GUARDED_EVENTS = 'HOOKLINE_GUARDED_EVENTS';

/** The variable that names a file, in which a hook tells its session that a prompt or a stop could not be checked. */
export const UNCHECKED_FILE = 'HOOKLINE_UNCHECKED_FILE';

/** The variable that names the session whose messages a hook delivers after each tool call. */
export const STEERED_SESSION = 'HOOKLINE_STEERED_SESSION';

export * from './agent-call.js';
