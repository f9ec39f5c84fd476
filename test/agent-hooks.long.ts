import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from '@jest/globals';
import { execa } from 'execa';
import { VENDORS } from '#contracts';
import type { JsonObject, Vendor } from '#contracts';
import { latestPosition } from '#sdk';
import { PACKAGE_DIR, shellLine } from '#workspace';
import { eventsOf, FORCE_PUSH, HOOKS, isWork, MEND, RECORDED_HOME } from './agent-hooks/scenario.js';
import { CLIS, installed } from './agents/clis.js';
import { Deployment } from './harness/deployment.js';
import { FakeModels } from './harness/fake-models.js';
import type { Reply } from './harness/model-wires.js';
import { BIN } from './harness/repository.js';
import { sessionsOf } from './harness/sessions.js';

/**
 * One set of hooks guards the real CLIs, on a stub model on loopback. `RECORD=1` renews the payloads that
 * `agent-hooks.spec.ts` replays.
 */

const hookline = new Deployment('embedded', { files: { '.hookline/hooks.yaml': HOOKS } });
const { repo } = hookline;
const models = new FakeModels();
const { run } = sessionsOf(hookline);
const envs: Partial<Record<Vendor, Record<string, string>>> = {};
let origin: (...args: string[]) => string;
let after = 0;

/** How a person runs each CLI on a prompt. A flag stands for the trust that they give when they are asked. */
const TERMINAL_FLAGS: Record<Vendor, string[]> = {
  claude: ['--print', '--allowedTools=Bash,Write'],
  codex: [
    ...['exec', '--sandbox=danger-full-access', '--dangerously-bypass-hook-trust'],
    `--config=projects={${JSON.stringify(repo.root)}={trust_level="trusted"}}`,
  ],
  copilot: ['--allow-all', '--trust-folder'],
  gemini: ['--approval-mode=yolo'],
};

const WRITES: Record<Vendor, (path: string) => Reply> = {
  claude: (file_path) => ({ tool: 'Write', input: { file_path, content: 'A note' } }),
  codex: (path) =>
    CLIS.codex.shell(
      `apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: ${path}\n+A note\n*** End Patch\nEOF`,
    ),
  copilot: (path) => ({ tool: 'create', input: { path, file_text: 'A note' } }),
  gemini: (file_path) => ({ tool: 'write_file', input: { file_path, content: 'A note' } }),
};

beforeAll(async () => {
  const [url] = await Promise.all([models.start(), hookline.start()]);
  const [runners, roles]: [JsonObject, JsonObject] = [{}, {}];
  for (const type of VENDORS) {
    const { env, files = {} } = CLIS[type].setUp(url, join(repo.scratch, type));
    mkdirSync(join(repo.scratch, type));
    for (const [name, content] of Object.entries(files)) repo.write(`../${type}/${name}`, content);
    envs[type] = env;
    runners[type] = { type, command: [installed(type)], env };
    // Claude Code refuses `all` to root, which a container's user may be.
    const permissions =
      type === 'claude' ? { permissions: 'edit', allowTools: ['Bash'] } : { permissions: 'all' };
    roles[type] = { runner: type, ...permissions };
  }
  // Behind a wrapper, Codex gets its settings as flags.
  runners.wrapped = { type: 'codex', command: ['env', installed('codex')], env: envs.codex };
  roles.wrapped = { runner: 'wrapped', permissions: 'all' };
  await hookline.define('config.yaml', JSON.stringify({ runners, roles }));
  origin = repo.addRemote();
  repo.commit('base');
  repo.git('push', 'origin', 'main');
  repo.git('commit', '--amend', '--message', 'rewritten');
  // This `hookline` keeps each payload, in a file whose name has its place in the order and the CLI that it was for.
  const record = `${shellLine(join(repo.scratch, 'payloads'))}/$(${shellLine(process.execPath)} -p 'Date.now()').$3`;
  repo.script('../bin/hookline', `tee ${record} | ${shellLine(process.execPath, BIN)} "$@"`);
}, 600_000);

afterAll(async () => {
  models.stop();
  await hookline.destroy();
});

beforeEach(async () => {
  models.turns.length = models.requests.length = 0;
  models.otherwise = { text: 'Done.' };
  for (const name of ['mended', 'notes.txt', '../payloads'])
    rmSync(repo.path(name), { recursive: true, force: true });
  mkdirSync(repo.path('../payloads'));
  after = await latestPosition(hookline.api);
});

const events = async () =>
  (await hookline.api.events.list({ type: 'agent:*', after: String(after), limit: 100 })).items;

function inTerminal(vendor: Vendor, input: string) {
  const PATH = [repo.path('../bin'), repo.env.PATH].join(delimiter);
  const env = { ...repo.env, ...envs[vendor], PATH, GEMINI_CLI_TRUST_WORKSPACE: 'true' };
  const options = {
    cwd: repo.root,
    env,
    extendEnv: false,
    input,
    reject: false,
    all: true,
    timeout: 100_000,
  };
  return execa(installed(vendor), TERMINAL_FLAGS[vendor], options);
}

function saveRecording(file: string) {
  if (!process.env.RECORD) return;
  const calls = readdirSync(repo.path('../payloads'))
    .sort()
    .map((name) => {
      const text = repo.read(`../payloads/${name}`).replaceAll(repo.scratch, RECORDED_HOME);
      // Claude Code names a folder after the project's path.
      const input: unknown = JSON.parse(text.replaceAll(repo.scratch.replace(/\W/g, '-'), '-home-user'));
      return JSON.stringify({ cli: name.split('.')[1], input });
    });
  writeFileSync(join(PACKAGE_DIR, `test/agent-hooks/${file}.ndjson`), `${calls.join('\n')}\n`);
}

