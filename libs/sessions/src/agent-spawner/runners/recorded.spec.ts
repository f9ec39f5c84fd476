import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { DEFAULT_ROLE } from '#contracts';
import { PACKAGE_DIR } from '#workspace';
import { recording } from '../../../../../test/agents/recordings.js';
import { repo, run, transcript } from '../../../../../test/harness/session-attempts.js';

/** Sessions whose agents print what the real CLIs have printed. */

function replay(name: string, exitCode = 0) {
  repo.write('recording', recording(name, repo.root));
  repo.write('answers', '');
  const role = { ...DEFAULT_ROLE, allowCommands: ['printenv'] };
  if (!name.includes('acp')) return run('gemini', `cat recording; exit ${exitCode}`, { role });
  const command = [process.execPath, join(PACKAGE_DIR, 'test/agents/replay-acp.mjs'), 'recording'];
  return run('acp', '', { role, runner: { type: 'acp', command, env: {} } });
}

describe.each([
  ['gemini', []],
  ['gemini-acp', ['proceed_once', 'cancel', 'proceed_once', 'proceed_once']],
  ['copilot-acp', ['allow_once', 'reject_once', 'allow_once', 'allow_once']],
])('%s', (agent, answers) => {
  it('has its calls, its refused call, its answer and its usage read', async () => {
    const { error, output } = await replay(`${agent}-calls`);
    expect([error, repo.lines('answers')]).toEqual([undefined, answers]);
    expect(output).toMatchObject({
      stdout: 'Done.',
      conversationId: expect.stringMatching(/^[\da-f-]{36}$/),
      denials: [expect.stringContaining('touch stray')],
    });
    expect(output?.usage).toEqual({ inputTokens: 50, outputTokens: 10 });
    const lines = transcript().filter((line) => !/^(prompt|note):/.test(line));
    expect(lines.map((line) => line.split(':')[0]).join(' ')).toBe(
      'tool result tool denial tool result tool result text',
    );
    expect(lines[5]).toBe('result: {"messages":[]}');
  });

  it('is at a usage limit when its provider says so', async () => {
    expect(await replay(`${agent}-limit`, 173)).toMatchObject({
      error: expect.stringMatching(/^it is at a usage limit: .*(daily quota|At the limit)/),
      postponed: true,
    });
  });
});
