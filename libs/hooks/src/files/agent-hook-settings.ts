import { field } from '#actions';
import { DEFAULT_AGENT_HOOKS, isJsonObject, MAX_STOP_RETRIES, valueAt } from '#contracts';
import type { AgentHookSettings } from '#contracts';
import { isConfigPath, listDefinitions } from './definition-paths.js';
import { readSource } from './source-file.js';

const { count, keyword, mapping } = field;

const whenDown = keyword(['allow', 'deny']).default(DEFAULT_AGENT_HOOKS.whenDown);

export const agentHooks = mapping({
  whenDown,
  stopRetries: count(1, MAX_STOP_RETRIES).default(DEFAULT_AGENT_HOOKS.stopRetries),
});

/** Reads only `whenDown`, so that a mistake in another setting cannot turn it off. */
export async function readWhenDown(root: string): Promise<AgentHookSettings['whenDown']> {
  const path = (await listDefinitions(root)).find(isConfigPath);
  const content = path === undefined ? undefined : (await readSource(root, path)).content;
  const written = isJsonObject(content) ? valueAt(content, 'agentHooks.whenDown') : undefined;
  return whenDown.safeParse(written).data ?? DEFAULT_AGENT_HOOKS.whenDown;
}