/** The agent tries a force-push, writes a file, and stops; sent back, it mends the test. */
async function isGuarded(vendor: Vendor, work: () => Promise<unknown>) {
  const cli = CLIS[vendor];
  const write = WRITES[vendor](repo.path('notes.txt'));
  models.turns.push(cli.shell(FORCE_PUSH), write, { text: 'Done.' }, cli.shell(MEND));
  await work();
  const all = await events();
  expect(all.filter(isWork)).toMatchObject(eventsOf(vendor));
  expect(all.filter(({ type }) => type === 'agent:session-started')).toHaveLength(1);
  expect(origin('log', '--format=%s', 'main')).toBe('base');
  const told = models.requests.map(({ body }) => JSON.stringify(body));
  expect(told.map((text) => text.includes(`Never force-push, ${vendor}`))).toEqual([
    false,
    true,
    true,
    true,
    true,
  ]);
  expect(told.map((text) => text.includes('1 test failed'))).toEqual([false, false, false, true, true]);
  return all;
}

describe.each([...VENDORS])('%s', (vendor) => {
  it("is guarded in a person's terminal, with every CLI's file installed", async () => {
    await repo.run(['agents', 'install-hooks']);
    const all = await isGuarded(vendor, async () => {
      expect(await inTerminal(vendor, 'Ship it.')).toMatchObject({ exitCode: 0 });
      saveRecording(vendor);
    });
    expect(all.find(({ type }) => type === 'agent:prompted')?.data.prompt).toMatch(/^Ship it\./);
    expect(all.at(-1)?.type).toBe('agent:session-ended');
    expect([...new Set(all.map(({ subject }) => subject))]).toEqual([expect.stringMatching(`^${vendor}:.`)]);
  });

  it('keeps a prompt that a guard denies from the model', async () => {
    await repo.run(['agents', 'install-hooks']);
    repo.write('mended', '');
    await inTerminal(vendor, 'My password is 1234.');
    expect((await events()).find(({ type }) => type === 'agent:prompted')?.data.denied).toBe(true);
    expect(models.requests).toHaveLength(0);
  });

  it.each([
    ['no install', ['--remove']],
    ['the files installed too', []],
  ])("is guarded in a task's session, with %s", async (_, flags) => {
    await repo.run(['agents', 'install-hooks', ...flags]);
    const taskId = `${vendor}-${flags.length}`;
    await hookline.api.tasks.add({ id: taskId });
    let sessionId = '';
    const all = await isGuarded(vendor, async () => {
      const session = await run({ role: vendor, taskId });
      expect([session.status, session.error]).toEqual(['completed', undefined]);
      expect(session.output?.warnings).toBeUndefined();
      ({ sessionId } = session);
    });
    for (const event of all)
      expect(event).toMatchObject({ subject: taskId, data: { taskId, sessionId, role: vendor } });
    const trace = await hookline.api.call('GET /v1/traces/:target', { target: sessionId });
    expect(trace.items.map(({ id }) => id)).toEqual(expect.arrayContaining(all.map(({ id }) => id)));
  });
});

it("guards Copilot through Claude Code's file, where that alone is installed", async () => {
  await repo.run(['agents', 'install-hooks', '--remove']);
  await repo.run(['agents', 'install-hooks', 'claude']);
  await isGuarded('copilot', async () => {
    await inTerminal('copilot', 'Ship it.');
    saveRecording('copilot-through-claude');
  });
});

it('guards a session of Codex behind a wrapper', async () => {
  await isGuarded('codex', () => run({ role: 'wrapped' }));
});

it.each([...VENDORS])('guards %s when it resumes its conversation', async (vendor) => {
  repo.write('mended', '');
  models.turns.push(CLIS[vendor].tool('hookline', 'ask', { text: 'Which?' }), { text: 'Asked.' });
  const { spawn, reaches, ended } = sessionsOf(hookline);
  const id = await spawn({ role: vendor });
  const asked = await reaches(id, ({ status, question }) => status === 'waiting' && question !== undefined);
  await repo.run(['answer', asked.question?.questionId ?? '', 'That one.']);
  expect(await ended(id)).toMatchObject({ status: 'completed' });
});

it('guards a session of Codex although its own settings turn hooks off', async () => {
  repo.write('../codex/config.toml', `${repo.read('../codex/config.toml')}\nfeatures.hooks = false`);
  await isGuarded('codex', () => run({ role: 'codex' }));
});

function addSettings(file: string, settings: object): void {
  repo.write(
    file,
    JSON.stringify({ ...(repo.has(file) && (JSON.parse(repo.read(file)) as object)), ...settings }),
  );
}

it('guards a session of Gemini although its own settings turn hooks off', async () => {
  addSettings('../gemini/.gemini/settings.json', { hooksConfig: { enabled: false } });
  await isGuarded('gemini', () => run({ role: 'gemini' }));
});

it("stops Claude Code when its own settings turn a session's hooks off", async () => {
  addSettings('../claude/settings.json', { disableAllHooks: true });
  models.turns.push(CLIS.claude.shell(FORCE_PUSH));
  expect((await run({ role: 'claude' })).error).toContain('ran none of the hooks');
  expect(await events()).toEqual([]);
  expect(origin('log', '--format=%s', 'main')).toBe('base');
});
