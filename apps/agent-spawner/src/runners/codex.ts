import { valueAt } from '#contracts';
import type { JsonObject } from '#contracts';
import { callText, contentOf, listAt, numberAt, textAt, withoutCliOptions } from './adapter.js';
import type { RunnerAdapter, AgentMcpServer, TranscriptLine, RunReport } from './adapter.js';

const SANDBOXES = { read: 'read-only', edit: 'workspace-write', all: 'danger-full-access' };

export const codex: RunnerAdapter = {
  launch({ permissions, allowTools, model, cliOptions, servers }) {
    const env: Record<string, string> = {};
    return {
      args: [
        ...['exec', '--json', '--skip-git-repo-check', '--sandbox', SANDBOXES[permissions]],
        // No person is there to approve a command, and a login shell would reset the PATH that has `hookline`.
        ...['--config=approval_policy="never"', '--config=allow_login_shell=false'],
        ...Object.entries(servers).map(
          ([name, server]) => `--config=mcp_servers.${name}=${serverTable(server, env)}`,
        ),
        ...(model === undefined ? [] : [`--model=${model}`]),
      ],
      env,
      warnings: [
        ...withoutCliOptions('codex', cliOptions),
        ...(allowTools.length > 0 ? ['allowTools has no effect on codex, whose sandbox decides'] : []),
      ],
    };
  },

  read(event, report) {
    switch (textAt(event, 'type') ?? '') {
      case 'thread.started':
        report.conversationId = textAt(event, 'thread_id');
        return [];
      case 'item.started':
        return [callOf(event) ?? []].flat().map((text) => ({ kind: 'tool', text }));
      case 'item.completed':
        return completed(event, report);
      case 'turn.completed':
        report.hasEnded = true;
        // Codex reports each reconnection as an error. A completed turn means that it recovered from them.
        report.error = undefined;
        report.usage = {
          inputTokens: numberAt(event, 'usage.input_tokens'),
          outputTokens: numberAt(event, 'usage.output_tokens'),
        };
        return [];
      case 'turn.failed':
      case 'error':
        report.error = contentOf(event.error ?? event.message) || 'it reported an error';
        return [{ kind: 'error', text: report.error }];
      default:
        return [];
    }
  },
};

function callOf({ item }: JsonObject): string | undefined {
  const type = textAt(item, 'type');
  if (type === 'command_execution') return callText('shell', valueAt(item, 'command'));
  return type === 'mcp_tool_call'
    ? callText(`${textAt(item, 'server')}/${textAt(item, 'tool')}`, valueAt(item, 'arguments'))
    : undefined;
}

function completed(event: JsonObject, report: RunReport): TranscriptLine[] {
  const { item } = event;
  const [type, status, call] = [textAt(item, 'type'), textAt(item, 'status'), callOf(event)];
  if (type === 'agent_message') return [{ kind: 'text', text: (report.answer = contentOf(item)) }];
  if (type === 'error') return [{ kind: 'note', text: contentOf(item) }];
  if (type === 'file_change') {
    const paths = listAt(item, 'changes').map((change) => textAt(change, 'path'));
    return [{ kind: status === 'failed' ? 'error' : 'tool', text: callText('edit', paths.join(' ')) }];
  }
  if (call === undefined) return [];

  const text = contentOf(
    valueAt(item, 'error') ?? valueAt(item, 'result') ?? valueAt(item, 'aggregated_output'),
  );
  if (status !== 'declined') return [{ kind: status === 'failed' ? 'error' : 'result', text }];
  report.denials.push(call);
  return [{ kind: 'denial', text: `${call}: ${text}` }];
}

/** A TOML table. Values that may be secret go into `env`, and the table only names them. */
function serverTable(server: AgentMcpServer, env: Record<string, string>): string {
  const table = (entries: Record<string, string | undefined>): string =>
    `{${Object.entries(entries)
      .flatMap(([key, value]) => (value === undefined ? [] : `${JSON.stringify(key)}=${value}`))
      .join()}}`;
  const toml = (value: string | string[] | undefined): string | undefined => JSON.stringify(value);
  const common = {
    enabled_tools: toml(server.tools),
    default_tools_approval_mode: toml('approve'),
    tool_timeout_sec: '3600',
  };
  if (server.type === 'stdio') {
    Object.assign(env, server.env);
    return table({
      ...common,
      command: toml(server.command),
      args: toml(server.args),
      cwd: toml(server.cwd),
      env_vars: toml([...Object.keys(server.env), ...(server.inherits ?? [])]),
    });
  }
  const headers = Object.entries(server.headers).map(([header, value]): [string, string | undefined] => {
    const variable = `MCP_HEADER_${Object.keys(env).length}`;
    env[variable] = value;
    return [header, toml(variable)];
  });
  return table({ ...common, url: toml(server.url), env_http_headers: table(Object.fromEntries(headers)) });
}
