import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { describe, expect, it } from '@jest/globals';
import type { JsonObject, SessionFields } from '#contracts';
import { Stopped, TAG_VARIABLE, tagScope } from '#engine/worker';
import { Workspace } from '#workspace';
import { isRunning } from '../../../../test/harness/processes.js';
import { parts, repo, run, sessionId, statuses } from '../../../../test/harness/session-attempts.js';
import { until } from '../../../../test/harness/until.js';

const prints = (...events: JsonObject[]) =>
  `cat <<'END'\n${events.map((each) => JSON.stringify(each)).join('\n')}\nEND\n`;
const init = { type: 'system', subtype: 'init', session_id: 'c1' };
const request = { type: 'assistant', message: { id: 'm1', usage: { input_tokens: 10, output_tokens: 2 } } };
const result = (cost: number, inputTokens: number) => ({
  ...{ type: 'result', subtype: 'success', result: 'Done.', total_cost_usd: cost },
  modelUsage: { big: { inputTokens, outputTokens: inputTokens / 5 } },
});
const continuation = { reason: 'The answer is yes.', history: ['You asked whether to.'] };
const conversation = { id: 'c1', usage: { inputTokens: 100, outputTokens: 20, costUsd: 0.1 } };

/** Runs an agent that prints this and then waits, until it is stopped. */
async function stopped(script: string, status: Stopped['status'], fields: Partial<SessionFields> = {}) {
  const stop = new AbortController();
  const running = run('claude', `${script}\necho >> waits; sleep 300`, fields, stop);
  await until('the agent', () => repo.lines('waits').length > 0);
  stop.abort(new Stopped(status, 'stopped'));
  return running;
}

