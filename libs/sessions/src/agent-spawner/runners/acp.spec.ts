import { join } from 'node:path';
import { beforeEach, describe, expect, it } from '@jest/globals';
import { DEFAULT_ROLE } from '#contracts';
import type { JsonObject, SessionFields } from '#contracts';
import { Stopped } from '#engine/worker';
import { PACKAGE_DIR } from '#workspace';
import { acpAgent, TAKES_HTTP } from '../../../../../test/harness/acp-agent.js';
import { IS_FULL_RUN } from '../../../../../test/harness/full-run.js';
import { isRunning } from '../../../../../test/harness/processes.js';
import { repo, run, transcript } from '../../../../../test/harness/session-attempts.js';
import { until } from '../../../../../test/harness/until.js';

const runAgent = (script: JsonObject, fields: Partial<SessionFields> = {}, stop?: AbortController) =>
  run(
    'acp',
    '',
    { runner: { type: 'acp', command: acpAgent(script), env: { HOME: repo.root } }, ...fields },
    stop,
  );
const logged = () => repo.lines('acp.log');
const resuming = (id: string, usage = {}) => ({
  continuation: { reason: 'Go on.', history: [], conversation: { id, usage } },
});

/** Each case starts an agent, so only a full run takes more than the first. */
const cases = <Case extends [unknown, ...unknown[]]>(all: Case[]) => (IS_FULL_RUN ? all : all.slice(0, 1));

beforeEach(() => {
  for (const file of ['acp.log', 'acp.prompts']) repo.write(file, '');
});

it("takes the role's model, and succeeds though it has to be stopped after its turn", async () => {
  const configOptions = [
    { type: 'select', id: 'llm', name: 'Model', category: 'model', currentValue: 'a', options: [] },
  ];
  const script = {
    configOptions,
    lingers: true,
    new: [{ say: 'It is a"b' }, { say: '\\c\nd.' }, { cost: 0.25 }],
  };
  const { error, output } = await runAgent(script, { role: { ...DEFAULT_ROLE, model: 'big' } });
  expect([error, logged(), output?.stdout]).toEqual([undefined, ['new', 'llm=big'], 'It is ***.']);
  expect(output?.usage).toEqual({ inputTokens: 10, outputTokens: 2, costUsd: 0.25 });
});

it.each(
  cases([
    ['stdio', {}],
    ['HTTP', TAKES_HTTP],
  ]),
)('that takes servers only over %s has the selected tools, and no others', async (_, can) => {
  const program = join(PACKAGE_DIR, 'node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
  const { output } = await runAgent(
    {
      can,
      new: [
        { call: ['files', 'list_allowed_directories'] },
        { call: ['files', 'create_directory', { path: 'made' }], anyway: true },
        { list: 'broken' },
      ],
    },
    {
      call: {
        tools: [
          { server: 'files', tool: 'list_allowed_directories' },
          { server: 'broken', tool: 'any' },
        ],
      },
      mcpServers: {
        files: { type: 'stdio', command: process.execPath, args: [program, '.'], env: {} },
        broken: { type: 'stdio', command: 'false', args: [], env: {} },
      },
    },
  );
  expect(logged()).toEqual(['new', 'allow_once', 'reject_once']);
  expect(transcript()).toContain(`result: Allowed directories:\n${repo.root}`);
  expect(repo.has('made')).toBe(false);
  expect(output).toMatchObject({
    stdout: 'broken has []. ',
    denials: ['mcp__files__create_directory {"path":"made"}'],
    warnings: [expect.stringContaining('MCP server broken did not start')],
  });
});

it('that ends its turn at each refusal is told to go on, ten times', async () => {
  const { error, output } = await runAgent({ new: Array(12).fill({ call: ['other', 'tool'] }) });
  expect([error, output?.usage]).toEqual([
    'it kept making calls that its role does not allow',
    { inputTokens: 110, outputTokens: 22, partial: true },
  ]);
  expect(repo.read('acp.prompts').match(/Go on with your work/g)).toHaveLength(10);
});

it.each(
  cases([
    [true, { inputTokens: 10, outputTokens: 2, partial: true }],
    ['for ever', { partial: true }],
  ]),
)('that waits (%s) is cancelled, and stopped with all that it has started', async (wait, usage) => {
  const stop = new AbortController();
  const running = runAgent({ lingers: true, new: [{ detach: true }, { wait }] }, {}, stop);
  await until('the agent', () => logged().includes('waits'));
  stop.abort(new Stopped('cancelled', 'stopped'));
  const { output } = await running;
  const [, pid = '', ...rest] = logged();
  expect([output?.usage, output?.conversationId, rest, isRunning(pid)]).toEqual([
    usage,
    'c1',
    ['waits', 'cancel'],
    false,
  ]);
});

describe('a conversation', () => {
  const steps = { new: [{ say: 'Anew.' }], resumed: [{ say: 'Resumed.' }, { cost: 3 }] };

  it.each(
    cases([
      ['load', { loadSession: true }],
      ['resume', { loadSession: true, sessionCapabilities: { resume: {} } }],
    ]),
  )('goes on by %s, and only what it adds counts towards the budget', async (how, can) => {
    const { error, output } = await runAgent(
      { ...steps, can },
      { ...resuming('c1', { costUsd: 2 }), budgetUsd: 1.5 },
    );
    expect([error, logged(), output?.stdout]).toEqual([undefined, [how], 'Resumed.']);
    expect(output?.usage).toEqual({ inputTokens: 10, outputTokens: 2, costUsd: 1 });
    expect(repo.read('acp.prompts')).toMatch(/Mend it.*Go on/s);
  });

  it.each(
    cases([
      ['c1', {}, 'it cannot resume conversations'],
      ['gone', { loadSession: true }, 'Resource not found'],
    ]),
  )('%s starts anew on an agent that can %j', async (id, can, why) => {
    const { output } = await runAgent({ ...steps, can }, resuming(id));
    expect(output).toMatchObject({ stdout: 'Anew.', warnings: [expect.stringContaining(why)] });
    expect(repo.read('acp.prompts')).toContain('Mend it.');
  });
});

it.each(
  cases([
    [{ exit: 3 }, 'exited with code 3', undefined],
    [{ stop: 'max_tokens' }, 'it stopped at its limit of tokens', undefined],
    [{ fail: [-32000, 'Authentication required'] }, 'it is signed out: Authentication required', true],
    [
      { fail: [-32603, 'Internal error', { why: 'usage_limit' }] },
      'it is at a usage limit: Internal error {"why":"usage_limit"}',
      true,
    ],
  ]),
)('that does %j fails, and says why', async (step, error, postponed) => {
  const outcome = await runAgent({ new: [step] });
  expect([outcome.error, outcome.postponed]).toEqual([error, postponed]);
});

it('that prints something else and exits fails, with that in its transcript', async () => {
  const runner = { type: 'acp' as const, command: ['echo', 'Usage: agent [--acp]'], env: {} };
  expect((await run('acp', '', { runner })).error).toBe('it exited without a result');
  expect(transcript().at(-1)).toBe('stdout: Usage: agent [--acp]\n');
});
