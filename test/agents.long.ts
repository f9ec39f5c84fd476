import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from '@jest/globals';
import { isUnfinished, VENDORS } from '#contracts';
import type { JsonObject, Session, Vendor } from '#contracts';
import type { NewSession } from '#sdk';
import { PACKAGE_DIR } from '#workspace';
import { CLIS, installed } from './agents/clis.js';
import { Deployment } from './harness/deployment.js';
import { FakeModels } from './harness/fake-models.js';
import { isRunning } from './harness/processes.js';
import { Program } from './harness/program.js';
import { freePort } from './harness/servers.js';
import { until } from './harness/until.js';

/** The real CLIs, run by Hookline against a stub model on loopback. */

const MCP_PACKAGES = join(PACKAGE_DIR, 'node_modules/@modelcontextprotocol');
const SECRET = `it's "very"\\secret`;
const SLOW_GUARD_SECONDS = 190;

/** An MCP server whose one tool says what the server was started with. */
const TELLER = `
const from = (path) => import(${JSON.stringify(join(MCP_PACKAGES, 'server/dist/'))} + path);
const [{ McpServer }, { StdioServerTransport }] = await Promise.all([from('index.mjs'), from('stdio.mjs')]);
const server = new McpServer({ name: 'teller', version: '1' });
server.registerTool('a.b', {}, () => ({ content: [{ type: 'text', text: process.env.API_KEY + ' in ' + process.cwd() }] }));
await server.connect(new StdioServerTransport());
`;

const HOOKS = `
hooks:
  - { trigger: task:submit, timing: before, when: { taskId: slow }, actions: [{ type: command, command: sleep ${SLOW_GUARD_SECONDS}, timeout: 5m }] }
`;

const files = {
  '.hookline/hooks.yaml': HOOKS,
  '.github/hooks/log.json': JSON.stringify({
    version: 1,
    hooks: {
      userPromptSubmitted: [{ type: 'command', bash: 'echo >> "$HOME/$HOOKLINE_SESSION_ID.hooked"' }],
    },
  }),
  'tools/teller.mjs': TELLER,
  'check.cjs': "require('node:fs').writeFileSync(process.argv[2], process.env.FROM_SERVER)",
  'detach.cjs': `
    const child = require('node:child_process').spawn('sleep', ['300'], { detached: true, stdio: 'ignore' });
    require('node:fs').writeFileSync(process.argv[2], child.pid + '\\n');
    child.unref();`,
};
const env = { SECRET, FROM_SERVER: 'inherited', GITHUB_TOKEN: 'for-the-action' };
const hookline = new Deployment('embedded', { files, env });
const { repo } = hookline;
const models = new FakeModels();
const remotes: Program[] = [];
const homeOf = (vendor: Vendor) => join(repo.scratch, `${vendor}-home`);

async function remote(transport: string, path: string) {
  const port = await freePort();
  const argv = [process.execPath, join(MCP_PACKAGES, 'server-everything/dist/index.js'), transport];
  const program = new Program(transport, argv, { env: { PORT: String(port) } });
  remotes.push(program);
  await program.says(/on port/);
  return `http://127.0.0.1:${port}${path}`;
}

