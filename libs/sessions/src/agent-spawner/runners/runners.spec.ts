import { afterEach, describe, expect, it, jest } from '@jest/globals';
import { parse } from 'smol-toml';
import { blame } from '#contracts';
import type { JsonObject, Vendor } from '#contracts';
import { Repository } from '../../../../../test/harness/repository.js';
import type { LaunchOptions } from './adapter.js';
import { ADAPTERS } from './index.js';
import { emptyReport } from './report.js';

/** The events here are written by hand, in the shapes that the CLIs document and print. */

function read(vendor: Vendor, ...events: JsonObject[]) {
  const report = emptyReport();
  const lines = [{ type: 'yet.to.be.invented' }, ...events].flatMap(
    (event) => ADAPTERS[vendor].read?.(event, report) ?? [],
  );
  return { ...report, lines: lines.map(({ kind, text }) => `${kind}: ${text}`) };
}

function options(given: Partial<LaunchOptions> = {}): LaunchOptions {
  return {
    ...{
      command: ['codex'],
      args: [],
      env: { HOME: '/home/me', TZ: process.env.TZ },
      folder: '/s',
      timeout: 600_000,
    },
    ...{ permissions: 'read', allowTools: [], allowCommands: [], cliOptions: {} },
    servers: {
      hookline: {
        type: 'stdio',
        command: 'hookline',
        args: ['mcp'],
        env: { HOOKLINE_TOKEN: 'hls_token' },
        inherits: ['KEY'],
      },
      docs: {
        type: 'http',
        url: 'http://127.0.0.1/mcp',
        headers: { Authorization: 'Bearer key' },
        tools: ['find.all'],
      },
    },
    ...given,
  };
}

const launch = (vendor: Vendor, given?: Partial<LaunchOptions>) => ADAPTERS[vendor].launch(options(given));
const serversOf = (vendor: Vendor) =>
  (JSON.parse(launch(vendor).files?.['/s/mcp.json'] ?? '') as { mcpServers: JsonObject }).mcpServers;

afterEach(() => {
  jest.useRealTimers();
});

