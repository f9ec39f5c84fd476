import { existsSync, realpathSync } from 'node:fs';
import { afterEach, expect, it } from '@jest/globals';
import { DEFAULT_ROLE } from '#contracts';
import type { JsonObject, Role } from '#contracts';
import { repo, run, transcript } from '../../../../../test/harness/session-attempts.js';

const SETTINGS = '../.gemini/settings.json';
const prints = (...events: JsonObject[]) =>
  `cat <<'END'\n${events.map((each) => JSON.stringify(each)).join('\n')}\nEND\n`;
const init = { type: 'init', session_id: 'c1' };
const result = { type: 'result', status: 'success', stats: { input_tokens: 10, output_tokens: 2 } };
const piece = (content: string) => ({ type: 'message', role: 'assistant', content, delta: true });

afterEach(() => {
  repo.write(SETTINGS, '');
});

/** What Gemini is started with. */
async function launched(role: Partial<Role> = {}) {
  const copy = `cd "$GEMINI_CLI_HOME"; cp .gemini/settings.json ../../policy.toml "$OLDPWD"; pwd > "$OLDPWD/home"
    (cd .gemini/tmp && pwd -P) >> "$OLDPWD/home"; cat .gemini/oauth_creds.json >> "$OLDPWD/home"\n`;
  await run('gemini', copy + prints(init, result), { role: { ...DEFAULT_ROLE, ...role } });
  const rules = repo.read('policy.toml').split('[[rule]]').slice(1);
  return {
    settings: JSON.parse(repo.read('settings.json')) as JsonObject,
    rules: rules.map((rule) => [...rule.matchAll(/"(.*)"/g)].map(([, value]) => value).join(' ')),
  };
}

it("has the user's sign-in, conversations and settings in a home that goes with the session", async () => {
  const own =
    '\ufeff{ // mine\r\n "mcpServers": { "own": { "command": "x" } }, "mcp": { "allowed": ["own"] }, "ui": {}, }\r\n';
  repo.write(SETTINGS, own);
  repo.write('../.gemini/oauth_creds.json', 'signed in\n');
  const { settings } = await launched();
  expect(settings).toMatchObject({
    ui: {},
    mcp: { allowed: ['own', 'hookline'] },
    mcpServers: {
      own: { command: 'x' },
      hookline: { type: 'http', trust: true, timeout: DEFAULT_ROLE.timeout },
    },
    policyPaths: [expect.stringMatching(/\.gemini\/policies$/), expect.stringMatching(/policy\.toml$/)],
  });
  const [home = '', ...linked] = repo.lines('home');
  expect(linked).toEqual([realpathSync(repo.path('../.gemini/tmp')), 'signed in']);
  expect([existsSync(home), repo.read(SETTINGS)]).toEqual([false, own]);
});

it('names a settings file that is not JSON', async () => {
  repo.write(SETTINGS, '{ "ui": ');
  await expect(run('gemini', '')).rejects.toThrow(/\.gemini\/settings\.json are not a JSON object/);
});

it.each([
  [{}, 'default', ['write_file deny', 'replace deny']],
  [
    { allowTools: ['replace', 'run_shell_command(git log)'] },
    'default',
    ['run_shell_command git log allow', 'replace allow', 'write_file deny'],
  ],
  [
    { permissions: 'edit', allowCommands: ['npm test', 'a && b'] },
    'auto_edit',
    ['run_shell_command npm test allow'],
  ],
  [{ permissions: 'all' }, 'yolo', []],
] as [Partial<Role>, string, string[]][])(
  'with the role %j has the mode %s and the rules %j',
  async (role, mode, wanted) => {
    const { rules } = await launched(role);
    expect(repo.read('args')).toContain(`--approval-mode ${mode}`);
    expect(rules.toSorted()).toEqual(['run_shell_command hookline allow', ...wanted].toSorted());
  },
);

it('has a secret masked that comes in two pieces, even if it exits in mid-message', async () => {
  const { error } = await run('gemini', prints(init, piece('It is a"b'), piece('\\c\nd.')));
  expect([error, transcript().at(-1)]).toEqual(['it exited without a result', 'text: It is ***.']);
});

it('gets the whole prompt when it resumes, and has only its own usage counted', async () => {
  const conversation = { id: 'c1', usage: { inputTokens: 5, outputTokens: 1 } };
  const { output } = await run('gemini', prints(init, result), {
    continuation: { reason: 'Go on.', history: [], conversation },
  });
  expect(repo.read('args')).toContain('--resume=c1');
  expect(repo.read('prompts')).toMatch(/Mend it.*Go on/s);
  expect(output).toMatchObject({ usage: { inputTokens: 10 }, conversationUsage: { inputTokens: 15 } });
});

it.each([
  ['Your quota will reset after 2h3m4s.', 173, 123],
  ['Please retry in 600.5s.', 173, 10],
  ['The quota project is not set.', 147, undefined],
])('that fails with "%s" and exit code %d waits %s minutes', async (message, exitCode, minutes) => {
  const failed = { ...result, status: 'error', error: { message } };
  const { error, retryAfter } = await run('gemini', `${prints(init, failed)}exit ${exitCode}`);
  expect([error?.endsWith(message), retryAfter && Math.round(retryAfter / 60_000)]).toEqual([true, minutes]);
});