beforeAll(async () => {
  const programs = Object.fromEntries(VENDORS.map((vendor) => [vendor, installed(vendor)]));
  const [url] = await Promise.all([models.start(), hookline.start()]);
  const [runners, roles]: [JsonObject, JsonObject] = [{}, {}];
  for (const type of VENDORS) {
    const { env, files = {} } = CLIS[type].setUp(url, homeOf(type));
    mkdirSync(homeOf(type));
    for (const [name, content] of Object.entries(files)) writeFileSync(join(homeOf(type), name), content);
    // A usage limit parks all the sessions of its runner, so that test has a runner of its own.
    for (const name of [type, `${type}-limited`]) {
      runners[name] = { type, command: [programs[type] ?? ''], env };
      roles[name] = { runner: name, allowCommands: ['node check.cjs', 'node detach.cjs', 'printenv'] };
    }
    roles[`${type}-author`] = {
      runner: type,
      permissions: 'edit',
      worktree: true,
      retry: 1,
      allowCommands: ['touch'],
    };
  }
  runners['codex-wrapped'] = { ...(runners.codex as JsonObject), command: ['env', programs.codex ?? ''] };
  const teller = (key: string) => ({
    command: 'node',
    args: ['teller.mjs'],
    cwd: 'tools',
    env: { API_KEY: key },
  });
  const mcpServers = {
    one: teller('key-$HOME-1'),
    two: teller("key-'2'"),
    http: { url: await remote('streamableHttp', '/mcp'), headers: { 'X-Key': 'key-3' } },
    sse: { type: 'sse', url: await remote('sse', '/sse') },
    broken: { command: 'false' },
  };
  await hookline.define('config.yaml', JSON.stringify({ secrets: ['SECRET'], runners, roles, mcpServers }));
  repo.commit('base');
}, 600_000);

afterAll(async () => {
  models.stop();
  await Promise.all([hookline.destroy(), ...remotes.map((program) => program.stop('SIGKILL'))]);
});

beforeEach(() => {
  models.turns.length = models.requests.length = 0;
  models.otherwise = { text: 'Done.' };
});

const spawn = async (session: NewSession) => (await hookline.api.sessions.create(session)).sessionId;
const reaches = (id: string, isThere: (session: Session) => boolean, patienceMs?: number) =>
  until(
    `session ${id}`,
    async () => {
      const session = await hookline.api.sessions.get(id);
      return isThere(session) && session;
    },
    patienceMs,
  );
const ended = (id: string, patienceMs?: number) =>
  reaches(id, ({ status }) => !isUnfinished(status), patienceMs);
const run = async (session: NewSession) => ended(await spawn(session));
const transcriptOf = async ({ sessionId }: Session) =>
  (await hookline.api.sessions.transcript(sessionId)).items.map(({ text }) => text).join('\n');
const lastRequest = () => JSON.stringify(models.requests.at(-1)?.body);
const never = () => new Promise<never>(() => undefined);
const selecting = (...tools: string[]) => ({
  tools: tools.map((each) => ({ server: each.split('/')[0] ?? '', tool: each.split('/')[1] ?? '' })),
});

async function started(id: string) {
  await hookline.api.tasks.add({ id, body: `The body of ${id}.` });
  await hookline.api.tasks.transition(id, 'start');
  return id;
}

