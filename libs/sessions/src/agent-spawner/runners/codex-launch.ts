import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import { basename, isAbsolute, join } from 'node:path';
import { stringify } from 'smol-toml';
import type { Json, JsonObject } from '#contracts';
import { ActionFailure } from '#engine/worker';
import type { AgentMcpServer, Launch, LaunchOptions } from './adapter.js';
import { withoutCliOptions } from './cli-options.js';

const SANDBOXES = { read: 'read-only', edit: 'workspace-write', all: 'danger-full-access' };
/** Without its own sandbox, Codex refuses `rm -f`. */
const ALLOW_REMOVING = 'prefix_rule(pattern=["rm"], decision="allow")\n';
const SERVER_START_SECONDS = 120;

export function launchCodex(options: LaunchOptions): Launch {
  const { permissions, allowTools, model, cliOptions, servers, timeout, resume } = options;
  // Codex's own sandbox cannot start inside Hookline's.
  const reach = options.isSandboxed ? 'all' : permissions;
  const env: Record<string, string> = {};
  const [home, profile] = [homeForProfile(options), `hookline-${randomUUID()}`];
  const file = home && join(home, `${profile}.config.toml`);
  const tables = Object.entries(servers).map(
    ([name, server]) => [`mcp_servers.${name}`, serverTable(name, server, timeout, env)] as const,
  );
  const settings = Object.entries<Json>({
    // No person is there to approve a command, and a login shell would reset the PATH that has `hookline`.
    approval_policy: 'never',
    allow_login_shell: false,
    ...Object.fromEntries(tables),
    ...Object.fromEntries(
      Object.keys(env).map((variable) => [`shell_environment_policy.set.${variable}`, '']),
    ),
    ...options.hooks?.forCodex(file),
  }).map(([key, value]) => `${key}=${inlineToml(value)}`);
  return {
    args: [
      ...['exec', '--json', '--skip-git-repo-check', '--sandbox', SANDBOXES[reach]],
      ...(home === undefined ? settings.map((each) => `--config=${each}`) : [`--profile=${profile}`]),
      ...(model === undefined ? [] : [`--model=${model}`]),
      ...options.args,
      ...(resume === undefined ? [] : ['resume', resume, '-']),
    ],
    env,
    files: {
      ...(file !== undefined && { [file]: `${settings.join('\n')}\n` }),
      ...(options.isSandboxed && {
        [join(options.env.CODEX_HOME ?? '', 'rules', `${profile}.rules`)]: ALLOW_REMOVING,
      }),
    },
    warnings: [
      ...withoutCliOptions('codex', cliOptions),
      ...(allowTools.length > 0 ? ['allowTools has no effect on codex, whose sandbox decides'] : []),
    ],
  };
}

/**
 * `--config` is deprecated, so settings go in a profile in Codex's home. They cannot if the role names a profile, as
 * Codex takes only one; nor behind a wrapper, which may choose another home, where Codex would skip the profile in silence.
 */
function homeForProfile({ command, args, env }: LaunchOptions): string | undefined {
  const [program = '', ...rest] = command;
  if (basename(program) !== 'codex' || [...rest, ...args].some((arg) => /^(-p|--profile\b)/.test(arg)))
    return undefined;
  const home = env.CODEX_HOME || join(env.HOME ?? homedir(), '.codex');
  return isAbsolute(home) ? home : undefined;
}

/** A header's value may be secret, so it goes into `env`, and the table only names it. */
function serverTable(
  name: string,
  server: AgentMcpServer,
  timeout: number,
  env: Record<string, string>,
): JsonObject {
  const common = {
    enabled_tools: server.tools,
    default_tools_approval_mode: 'approve',
    // Codex would otherwise go on without a server that fails, and not say so.
    required: true,
    startup_timeout_sec: SERVER_START_SECONDS,
    tool_timeout_sec: Math.ceil(timeout / 1000),
  };
  if (server.type === 'stdio') {
    const variables = [...Object.keys(server.env), ...(server.inherits ?? [])];
    return {
      ...common,
      command: server.command,
      args: server.args,
      env_vars: variables,
    };
  }
  if (server.type === 'sse') {
    throw new ActionFailure(
      `codex has no SSE transport, which MCP server "${name}" needs; use the server's Streamable HTTP address, or another runner`,
      undefined,
      { permanent: true },
    );
  }
  const headers = Object.entries(server.headers).map(([header, value]): [string, string] => {
    const variable = `MCP_HEADER_${Object.keys(env).length}`;
    env[variable] = value;
    return [header, variable];
  });
  return { ...common, url: server.url, env_http_headers: Object.fromEntries(headers) };
}

/** `--config` takes a value only in TOML's inline form, which is the form that a table has inside a nested array. */
function inlineToml(value: Json): string {
  // In that form the library would write out a key whose value is undefined.
  const defined = JSON.parse(JSON.stringify(value)) as Json;
  return stringify({ value: [[defined]] }).replace(/^value = \[ \[ (.*) \] \]\s*$/s, '$1');
}