describe('claude', () => {
  const result = {
    type: 'result',
    subtype: 'success',
    is_error: false,
    result: 'Done.',
    total_cost_usd: 0.25,
  };

  it('gives a transcript, the answer, its denials and what it used', () => {
    const call = { name: 'Bash', input: { command: 'rm x' } };
    expect(
      read(
        'claude',
        {
          type: 'system',
          subtype: 'init',
          session_id: 's1',
          mcp_servers: [{ name: 'docs', status: 'failed' }],
        },
        {
          type: 'assistant',
          message: {
            content: [{ type: 'thinking' }, { type: 'text', text: 'Hm.' }, { type: 'tool_use', ...call }],
          },
        },
        {
          type: 'user',
          message: {
            content: [{ type: 'tool_result', is_error: true, content: [{ type: 'text', text: 'no' }] }],
          },
        },
        { ...result, total_cost_usd: 0.1 },
        {
          ...result,
          usage: { input_tokens: 5, cache_read_input_tokens: 10, output_tokens: 2 },
          permission_denials: [{ tool_name: call.name, tool_input: call.input }],
        },
        { type: 'system', subtype: 'status' },
      ),
    ).toMatchObject({
      ...{ answer: 'Done.', hasEnded: true, error: undefined, conversationId: 's1' },
      totals: { costUsd: 0.25 },
      requests: new Map([['all', { inputTokens: 15, outputTokens: 2 }]]),
      denials: ['Bash {"command":"rm x"}'],
      lines: [
        'error: MCP server docs did not start',
        'text: Hm.',
        'tool: Bash {"command":"rm x"}',
        'error: no',
        'denial: Bash {"command":"rm x"}',
      ],
    });
  });

  it.each([
    [{ is_error: true, result: 'Credit balance is too low' }, 'Credit balance is too low'],
    [{ subtype: 'error_max_turns', errors: ['Reached 3 turns'] }, 'Reached 3 turns'],
    [{ subtype: 'error_during_execution', result: '' }, 'error_during_execution'],
  ])('fails on %j', (change, error) => {
    expect(read('claude', { ...result, ...change }).error).toBe(error);
  });

  it("counts each request once as it goes, and takes its totals from every model's", () => {
    const message = (id: string) => ({
      type: 'assistant',
      message: { id, usage: { input_tokens: 5, output_tokens: 1 } },
    });
    const modelUsage = {
      big: { inputTokens: 9, cacheReadInputTokens: 1, outputTokens: 2 },
      small: { inputTokens: 7 },
    };
    const { requests, totals } = read('claude', message('a'), message('a'), message('b'), {
      ...result,
      modelUsage,
    });
    expect([...requests.values()]).toEqual(Array(2).fill({ inputTokens: 5, outputTokens: 1 }));
    expect(totals).toEqual({ inputTokens: 17, outputTokens: 2, costUsd: 0.25 });
  });

  it('is at a usage limit only when its result says so', () => {
    const rejected = { type: 'rate_limit_event', rate_limit_info: { status: 'rejected', resetsAt: 99 } };
    const failed = { ...result, is_error: true, result: "You've hit your 5-hour limit" };
    expect(read('claude', rejected, { ...failed, api_error_status: 429 })).toMatchObject({
      resetsAt: 99_000,
      signs: { status: 429, isOfModel: false },
    });
    expect(read('claude', rejected, { ...failed, api_error_status: 500 }).signs.status).toBe(500);
  });

  it('has no conversation when it cannot open the one to resume', () => {
    expect(
      read('claude', { ...result, is_error: true, num_turns: 0, session_id: 'gone' }).conversationId,
    ).toBeUndefined();
  });

  it('is given no list of tools for a server, and says why it has skipped one', () => {
    expect(serversOf('claude').docs).not.toHaveProperty('tools');
    const init = {
      type: 'system',
      subtype: 'init',
      mcp_servers: [
        { name: 'hookline', status: 'connected' },
        { name: 'wiki', status: 'needs-auth' },
      ],
      mcp_server_errors: [{ name: 'docs', message: 'Skipped' }],
    };
    expect(read('claude', init).warnings).toEqual([
      'MCP server wiki did not start: it needs a sign-in',
      'MCP server docs did not start: Skipped',
    ]);
  });

  it('is given its budget, its conversation and the commands of its role', () => {
    const { args } = launch('claude', {
      budgetUsd: 1.5,
      resume: 's1',
      allowCommands: ['npm test', 'a && b'],
    });
    expect(args).toEqual(expect.arrayContaining(['--max-budget-usd=1.5', '--resume=s1']));
    expect(args.filter((arg) => arg.includes('Bash'))).toEqual([
      '--allowedTools=Bash(hookline *)',
      '--allowedTools=Bash(npm test *)',
    ]);
    expect(launch('claude', { budgetUsd: 0 }).args).toContain('--max-budget-usd=0.000001');
  });

  it('denies editing to a reader, unless its role allows that tool', () => {
    expect(launch('claude').args).toEqual(
      expect.arrayContaining([
        'dontAsk',
        '--disallowedTools=Edit',
        '--allowedTools=mcp__hookline',
        '--allowedTools=mcp__docs__find_all',
      ]),
    );
    expect(launch('claude', { allowTools: ['Edit(docs/**)'] }).args.join()).not.toContain('disallowed');
    expect(launch('claude', { permissions: 'edit' }).args).toContain('acceptEdits');
  });
});