describe.each([...VENDORS])('%s', (vendor) => {
  const cli = CLIS[vendor];
  const submit = cli.tool('hookline', 'transition_task', { verb: 'submit' });
  const allowed = (command: string, ...args: string[]) =>
    cli.tool('hookline_commands', 'run', { command, args });

  it('takes a task to review, and reads a message that comes while it works', async () => {
    const taskId = await started(`${vendor}-whole`);
    const post = async () => {
      await hookline.api.messages.post(`${vendor}-author`, { content: 'Mind the gap.' });
      return cli.tool('hookline', 'read_inbox');
    };
    models.turns.push(cli.shell('touch work.txt'), post, submit);
    expect(await run({ role: `${vendor}-author`, taskId })).toMatchObject({
      status: 'completed',
      output: { stdout: 'Done.', usage: { inputTokens: 40, outputTokens: 8 } },
    });
    expect(lastRequest()).toMatch(/The body of.*Mind the gap/);
    expect((await hookline.api.tasks.get(taskId)).status).toBe('in-review');
    expect(repo.has(`.hookline/worktrees/task/${taskId}/work.txt`)).toBe(true);
  });

  it('is cancelled with all that it has started, and what it used so far counts', async () => {
    models.turns.push(allowed('node detach.cjs', `${vendor}.pid`), never);
    const id = await spawn({ role: vendor });
    await until('the second request', () => models.requests.length === 2);
    await hookline.api.sessions.cancel(id);
    const { status, output } = await ended(id);
    const known = {
      claude: { inputTokens: 10, outputTokens: 2, costUsd: expect.closeTo(0.00008, 4) },
      copilot: { inputTokens: 10, outputTokens: 2 },
      codex: {},
    }[vendor];
    expect({ status, output }).toMatchObject({
      status: 'cancelled',
      output: { conversationId: expect.any(String), usage: { ...known, partial: true } },
    });
    expect(repo.lines(`${vendor}.pid`).map(isRunning)).toEqual([false]);
  });

  it("runs its role's commands as a reader, in its own environment, and no others", async () => {
    const name = `${vendor}.checked`;
    models.turns.push(
      allowed('node check.cjs', name),
      allowed('touch', 'stray'),
      cli.shell('touch stray'),
      cli.shell('printenv'),
    );
    const transcript = await transcriptOf(await run({ role: vendor }));
    expect([repo.read(name), repo.has('stray')]).toEqual(['inherited', false]);
    expect(transcript).toContain(`HOOKLINE_ROLE=${vendor}`);
    expect(transcript).not.toContain('for-the-action');
  });

  it('has a secret masked in what it passes to a tool', async () => {
    models.turns.push(cli.shell(`touch <<'END' x\n${SECRET}\nEND`), allowed('printenv', SECRET));
    const session = await run({ role: vendor });
    const shown = `${await transcriptOf(session)}${JSON.stringify(session)}`;
    expect(shown).toMatch(/END.*\*\*\*/s);
    expect(shown).not.toContain('very');
  });

  it.each(vendor === 'codex' ? [vendor, 'codex-wrapped'] : [vendor])(
    "on the runner %s has each server's tools, with that server's folder and variables, which its shell lacks",
    async (runner) => {
      const echo = cli.tool('http', 'echo', { message: 'far' });
      models.turns.push(cli.tool('one', 'a.b'), cli.tool('two', 'a.b'), echo, cli.shell('printenv'));
      const session = await run({
        role: vendor,
        call: { runner, ...selecting('one/a.b', 'two/a.b', 'http/echo') },
      });
      const transcript = await transcriptOf(session);
      expect(transcript.match(/key-.*|Echo: far|FROM_SERVER=.*/g)).toEqual([
        `key-$HOME-1 in ${repo.path('tools')}`,
        `key-'2' in ${repo.path('tools')}`,
        'Echo: far',
        'FROM_SERVER=inherited',
      ]);
      expect(readdirSync(homeOf(vendor)).filter((name) => name.startsWith('hookline'))).toEqual([]);
    },
  );

  it('has the tools of an SSE server, or refuses that', async () => {
    models.turns.push(cli.tool('sse', 'echo', { message: 'old' }));
    const session = await run({ role: vendor, call: selecting('sse/echo') });
    expect(session.error ?? (await transcriptOf(session))).toContain(
      vendor === 'codex' ? 'no SSE transport' : 'Echo: old',
    );
  });

  it('names a server that does not start', async () => {
    const { error, output } = await run({ role: vendor, call: selecting('broken/any') });
    expect(JSON.stringify(error ?? output?.warnings)).toMatch(/MCP server.* broken/);
  });
  // MORE
});

it('copilot waits for a guard that takes over three minutes', async () => {
  models.turns.push(CLIS.copilot.tool('hookline', 'transition_task', { verb: 'submit' }));
  await ended(await spawn({ role: 'copilot', taskId: await started('slow') }), 300_000);
  expect(lastRequest()).toContain('in-review');
}, 360_000);

it('doctor accepts the pinned versions', async () => {
  const { stdout } = await repo.run(['doctor']);
  for (const vendor of VENDORS) expect(stdout).toContain(`✓ runner ${vendor}\n`);
});
