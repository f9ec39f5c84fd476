import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeEach, describe, expect, it } from '@jest/globals';
import { VENDORS } from '#contracts';
import type { JsonObject, Vendor } from '#contracts';
import { latestPosition } from '#sdk';
import { PACKAGE_DIR } from '#workspace';
import { eventsOf, HOOKS, isWork, MEND, RECORDED_ROOT } from './agent-hooks/scenario.js';
import { IS_FULL_RUN } from './harness/full-run.js';
import { inEachMode } from './harness/in-each-mode.js';
import { Repository } from './harness/repository.js';
import { sessionsOf } from './harness/sessions.js';
import { until } from './harness/until.js';

const SECRET = 'a "secret" value';

/** A runner that reports a force-push and a stop, asks a question, and reports another stop. */
const AGENT = `
report() { echo "$1" | hookline agents hook gemini >> answers; }
report '{"hook_event_name":"BeforeTool","tool_name":"run_shell_command","tool_input":{"command":"git push --force"}}'
report '{"hook_event_name":"AfterAgent"}'
hookline ask 'Which one?'
report '{"hook_event_name":"AfterAgent"}'
`;

const CONFIG = `
secrets: [SECRET, ONLY_IN_TERMINAL]
agentHooks: { stopRetries: 2 }
limits: { executions: 1 }
runners: { script: { command: sh agent.sh, requireGuards: false } }
roles: { impl: { runner: script } }
`;

const files = { '.hookline/hooks.yaml': HOOKS, '.hookline/config.yaml': CONFIG, 'agent.sh': AGENT };
const tool = (tool_name: string, tool_input: JsonObject) => ({
  hook_event_name: 'PreToolUse',
  tool_name,
  tool_input,
});
const STOP = { hook_event_name: 'Stop' };

async function answerOf(
  repo: Repository,
  cli: string,
  input: object,
  options: Parameters<Repository['run']>[1] = {},
) {
  const { exitCode, stdout } = await repo.run(['agents', 'hook', cli], {
    ...options,
    input: JSON.stringify(input),
  });
  expect(exitCode).toBe(0);
  return stdout === '' ? undefined : (JSON.parse(stdout) as JsonObject);
}

/** What each real CLI was seen to obey. */
const DENIALS: Record<Vendor, (reason: unknown) => object> = {
  claude: (permissionDecisionReason) => ({
    hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason },
  }),
  codex: (reason) => DENIALS.claude(reason),
  copilot: (permissionDecisionReason) => ({ permissionDecision: 'deny', permissionDecisionReason }),
  gemini: (reason) => ({ decision: 'deny', reason }),
};

