import { existsSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { GUARDED_EVENTS, HANDED_HOOKS, UNCHECKED_FILE } from '#agent-hooks';
import { isVendor } from '#contracts';
import type { AgentEventType, Runner, SessionFields } from '#contracts';
import { ActionFailure, TAG_VARIABLE } from '#engine/worker';
import type { Attempt } from '#engine/worker';
import { BIN_DIR, shellLine } from '#workspace';

/** The hooks that a session gives its CLI, so that they need no install. */
export interface HandedHooks {
  events: AgentEventType[];
  /** The shell command for each of them. */
  command: string;
  /** For the agent's environment. */
  env: Record<string, string>;
  /** Guards apply to the session, so the CLI may not work without these hooks. */
  areRequired: boolean;
  /** Whether the CLI has run one. A CLI skips hooks without a word when its own settings turn them off. */
  haveRun: () => boolean;
}

export const HOOKS_NOT_RUN =
  "the agent's CLI ran none of the hooks that it was handed, so no guard can check its calls; see whether its settings turn hooks off";

const uncheckedFile = (folder: string): string => join(folder, 'agent-hook.unchecked');

/** What tells `hookline agents hook` that it runs in a session which has guards. */
export function guardVariables(
  { guardedEvents = [] }: SessionFields,
  folder: string,
): Record<string, string> {
  if (guardedEvents.length === 0) return {};
  return { [GUARDED_EVENTS]: guardedEvents.join(), [UNCHECKED_FILE]: uncheckedFile(folder) };
}

/** Why the run's prompt or stop was not checked by its guards, if it was not. */
export function uncheckedCall(folder: string): string | undefined {
  return existsSync(uncheckedFile(folder)) ? readFileSync(uncheckedFile(folder), 'utf8') : undefined;
}

/** None when no hook listens to an agent's events, or the runner is not a CLI that has hooks. */
export async function handedHooks(
  fields: SessionFields,
  { type, requireGuards = true }: Runner,
  folder: string,
  { env, workspace }: Attempt,
): Promise<HandedHooks | undefined> {
  const { agentEvents = [], guardedEvents = [], roleName } = fields;
  const areRequired = requireGuards && guardedEvents.length > 0;
  if (areRequired && !isVendor(type)) {
    throw new ActionFailure(
      `a guard on ${guardedEvents.join(' and ')} applies to it, and a runner of type ${type} takes no hooks; ` +
        `exempt its role with when: { role: "!${roleName}" }, or set requireGuards: false on the runner`,
      undefined,
      { permanent: true },
    );
  }
  if (agentEvents.length === 0 || !isVendor(type)) return undefined;
  // Every run starts, so this event tells whether the CLI runs hooks at all.
  const events = [...new Set<AgentEventType>(['agent:session-started', ...agentEvents])];
  const [script, mark] = [join(folder, 'agent-hook.sh'), join(folder, 'agent-hook.ran')];
  const answer = shellLine(process.execPath, join(BIN_DIR, 'hookline'), 'agents', 'hook', type);
  const variables = Object.entries({ ...env, ...guardVariables(fields, folder) });
  const lines = [
    `: > ${shellLine(mark)}`,
    `cd ${shellLine(workspace.root)}`,
    `unset ${HANDED_HOOKS} CLAUDE_PROJECT_DIR`,
    // Gemini can be set to keep tokens out of a hook's environment.
    ...variables.flatMap(([name, value]) =>
      name === TAG_VARIABLE ? [] : `export ${shellLine(`${name}=${value}`)}`,
    ),
    // A CLI lets a call pass when its hook crashes, and denies it on exit code 2.
    guardedEvents.length > 0 ? `${answer} || exit 2` : `exec ${answer}`,
  ];
  await writeFile(script, lines.join('\n'), { mode: 0o600 });
  return {
    events,
    areRequired,
    command: `/bin/sh ${shellLine(script)}`,
    env: { [HANDED_HOOKS]: events.map((event) => `${type}/${event}`).join() },
    haveRun: () => existsSync(mark),
  };
}
