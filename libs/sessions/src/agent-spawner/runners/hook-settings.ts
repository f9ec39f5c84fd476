import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { HOOK_ADAPTERS, hooksFor, secondsFor } from '#agent-hooks';
import { isJsonObject } from '#contracts';
import type { Json, JsonObject } from '#contracts';
import type { Launch, LaunchOptions } from './adapter.js';
import { listAt } from './events.js';

/** How each CLI is given a session's hooks, beside those that the user has. */

/** Claude Code and Copilot take any number of plugins, so this cannot clash with a role's own flags. */
export function hooksPlugin(
  cli: 'claude' | 'copilot',
  { hooks, folder }: LaunchOptions,
): Pick<Launch, 'args' | 'files'> {
  if (!hooks) return { args: [] };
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

/** The `hooks` of Gemini's settings. */
export function geminiHooks({ hooks }: LaunchOptions, own: Json | undefined): Json | undefined {
  if (!hooks) return own;
  const merged: JsonObject = { ...(isJsonObject(own) && own) };
  for (const [name, entries] of Object.entries(hooksFor(HOOK_ADAPTERS.gemini, hooks.command, hooks.events)))
    merged[name] = [...listAt(merged, name), ...entries];
  return merged;
}

/**
 * Lines of TOML for Codex's settings, which it knows by the path `source`. Codex runs a hook only if its hash is listed
 * as trusted. Listing these leaves all other hooks as the user has them, where its flag for this would trust them all.
 */
export function codexHooks({ hooks }: LaunchOptions, source = '/<session-flags>/config.toml'): string[] {
  if (!hooks) return [];
  const { command } = hooks;
  const handed = Object.entries(HOOK_ADAPTERS.codex.events).flatMap(([name, type]) => {
    if (!hooks.events.includes(type)) return [];
    const [event, timeout] = [name.replace(/\B[A-Z]/g, '_$&').toLowerCase(), secondsFor(type)];
    // Codex hashes this JSON, with its keys in this order.
    const identity = { event_name: event, hooks: [{ async: false, command, timeout, type: 'command' }] };
    const hash = createHash('sha256').update(JSON.stringify(identity)).digest('hex');
    return {
      setting: `hooks.${name}=[{hooks=[{type="command",command=${JSON.stringify(command)},timeout=${timeout}}]}]`,
      trust: `${JSON.stringify(`${source}:${event}:0:0`)}={trusted_hash="sha256:${hash}"}`,
    };
  });
  return [
    // Codex prints nothing between its first hook and its first tool call, so it could not be stopped in time.
    ...(hooks.areRequired ? ['features.hooks=true'] : []),
    ...handed.map(({ setting }) => setting),
    `hooks.state={${handed.map(({ trust }) => trust).join()}}`,
  ];
}
