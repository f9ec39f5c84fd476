import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { HANDED_HOOKS } from '#agent-hooks';
import { isVendor } from '#contracts';
import type { AgentEventType, Runner, SessionFields } from '#contracts';
import type { Attempt } from '#engine/worker';
import { BIN_DIR, shellLine } from '#workspace';

/** The hooks that a session gives its CLI, so that they need no install. */
export interface HandedHooks {
  events: AgentEventType[];
  /** The shell command for each of them. */
  command: string;
  /** For the agent's environment. */
  env: Record<string, string>;
  /** Whether the CLI has run one. A CLI skips hooks without a word when its own settings turn them off. */
  haveRun: () => boolean;
}

export const HOOKS_NOT_RUN =
  "the agent's CLI ran none of the hooks that it was handed, so no guard checked its calls; see whether its settings turn hooks off";

/** None when no hook listens to an agent's events, or the runner is not a CLI that has hooks. */
export async function handedHooks(
  { agentEvents = [] }: SessionFields,
  { type }: Runner,
  folder: string,
  { env, workspace }: Attempt,
): Promise<HandedHooks | undefined> {
  if (agentEvents.length === 0 || !isVendor(type)) return undefined;
  // Every run starts, so this event tells whether the CLI runs hooks at all.
  const events = [...new Set<AgentEventType>(['agent:session-started', ...agentEvents])];
  const [script, mark] = [join(folder, 'agent-hook.sh'), join(folder, 'agent-hook.ran')];
  const lines = [
    `: > ${shellLine(mark)}`,
    `cd ${shellLine(workspace.root)}`,
    `unset ${HANDED_HOOKS} CLAUDE_PROJECT_DIR`,
    // Gemini can be set to keep tokens out of a hook's environment.
    ...Object.entries(env).map(([name, value]) => `export ${shellLine(`${name}=${value}`)}`),
    `exec ${shellLine(process.execPath, join(BIN_DIR, 'hookline'), 'agents', 'hook', type)}`,
  ];
  await writeFile(script, lines.join('\n'), { mode: 0o600 });
  return {
    events,
    command: `/bin/sh ${shellLine(script)}`,
    env: { [HANDED_HOOKS]: events.map((event) => `${type}/${event}`).join() },
    haveRun: () => existsSync(mark),
  };
}
