import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { isJsonObject } from '#contracts';
import type { AgentEventType, Json, JsonObject } from '#contracts';
import { listAt } from '#sessions/agent-spawner';
import { HOOK_ADAPTERS, hooksFor, secondsFor } from '../index.js';

interface SessionHooks {
  events: AgentEventType[];
  command: string;
  areRequired: boolean;
}

/** Claude Code and Copilot take any number of plugins, so a plugin cannot clash with a role's own flags. */
export function hooksPlugin(
  hooks: SessionHooks,
  cli: 'claude' | 'copilot',
  folder: string,
): { args: string[]; files: Record<string, string> } {
  const [adapter, plugin] = [HOOK_ADAPTERS[cli], join(folder, 'hooks-plugin')];
  const content = { ...adapter.header, hooks: hooksFor(adapter, hooks.command, hooks.events) };
  return {
    args: [`--plugin-dir=${plugin}`],
    files: {
      [join(plugin, '.claude-plugin/plugin.json')]: JSON.stringify({ name: 'hookline-hooks' }),
      [join(plugin, 'hooks/hooks.json')]: JSON.stringify(content),
    },
  };
}

export function geminiHooks(hooks: SessionHooks, own: Json | undefined): Json {
  const merged: JsonObject = { ...(isJsonObject(own) && own) };
  for (const [name, entries] of Object.entries(hooksFor(HOOK_ADAPTERS.gemini, hooks.command, hooks.events)))
    merged[name] = [...listAt(merged, name), ...entries];
  return merged;
}

/**
 * Codex runs a hook only if its hash is listed as trusted. Listing these leaves all other hooks as the user has them,
 * where Codex's flag for trust would cover them all.
 */
export function codexHooks(hooks: SessionHooks, source = '/<session-flags>/config.toml'): JsonObject {
  const { command } = hooks;
  const handed = Object.entries(HOOK_ADAPTERS.codex.events).flatMap(([name, type]) => {
    if (!hooks.events.includes(type)) return [];
    const [event, timeout] = [name.replace(/\B[A-Z]/g, '_$&').toLowerCase(), secondsFor(type)];
    // Codex hashes this JSON, with its keys in this order.
    const identity = { event_name: event, hooks: [{ async: false, command, timeout, type: 'command' }] };
    const hash = createHash('sha256').update(JSON.stringify(identity)).digest('hex');
    return {
      setting: [`hooks.${name}`, [{ hooks: [{ type: 'command', command, timeout }] }]] as [string, Json],
      trust: [`${source}:${event}:0:0`, { trusted_hash: `sha256:${hash}` }] as [string, Json],
    };
  });
  return {
    // Codex prints nothing between its first hook and its first tool call, so it could not be stopped in time.
    ...(hooks.areRequired && { 'features.hooks': true }),
    ...Object.fromEntries(handed.map(({ setting }) => setting)),
    'hooks.state': Object.fromEntries(handed.map(({ trust }) => trust)),
  };
}
