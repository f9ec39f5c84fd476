import { describe, expect, it } from '@jest/globals';
import type { JsonObject, Vendor } from '#contracts';
import type { LaunchOptions, RunReport } from './adapter.js';
import { ADAPTERS } from './index.js';

/** The events here are written by hand, in the shapes that the CLIs document and print. */

function read(vendor: Vendor, ...events: JsonObject[]) {
  const report: RunReport = { answer: '', hasEnded: false, denials: [], calls: new Map() };
  const lines = [{ type: 'yet.to.be.invented' }, ...events].flatMap(
    (event) => ADAPTERS[vendor].read?.(event, report) ?? [],
  );
  return { ...report, lines: lines.map(({ kind, text }) => `${kind}: ${text}`) };
}

function launch(vendor: Vendor, given: Partial<LaunchOptions> = {}) {
  const servers: LaunchOptions['servers'] = {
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
      tools: ['search'],
    },
  };
  return ADAPTERS[vendor].launch({
    permissions: 'read',
    allowTools: [],
    cliOptions: {},
    servers,
    serversFile: '/s/mcp.json',
    ...given,
  });
}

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
      usage: { inputTokens: 15, outputTokens: 2, costUsd: 0.25 },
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

  it('denies editing to a reader, unless its role allows that tool', () => {
    expect(launch('claude').args).toEqual(
      expect.arrayContaining([
        'dontAsk',
        '--disallowedTools=Edit',
        '--allowedTools=mcp__hookline',
        '--allowedTools=mcp__docs__search',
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
      usage: { premiumRequests: 1 },
    });
  });

  it('fails on an error that it did not recover from, whatever its exit code', () => {
    expect(
      read('copilot', event('session.error', { errorType: 'quota', message: 'No quota' }), result).error,
    ).toBe('No quota');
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
    const { args, warnings } = launch('copilot', { cliOptions, model: 'm' });
    expect(args.slice(args.indexOf('--allow-tool=hookline'))).toEqual([
      ...[
        '--allow-tool=hookline',
        '--allow-tool=docs(search)',
        '--allow-tool=shell(hookline:*)',
        '--model=m',
      ],
      ...['--allow-all', '--deny-tool=shell(rm)', '--deny-tool=--x', '--stream=off', '--resume'],
    ]);
    expect(warnings).toEqual([expect.stringContaining('disableParallelToolsExecution')]);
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
      usage: { inputTokens: 7, outputTokens: 3 },
      lines: expect.arrayContaining(['tool: shell ls', 'result: a.txt']),
    });
  });

  it('fails when its turn does', () => {
    expect(read('codex', { type: 'turn.failed', error: { message: 'Overloaded' } })).toMatchObject({
      error: 'Overloaded',
      hasEnded: false,
    });
  });

  it('is handed servers with no credential in its arguments', () => {
    const { args, env } = launch('codex', { permissions: 'edit' });
    expect(args.join(' ')).toMatch(
      /--sandbox workspace-write.*"env_vars"=\["HOOKLINE_TOKEN","KEY"\].*"enabled_tools"=\["search"\]/,
    );
    expect(args.join()).not.toMatch(/hls_token|Bearer/);
    expect(Object.values(env ?? {})).toEqual(['hls_token', 'Bearer key']);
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
