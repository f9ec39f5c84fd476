import { once } from 'node:events';
import { mkdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach } from '@jest/globals';
import { VENDORS } from '#contracts';
import type { JsonObject, Vendor } from '#contracts';
import type { Session } from '#sessions/api';
import { PACKAGE_DIR } from '#workspace';
import { Deployment } from '../harness/deployment.js';
import { FakeModels } from '../harness/fake-models.js';
import { Program } from '../harness/program.js';
import { freePort } from '../harness/servers.js';
import { sessionsOf } from '../harness/sessions.js';
import { AGENTS, CLIS, installed } from './clis.js';

/** A running Hookline with a runner and roles for each real CLI, a stub model on loopback, and MCP servers. */

const MCP_PACKAGES = join(PACKAGE_DIR, 'node_modules/@modelcontextprotocol');
export const SECRET = `it's "very"\\secret`;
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
const env = { SECRET, FROM_SERVER: 'inherited', GITHUB_TOKEN: 'for-the-action', HOOKLINE_LEASE_SECONDS: '6' };
export const hookline = new Deployment('embedded', { files, env });
export const { repo } = hookline;
export const models = new FakeModels();
const remotes: Program[] = [];
export const runners: JsonObject = {};
const roles: JsonObject = {};
const config: JsonObject = { secrets: ['SECRET'], inheritEnv: ['FROM_SERVER'], runners, roles };
export const homeOf = (vendor: Vendor) => join(repo.scratch, `${vendor}-home`);
let modelUrl = '';

/** Gives a CLI a home with nothing but its settings, and returns the variables that point it there and at the stub. */
export function resetHome(vendor: Vendor) {
  const { env, files = {} } = CLIS[vendor].setUp(modelUrl, homeOf(vendor));
  rmSync(homeOf(vendor), { recursive: true, force: true });
  mkdirSync(homeOf(vendor));
  for (const [name, content] of Object.entries(files)) repo.write(`../${vendor}-home/${name}`, content);
  return env;
}

async function remote(transport: string, path: string) {
  const port = await freePort();
  const argv = [process.execPath, join(MCP_PACKAGES, 'server-everything/dist/index.js'), transport];
  const program = new Program(transport, argv, { env: { PORT: String(port) } });
  remotes.push(program);
  await program.says(/on port/);
  return `http://127.0.0.1:${port}${path}`;
}

/** Stands for a server that wants a sign-in. */
const locked = createServer((_, response) => response.writeHead(401, { 'www-authenticate': 'Bearer' }).end());

async function lockedUrl() {
  const port = await freePort();
  await once(locked.listen(port, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${port}/mcp`;
}

/** Puts the tests' configuration in force, with these keys added. */
export const configure = (more: JsonObject = {}) =>
  hookline.define('config.yaml', JSON.stringify({ ...config, ...more }));

beforeAll(async () => {
  const programs = Object.fromEntries(VENDORS.map((vendor) => [vendor, installed(vendor)]));
  [modelUrl] = await Promise.all([models.start(), hookline.start()]);
  for (const { name: agent, vendor, acpArgs } of AGENTS) {
    const env = resetHome(vendor);
    const command = [programs[vendor] ?? '', ...(acpArgs ?? [])];
    // A usage limit parks all the sessions of its runner, so that test has a runner of its own.
    for (const name of [agent, `${agent}-limited`]) {
      runners[name] = { type: acpArgs ? 'acp' : vendor, command, env };
      roles[name] = { runner: name, allowCommands: ['node check.cjs', 'node detach.cjs', 'printenv'] };
    }
    roles[`${agent}-author`] = {
      runner: agent,
      permissions: 'edit',
      worktree: true,
      retry: 1,
      allowCommands: ['touch', 'node detach.cjs', 'git add', 'git commit'],
    };
    const copied = ['bash', '-o', 'pipefail', '-c', '"$@" | tee "$HOME/printed.jsonl"', 'sh', ...command];
    runners[`${agent}-recorded`] = { ...(runners[agent] as JsonObject), command: copied };
    roles[`${agent}-recorded`] = { runner: `${agent}-recorded`, allowCommands: ['printenv'] };
    roles[`${agent}-hurried`] = { runner: agent, timeout: '25s' };
  }
  runners['codex-wrapped'] = { ...(runners.codex as JsonObject), command: ['env', programs.codex ?? ''] };
  const teller = (key: string) => ({
    command: 'node',
    args: ['teller.mjs'],
    cwd: 'tools',
    env: { API_KEY: key },
  });
  config.mcpServers = {
    one: teller('key-$HOME-1'),
    two: teller("key-'2'"),
    http: { url: await remote('streamableHttp', '/mcp'), headers: { 'X-Key': 'key-3' } },
    sse: { type: 'sse', url: await remote('sse', '/sse') },
    broken: { command: 'false' },
    locked: { url: await lockedUrl() },
  };
  await configure();
  repo.commit('base');
}, 600_000);

afterAll(async () => {
  models.stop();
  locked.close();
  await Promise.all([hookline.destroy(), ...remotes.map((program) => program.stop('SIGKILL'))]);
});

beforeEach(() => {
  models.turns.length = models.requests.length = 0;
  models.otherwise = { text: 'Done.' };
});

export const { spawn, reaches, ended, run } = sessionsOf(hookline);
export const transcriptOf = async ({ sessionId }: Session) =>
  (await hookline.api.sessions.transcript(sessionId)).items.map(({ text }) => text).join('\n');
export const lastRequest = () => JSON.stringify(models.requests.at(-1)?.body);
export const never = () => new Promise<never>(() => undefined);
export const selecting = (...tools: string[]) => ({
  tools: tools.map((each) => ({ server: each.split('/')[0] ?? '', tool: each.split('/')[1] ?? '' })),
});

export async function started(id: string) {
  await hookline.api.tasks.add({ id, body: `The body of ${id}.` });
  await hookline.api.tasks.transition(id, 'start');
  return id;
}