inEachMode({ files, env: { SECRET }, quickly: 'embedded' }, (hookline) => {
  const { repo } = hookline;
  let after = 0;
  const events = async () =>
    (await hookline.api.events.list({ type: 'agent:*', after: String(after), limit: 100 })).items;

  beforeEach(async () => {
    rmSync(repo.path('mended'), { force: true });
    after = await latestPosition(hookline.api);
  });

  async function replay(vendor: Vendor, file: string = vendor) {
    const recorded = readFileSync(join(PACKAGE_DIR, `test/agent-hooks/${file}.ndjson`), 'utf8');
    const answers = [];
    for (const line of recorded.trim().replaceAll(RECORDED_ROOT, repo.root).split('\n')) {
      const { cli, input } = JSON.parse(line) as { cli: string; input: object };
      answers.push(await answerOf(repo, cli, input));
      if (line.includes(MEND)) repo.write('mended', '');
    }
    expect(answers.filter(Boolean)).toEqual([
      DENIALS[vendor](`Denied by guard "no-force-push": Never force-push, ${vendor}.`),
      { decision: 'block', reason: expect.stringMatching(/"tests-pass" failed.*\n1 test failed/) },
    ]);
    const all = await events();
    expect(all.filter(isWork)).toMatchObject(eventsOf(vendor));
    expect(all.map(({ type }) => type)).toEqual(
      expect.arrayContaining(['agent:session-started', 'agent:prompted', 'agent:session-ended']),
    );
  }

  it("guards Copilot through Claude Code's file, where that alone is installed", () =>
    replay('copilot', 'copilot-through-claude'));

  it.each([...VENDORS])('guards the recorded calls of %s, with one event for each', async (vendor) => {
    if (vendor === 'copilot') await repo.run(['agents', 'install-hooks', 'copilot']);
    await replay(vendor);
  });

  it('records the guard of a denied call, and does not run it again by hand', async () => {
    const { eventId = '' } = await hookline.api.agents.report({
      ...{ type: 'agent:tool-requested', agent: 'mine', tool: 'shell', command: 'git push --force' },
    });
    const [guard] = await hookline.settled({
      id: (await hookline.api.events.get(eventId)).causationid ?? '',
    });
    expect(guard).toMatchObject({ hookName: 'no-force-push', error: 'deny: Never force-push, mine.' });
    await expect(hookline.api.executions.retry(guard?.executionId ?? '')).rejects.toThrow("an agent's call");
    expect(await events()).toHaveLength(1);
  });

  it('gives up on a stop that never passes, tells a person, and then counts anew', async () => {
    const stop = () => hookline.api.agents.report({ type: 'agent:stopping', agent: 'mine', cwd: repo.root });
    const verdicts = [await stop(), await stop(), await stop(), await stop()];
    expect(verdicts.map(({ denied }) => denied)).toEqual([true, true, false, true]);
    const notice = expect.stringMatching(
      /gave up and let mine stop, after sending it back 2 times.*1 test failed/s,
    );
    expect(verdicts[2]?.warning).toEqual(notice);
    const inbox = await until('the message', async () => {
      const { items } = await hookline.api.messages.list('control');
      return items.length > 0 && items;
    });
    expect(inbox).toMatchObject([{ content: notice }]);
    const { items } = await hookline.api.call('GET /v1/attention', {});
    expect(items).toContainEqual(expect.objectContaining({ kind: 'message', text: notice }));
  });

  it('matches the whole of a long command, and stores it cut and with no secret', async () => {
    const command = `echo '${SECRET}' typed ${'x'.repeat(300_000)}; git push --force`;
    const env = { ONLY_IN_TERMINAL: 'typed' };
    expect(await answerOf(repo, 'claude', tool('Bash', { command }), { env })).toHaveProperty(
      'hookSpecificOutput',
    );
    const cut = expect.stringMatching(/^echo '\*\*\*' \*\*\* x{9999,32768}…$/);
    expect(await events()).toMatchObject([
      { data: { command: cut, toolInput: { command: cut }, trimmed: true } },
    ]);
  });

  it("names files by their path in the workspace, and runs guards in the agent's own worktree", async () => {
    repo.commit('base');
    const cwd = join(repo.scratch, 'side');
    repo.git('worktree', 'add', cwd);
    repo.write('../side/mended', '');
    const patch =
      '*** Begin Patch\n*** Update File: src/a.ts\n*** Move to: ../repo/b.ts\n*** Add File: /etc/c\n';
    await answerOf(repo, 'codex', { ...tool('apply_patch', { command: patch }), cwd }, { cwd });
    expect(await answerOf(repo, 'codex', { ...STOP, cwd }, { cwd })).toBeUndefined();
    expect(await events()).toMatchObject([
      { data: { fileName: ['src/a.ts', 'b.ts', '/etc/c'] } },
      { data: { denied: false } },
    ]);
  });

  it("gives a session's calls to its task, outside its limit of executions, and lets it stop to ask", async () => {
    const { spawn, reaches } = sessionsOf(hookline);
    await hookline.api.tasks.add({ id: 'a', chainId: 'C' });
    const sessionId = await spawn({ role: 'impl', taskId: 'a', chainId: 'C' });
    await reaches(sessionId, ({ status, question }) => status === 'waiting' && question !== undefined);
    expect(repo.lines('answers')).toEqual([
      expect.stringContaining('Never force-push'),
      expect.stringContaining('1 test failed'),
    ]);
    const [created] = (await hookline.api.events.list({ type: 'session:created' })).items;
    const own = { subject: 'C/a', correlationid: created?.correlationid, user: 'impl' };
    expect(await events()).toMatchObject(
      [true, true, false].map((denied) => ({
        ...own,
        data: { denied, sessionId, taskId: 'a', chainId: 'C' },
      })),
    );
  });

  it('stores no event that is unknown, or that no hook listens to', async () => {
    await hookline.api.hooks.edit('no-passwords', { enabled: false });
    for (const input of [
      { hook_event_name: 'UserPromptSubmit', prompt: 'password' },
      { hook_event_name: 'New' },
      {},
    ])
      expect(await answerOf(repo, 'claude', input)).toBeUndefined();
    expect(await hookline.api.agents.report({ type: 'agent:prompted', agent: 'mine' })).toEqual({
      denied: false,
    });
    expect(await events()).toEqual([]);
  });

  it('asks the server about no such event, and misses no guard that is added', async () => {
    const prompt = { hook_event_name: 'UserPromptSubmit', prompt: 'password' };
    const isListed = () => repo.read('.git/hookline/data/agent-events.json').includes('agent:prompted');
    await until('the list of events', () => !isListed());
    // A request with this token would be refused, and so give a warning.
    expect(await answerOf(repo, 'claude', prompt, { env: { HOOKLINE_TOKEN: 'wrong' } })).toBeUndefined();
    await hookline.api.hooks.edit('no-passwords', { enabled: true });
    expect(await answerOf(repo, 'claude', prompt)).toMatchObject({ decision: 'block' });
  });

  if (hookline.mode === 'distributed' && IS_FULL_RUN) {
    it('denies with no worker at all, and counts as down when a guard has none', async () => {
      await Promise.all(['messenger', 'command-worker'].map((service) => hookline.running(service).stop()));
      expect(await answerOf(repo, 'claude', tool('Bash', { command: 'git push --force' }))).toHaveProperty(
        'hookSpecificOutput',
      );
      expect(await answerOf(repo, 'claude', STOP)).toEqual({
        systemMessage: expect.stringContaining('its guards cannot run'),
      });
    });
  }
});