describe('copilot', () => {
  const event = (type: string, data: JsonObject) => ({ type, data });
  const result = { type: 'result', sessionId: 's1', exitCode: 0, usage: { premiumRequests: 1 } };

  it('takes the last message for the answer, and names a denied call', () => {
    expect(
      read(
        'copilot',
        event('assistant.message', { content: 'Looking.' }),
        event('tool.execution_start', { toolCallId: 'a', toolName: 'create', arguments: { path: 'x' } }),
        event('tool.execution_complete', {
          toolCallId: 'a',
          success: false,
          error: { code: 'denied', message: 'no' },
        }),
        event('assistant.message', { content: 'Done.' }),
        event('assistant.message', { content: '' }),
        result,
      ),
    ).toMatchObject({
      answer: 'Done.',
      hasEnded: true,
      error: undefined,
      denials: ['create {"path":"x"}'],
      totals: { premiumRequests: 1 },
    });
  });

  it('fails on an error that it did not recover from, whatever its exit code', () => {
    expect(
      read('copilot', event('session.error', { errorType: 'quota', message: 'No quota' }), result).error,
    ).toBe('No quota');
  });

  it.each([
    [{ errorType: 'rate_limit' }, { on: 'runner', cause: 'usage-limit' }],
    [
      { errorType: 'rate_limit', errorCode: 'user_model_rate_limited' },
      { on: 'model', cause: 'usage-limit' },
    ],
    [
      { errorType: 'quota', errorCode: 'quota_exceeded' },
      { on: 'runner', cause: 'usage-limit' },
    ],
    [
      { errorType: 'quota', errorCode: 'billing_not_configured' },
      { on: 'runner', cause: 'no-credit' },
    ],
    [
      { errorType: 'authentication', statusCode: 401 },
      { on: 'runner', cause: 'signed-out' },
    ],
    [
      { errorType: 'query', statusCode: 529 },
      { on: 'runner', cause: 'outage' },
    ],
    [{ errorType: 'query', statusCode: 400 }, { on: 'task' }],
  ])('blames the error %j on %j', (error, blamed) => {
    expect(blame({ step: 'run', ...read('copilot', event('session.error', error), result).signs })).toEqual(
      blamed,
    );
  });

  it('counts AI credits as cost', async () => {
    const repo = new Repository();
    const modelMetrics = { m: { usage: { inputTokens: 9, outputTokens: 2 } } };
    repo.write(
      'scratch/usage.json',
      JSON.stringify({ totalNanoAiu: 25e9, aiCreditsStatus: 'partial', modelMetrics }),
    );
    const report = emptyReport();
    await ADAPTERS.copilot.finish?.(report, options({ folder: repo.root }), { stdout: '', stderr: '' });
    repo.destroy();
    expect(report).toMatchObject({
      isPartial: true,
      totals: { inputTokens: 9, aiCredits: 25, costUsd: 0.25 },
    });
  });

  it("is told its conversation's id, unless a flag of the user's forbids that", () => {
    const { args, conversationId } = launch('copilot');
    expect(args.at(-1)).toBe(`--session-id=${conversationId}`);
    expect(launch('copilot', { resume: 's1' }).args.at(-1)).toBe('--resume=s1');
    expect(launch('copilot', { args: ['--trust-folder'] }).conversationId).toBeUndefined();
  });

  it("waits for a tool as long as its session may last, runs the repository's hooks, and has configDir for its home", () => {
    expect(serversOf('copilot')).toMatchObject({
      hookline: { timeout: 600_000 },
      docs: { tools: ['find.all'] },
    });
    const { args, env } = launch('copilot', { cliOptions: { configDir: '/c' } });
    expect(env).toEqual({ GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: 'true', COPILOT_HOME: '/c' });
    expect(args.join()).not.toContain('config-dir');
  });

  it('gets each option as the flag of its name, with a deny list beside allowAll', () => {
    const cliOptions = {
      allowAll: true,
      banner: false,
      noAskUser: true,
      denyTool: ['shell(rm)', '--x'],
      stream: false,
      resume: true,
      temperature: 1,
      disableParallelToolsExecution: true,
    };
    const { args } = launch('copilot', { cliOptions, model: 'm' });
    expect(args.slice(args.indexOf('--allow-tool=hookline'))).toEqual([
      ...[
        '--allow-tool=hookline',
        '--allow-tool=docs(find-all)',
        '--allow-tool=shell(hookline:*)',
        '--model=m',
      ],
      ...['--allow-all', '--deny-tool=shell(rm)', '--deny-tool=--x', '--stream=off', '--resume'],
    ]);
  });
});

