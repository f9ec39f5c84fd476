import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { isJsonObject } from '#contracts';
import { plainCommands } from './adapter.js';
import type { Launch, LaunchOptions } from './adapter.js';
import { withoutCliOptions } from './cli-options.js';
import { listAt } from './events.js';
import { makeGeminiHome } from './gemini-home.js';

const MODES = { read: 'default', edit: 'auto_edit', all: 'yolo' };
const SHELL = 'run_shell_command';
const EDITING = ['write_file', 'replace'];
/** The priorities of a policy's rules, from 0 to 999. A rule of the user's own that denies a call outranks `allow`. */
const PRIORITIES = { allow: 0, deny: 999 };

export function launchGemini(options: LaunchOptions): Launch {
  const { permissions, model, cliOptions, servers, folder, timeout, resume } = options;
  const { home, settingsFile, userSettings } = makeGeminiHome(options);
  const policyFile = join(folder, 'policy.toml');
  const policyPaths = listAt(userSettings, 'policyPaths');
  const allowedServers = listAt(userSettings, 'mcp.allowed');
  const handed = Object.entries(servers).map(
    ([name, { tools: _, ...server }]) => [name, { ...server, timeout, trust: true }] as const,
  );
  const settings = {
    ...userSettings,
    mcpServers: {
      ...(isJsonObject(userSettings.mcpServers) && userSettings.mcpServers),
      ...Object.fromEntries(handed),
    },
    // A list of the allowed servers would otherwise shut out the session's.
    ...(allowedServers.length > 0 && {
      mcp: { ...(userSettings.mcp as object), allowed: [...allowedServers, ...Object.keys(servers)] },
    }),
    hooks: options.hooks?.forGemini(userSettings.hooks) ?? userSettings.hooks,
    // Gemini may make its first call before it could be stopped for running no hooks.
    ...(options.hooks?.areRequired && {
      hooksConfig: { ...(userSettings.hooksConfig as object), enabled: true },
    }),
    // Any path here takes the place of the user's folder of policies.
    policyPaths: [...(policyPaths.length > 0 ? policyPaths : [join(home, '.gemini/policies')]), policyFile],
  };
  return {
    args: [
      ...[
        '--output-format',
        'stream-json',
        '--approval-mode',
        MODES[options.isSandboxed ? 'all' : permissions],
      ],
      ...(model === undefined ? [] : [`--model=${model}`]),
      ...(resume === undefined ? [] : [`--resume=${resume}`]),
      ...options.args,
    ],
    env: {
      GEMINI_CLI_HOME: home,
      // In a folder that it does not trust, as every new worktree is, Gemini refuses to run without a terminal.
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
    },
    files: { [settingsFile]: JSON.stringify(settings), [policyFile]: policyOf(options) },
    warnings: withoutCliOptions('gemini', cliOptions),
  };
}

/** An entry of `allowTools` is a tool's name, or `run_shell_command(PREFIX)`, as in Gemini's own `tools.allowed`. */
function policyOf(options: LaunchOptions): string {
  const { permissions, allowTools } = options;
  const allowed = [...plainCommands(options).map((command) => `${SHELL}(${command})`), ...allowTools].map(
    (entry) => {
      const [, commandPrefix] = /^run_shell_command\((.+)\)$/s.exec(entry) ?? [];
      return rule(
        'allow',
        commandPrefix === undefined ? { toolName: entry } : { toolName: SHELL, commandPrefix },
      );
    },
  );
  // The user's own settings may allow editing, and a denial is what overrides them.
  const denied = EDITING.filter((tool) => permissions === 'read' && !allowTools.includes(tool));
  return [...allowed, ...denied.map((toolName) => rule('deny', { toolName }))].join('\n');
}

function rule(decision: keyof typeof PRIORITIES, conditions: Record<string, string>): string {
  return stringify({ rule: [{ ...conditions, decision, priority: PRIORITIES[decision] }] });
}