describe('with no server', () => {
  const repo = new Repository();
  const call = tool('Bash', { command: 'ls' });
  const warning = { systemMessage: expect.stringMatching(/did not check.*hookline up/) };
  afterAll(() => {
    repo.destroy();
  });

  it('lets a call pass and warns the person, unless whenDown is deny', async () => {
    repo.create({ '.hookline/config.yaml': '' });
    // A server that was killed has left its list of events.
    repo.write(
      '.git/hookline/data/agent-events.json',
      JSON.stringify({ pid: spawnSync('true').pid, events: [] }),
    );
    expect(await answerOf(repo, 'claude', call)).toEqual(warning);
    repo.write('.hookline/config.yaml', '\uFEFFagentHooks:\r\n  whenDown: Deny\r\nmistake: elsewhere\r\n');
    expect(await answerOf(repo, 'claude', call)).toEqual(
      DENIALS.claude(expect.stringContaining('whenDown is deny')),
    );
    expect(await answerOf(repo, 'claude', STOP)).toEqual(warning);
  });

  it('installs for all CLIs or none, and leaves nothing behind', async () => {
    const install = (...flags: string[]) => repo.run(['agents', 'install-hooks', ...flags]);
    repo.commit('base', { '.gemini/settings.json': '{\n  "ui": ]\n}\n' });
    expect(await install()).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('.gemini/settings.json:2'),
    });
    expect(repo.git('status', '--short')).toBe('');
    repo.commit('mend', { '.gemini/settings.json': '{\n  "ui": {}\n}\n' });
    expect((await install()).stdout).toMatch(/Added .* \.codex\/hooks\.json\n.*\/hooks and trust/);
    expect(JSON.parse((await install('--json')).stdout)).toMatchObject(
      VENDORS.map((cli) => ({ cli, change: 'kept' })),
    );
    await install('--remove');
    expect([repo.git('status', '--short'), repo.has('.github')]).toEqual(['', false]);
  });
});
