import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isVendor } from '#contracts';
import type { AgentEventType } from '#contracts';
import { ActionFailure, TAG_VARIABLE } from '#engine/worker';
import { scratchIn, uncheckedFile } from '#sessions/agent-spawner';
import type { HandOverHooks } from '#sessions/agent-spawner';
import { BIN_DIR, shellLine } from '#workspace';
import { GUARDED_EVENTS, HANDED_HOOKS, STEERED_SESSION, UNCHECKED_FILE } from '../index.js';
import { codexHooks, geminiHooks, hooksPlugin } from './cli-settings.js';

export const handOverHooks: HandOverHooks = async (
  fields,
  { type, requireGuards = true },
  folder,
  { env, workspace },
) => {
  const { agentEvents = [], guardedEvents = [], roleName, sessionId, call } = fields;
  const areRequired = requireGuards && guardedEvents.length > 0;
  if (areRequired && !isVendor(type)) {
    throw new ActionFailure(
      `a guard on ${guardedEvents.join(' and ')} applies to it, and a runner of type ${type} takes no hooks; ` +
        `exempt its role with when: { role: "!${roleName}" }, or set requireGuards: false on the runner`,
      undefined,
      { permanent: true },
    );
  }
  // These tell `hookline agents hook` that it runs in a session which has guards.
  const guardVariables: Record<string, string> =
    guardedEvents.length === 0
      ? {}
      : { [GUARDED_EVENTS]: guardedEvents.join(), [UNCHECKED_FILE]: uncheckedFile(folder) };
  const isListenedTo = agentEvents.length > 0;
  if ((call && !isListenedTo) || !isVendor(type)) return { env: guardVariables };
  // Every run starts, so that event tells whether the CLI runs hooks at all.
  const listened: AgentEventType[] = isListenedTo ? ['agent:session-started', ...agentEvents] : [];
  const events = [...new Set<AgentEventType>([...listened, 'agent:tool-finished'])];
  const [script, mark] = [join(folder, 'agent-hook.sh'), join(scratchIn(folder), 'agent-hook.ran')];
  const answer = shellLine(process.execPath, join(BIN_DIR, 'hookline'), 'agents', 'hook', type);
  const variables = Object.entries({ ...env, ...guardVariables, [STEERED_SESSION]: sessionId });
  const lines = [
    `: > ${shellLine(mark)}`,
    // The sandbox hides the user's checkout.
    `[ -n "$HOOKLINE_CHECKOUT" ] || cd ${shellLine(workspace.root)}`,
    `unset ${HANDED_HOOKS} CLAUDE_PROJECT_DIR`,
    // Gemini can be set to keep tokens out of a hook's environment.
    ...variables.flatMap(([name, value]) =>
      name === TAG_VARIABLE ? [] : `export ${shellLine(`${name}=${value}`)}`,
    ),
    // A CLI lets a call pass when its hook crashes, and denies it on exit code 2.
    guardedEvents.length > 0 ? `${answer} || exit 2` : `exec ${answer}`,
  ];
  await writeFile(script, lines.join('\n'), { mode: 0o600 });
  const handed = { events, areRequired, command: `/bin/sh ${shellLine(script)}` };
  return {
    env: { ...guardVariables, [HANDED_HOOKS]: events.map((event) => `${type}/${event}`).join() },
    hooks: {
      areRequired,
      // A run may call no tool, and then the hook for messages alone has had no cause to run.
      haveRun: () => !isListenedTo || existsSync(mark),
      asPlugin: (cli) => hooksPlugin(handed, cli, folder),
      forGemini: (own) => geminiHooks(handed, own),
      forCodex: (source) => codexHooks(handed, source),
    },
  };
};