describe('a command runner', () => {
  it.each([
    [
      String.raw`printf 'Out.\r\n {"retryAt": "2999-01-01T01:00:00+01:00"} \r\n\n'`,
      '2999-01-01T00:00:00.000Z',
    ],
    [`echo '{"retryAt": "2001-01-01T00:00:00Z"}'`, '2001-01-01T00:00:00.000Z'],
    [`echo '{"retryAt": "soon"}'`, undefined],
    ['', undefined],
  ])('that runs %j and exits 75 is at a usage limit until %s', async (script, reset) => {
    const { output, postponed, retryAfter } = await run('command', `${script}\nexit 75`);
    expect([output?.usageLimit, postponed, retryAfter !== undefined]).toEqual([
      { until: reset },
      true,
      Date.parse(reset ?? '') > Date.now(),
    ]);
  });

  it('is at no limit for writing of one', async () => {
    expect(await run('command', `echo '{"retryAt": "2999-01-01T00:00:00Z"}'; exit 1`)).not.toHaveProperty(
      'postponed',
    );
  });

  it('goes on with the whole prompt, in the same transcript', async () => {
    await run('command', 'echo one');
    await run('command', 'echo two', { continuation: { ...continuation, conversation } });
    expect(parts.flat().map(({ text }) => text)).toEqual([
      expect.stringMatching(/^Mend it.\s+## How/),
      'one\n',
      expect.stringMatching(/^Mend it.*- You asked whether to.*The answer is yes.*## How/s),
      'two\n',
    ]);
  });
});

describe('a CLI', () => {
  const resuming = { continuation: { ...continuation, conversation } };

  it('is stopped soon after its result, which stands', async () => {
    const stoppedResult = JSON.stringify({ type: 'result', subtype: 'error_during_execution' });
    const script = `stop() { echo '${stoppedResult}'; exit 1; }; trap stop INT\n${prints(init, result(0.1, 10))}sleep 300`;
    expect(await run('claude', script)).toEqual({ output: expect.objectContaining({ stdout: 'Done.' }) });
  });

  it.each([
    ['authentication_failed', 'Not logged in', { on: 'runner', cause: 'signed-out' }],
    ['billing_error', 'Credit balance is too low', { on: 'runner', cause: 'no-credit' }],
    ['server_error', 'API Error', { on: 'runner', cause: 'outage' }],
    ['invalid_request', 'Prompt is too long', { on: 'conversation' }],
    ['invalid_request', 'No such tool', undefined],
  ])('that fails with %s, "%s", has that blamed on %j', async (error, text, blame) => {
    const failed = { type: 'result', subtype: 'success', is_error: true, result: text };
    const { output } = await run('claude', `${prints(init, { ...request, error }, failed)}exit 1`);
    expect(output?.blame).toEqual(blame);
  });

  it('resumes its conversation with only the reason, and has only its own share counted', async () => {
    const { output } = await run('claude', prints(init, request, result(0.3, 150)), resuming);
    expect(output?.usage).toEqual({ inputTokens: 50, outputTokens: 10, costUsd: 0.2 });
    expect(output).toMatchObject({
      conversationId: 'c1',
      conversationUsage: { inputTokens: 150, costUsd: 0.3 },
    });
    expect(repo.read('args')).toContain('--resume=c1');
    expect(repo.read('prompts')).toMatch(/^## Why you are started again\s+The answer is yes/);
  });

  it('starts anew with the whole prompt when it no longer has the conversation', async () => {
    const script = `case $* in *--resume*) echo Unknown >&2; exit 1; esac\n${prints({ ...init, session_id: 'c2' }, result(0.5, 500))}`;
    expect((await run('claude', script, resuming)).output).toMatchObject({
      ...{ conversationId: 'c2', usage: { inputTokens: 500, costUsd: 0.5 } },
      warnings: [expect.stringMatching(/c1 could not be resumed.*Unknown/)],
    });
    expect(repo.read('prompts')).toMatch(/Mend it.*You asked whether to.*The answer is yes/s);
  });

  it('keeps its conversation and what was counted when it fails after opening that', async () => {
    const { output } = await run('claude', prints(init, { ...result(0, 0), is_error: true }), resuming);
    expect([repo.lines('args').length, output?.conversationUsage]).toEqual([1, conversation.usage]);
  });

  it('is interrupted so that it tells its cost', async () => {
    const script = `last() {\n${prints(result(0.4, 10))}}\ntrap 'last; exit' INT\n${prints(init, request)}`;
    expect((await stopped(script, 'cancelled')).output?.usage).toEqual({
      inputTokens: 10,
      outputTokens: 2,
      costUsd: 0.4,
      partial: true,
    });
  });

  it('has its tokens counted once, and its cost later, when it is stopped with no result', async () => {
    const { output } = await stopped(prints(init, request), 'timed-out', resuming);
    expect(output?.usage).toEqual({ inputTokens: 10, outputTokens: 2, partial: true });
    const next = {
      ...continuation,
      conversation: { id: 'c1', usage: output?.conversationUsage as JsonObject },
    };
    const resumed = await run('claude', prints(init, request, result(0.3, 120)), { continuation: next });
    expect(resumed.output?.usage).toEqual({ inputTokens: 10, outputTokens: 2, costUsd: 0.2 });
  });

  it("is resumed by its task's next session when its own output was lost, and only once", async () => {
    await stopped(prints(init), 'interrupted', { task: 'lost' });
    for (const sessionId of [randomUUID(), randomUUID()])
      await run('claude', prints(init, result(0, 0)), {
        sessionId,
        task: 'lost',
        continuation,
      });
    expect(repo.lines('args').map((args) => args.includes('--resume=c1'))).toEqual([false, true, false]);
  });

  it('has a secret with a quote, a backslash and a newline masked in its calls and denials', async () => {
    const input = { command: `echo ${process.env.AWKWARD}` };
    const call = { type: 'assistant', message: { content: [{ type: 'tool_use', name: 'Bash', input }] } };
    const denied = { ...result(0, 0), permission_denials: [{ tool_name: 'Bash', tool_input: input }] };
    const { output } = await run('claude', prints(call, denied));
    const shown = [
      ...parts
        .flat()
        .slice(1)
        .map(({ text }) => text),
      ...(output?.denials as string[]),
    ];
    expect(shown).toEqual(Array(3).fill('Bash {"command":"echo ***"}'));
  });

  it('fails with the limit when its result is too long a line, and only warns of another such line', async () => {
    const long = `head -c 17000000 /dev/zero | tr '\\0' x; echo`;
    const dropped = 'a line of its output was over the limit of 16 MiB, and was dropped';
    expect((await run('claude', long)).error).toBe(`it exited without a result: ${dropped}`);
    expect(await run('claude', `${long}\n${prints(result(0, 0))}`)).toMatchObject({
      output: { stdout: 'Done.', warnings: [dropped] },
    });
  });
});

it("first stops what is left of its own attempts and of its task's ended sessions, and of no other", async () => {
  statuses.set('ended', 'failed').set('live', 'running');
  const left = [
    [sessionId, 'T'],
    ['ended', 'T'],
    ['live', 'T'],
    ['ended', 'U'],
    ['elsewhere', 'T'],
    [sessionId, 'T', tagScope(new Workspace(repo.scratch))],
  ].map(([id, task, scope = tagScope(new Workspace(repo.root))]) =>
    spawn('sleep', ['300'], {
      env: { PATH: process.env.PATH, [TAG_VARIABLE]: `${scope}session/${id}/0/1#agent:${task}` },
    }),
  );
  await run('command', '', { task: 'T' });
  const running = left.map(({ pid = 0 }) => isRunning(pid));
  for (const child of left) child.kill();
  expect(running).toEqual([false, false, true, true, true, true]);
});