describe('codex', () => {
  const item = (fields: JsonObject, type = 'item.completed') => ({ type, item: fields });

  it('ignores an error if its turn completes', () => {
    const command = { type: 'command_execution', command: 'ls' };
    expect(
      read(
        'codex',
        { type: 'thread.started', thread_id: 't1' },
        { type: 'error', message: 'Reconnecting' },
        item(command, 'item.started'),
        item({ ...command, status: 'completed', aggregated_output: 'a.txt' }),
        item({ ...command, status: 'declined' }),
        item({ type: 'agent_message', text: 'Done.' }),
        { type: 'turn.completed', usage: { input_tokens: 7, output_tokens: 3 } },
      ),
    ).toMatchObject({
      ...{ answer: 'Done.', hasEnded: true, error: undefined, conversationId: 't1', denials: ['shell ls'] },
      totals: { inputTokens: 7, outputTokens: 3 },
      lines: expect.arrayContaining(['tool: shell ls', 'result: a.txt']),
    });
  });

  it('fails when its turn does', () => {
    expect(read('codex', { type: 'turn.failed', error: { message: 'Overloaded' } })).toMatchObject({
      error: 'Overloaded',
      hasEnded: true,
    });
  });

  it('shows a command without the quoting that would hide a secret', () => {
    const command = String.raw`/bin/bash -c 'echo $A "b'"\\c\""`;
    expect(read('codex', item({ type: 'command_execution', command }, 'item.started')).lines).toEqual([
      String.raw`tool: shell /bin/bash -c echo $A "b\c"`,
    ]);
  });

  it.each([
    [
      'You’ve hit your usage limit. Try again at 6:02 PM.',
      { resetsAt: new Date(2030, 0, 5, 18, 3).getTime() },
    ],
    [
      'You’ve hit your usage limit. Try again at Feb 1st, 2030 12:35 AM.',
      { resetsAt: new Date(2030, 1, 1, 0, 36).getTime() },
    ],
    ['exceeded retry limit, last status: 429 Too Many Requests', { resetsAt: NaN }],
  ])('reads the reset, or none, in "%s"', async (message, reset) => {
    jest.useFakeTimers({ now: new Date(2030, 0, 5, 9) });
    const report = read('codex', { type: 'turn.failed', error: { message } });
    await ADAPTERS.codex.finish?.(report, options(), { stdout: '', stderr: '' });
    expect(report).toMatchObject(reset);
  });

  it('has its settings in a profile that holds no credential, and hides headers from its shell', () => {
    const { args, env, files = {} } = launch('codex', { args: ['--search'], resume: 't1' });
    const [, profile] = /--profile=(\S+) --search resume t1 -$/.exec(args.join(' ')) ?? [];
    const settings = files[`/home/me/.codex/${profile}.config.toml`];
    const { mcp_servers: servers = {}, shell_environment_policy: shell } = parse(settings ?? '');
    expect(Object.values(servers)).toMatchObject([
      { env_vars: ['HOOKLINE_TOKEN', 'KEY'] },
      { enabled_tools: ['find.all'] },
    ]);
    expect(shell).toEqual({ set: { MCP_HEADER_0: '' } });
    expect(settings).not.toMatch(/hls_token|Bearer/);
    expect(env).toEqual({ MCP_HEADER_0: 'Bearer key' });
  });

  it.each([{ args: ['--profile', 'work'] }, { command: ['env', 'CODEX_HOME=/work', 'codex'] }])(
    'has its settings in arguments with %j',
    (given) => {
      const { args, files } = launch('codex', given);
      expect([args.includes('--config=approval_policy="never"'), files]).toEqual([true, {}]);
    },
  );

  it('refuses an SSE server', () => {
    const servers = { old: { type: 'sse' as const, url: 'http://127.0.0.1/sse', headers: {} } };
    expect(() => launch('codex', { servers })).toThrow(
      'codex has no SSE transport, which MCP server "old" needs',
    );
  });
});

it.each(['claude', 'codex'] as const)(
  "%s warns of Copilot's options, and refuses to drop a restriction",
  (vendor) => {
    expect(launch(vendor, { cliOptions: { noColor: true, denyTool: [] } }).warnings).toEqual([
      expect.stringContaining('noColor'),
    ]);
    expect(() => launch(vendor, { cliOptions: { denyTool: ['write'] } })).toThrow('cannot keep it');
  },
);
