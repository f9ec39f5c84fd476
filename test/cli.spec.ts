import { chmodSync, readdirSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from '@jest/globals';
import type { Program } from './harness/program.js';
import { Repository } from './harness/repository.js';
import { until } from './harness/until.js';

describe('with no server', () => {
  let repo: Repository;
  beforeEach(() => {
    repo = new Repository().create();
  });
  afterEach(() => {
    repo.destroy();
  });

  it('init writes definitions that are valid, and never overwrites any', async () => {
    await repo.run(['init']);
    expect(await repo.run(['validate'])).toEqual({
      exitCode: 0,
      stdout: expect.stringMatching(/Valid: 4 hooks and 1 workflow template in 3 files.$/),
      stderr: '',
    });
    repo.write('.hookline/hooks.yaml', 'hooks: []');
    expect((await repo.run(['init'])).stdout).toContain('Kept .hookline/hooks.yaml');
    expect(repo.read('.hookline/hooks.yaml')).toBe('hooks: []');
  });

  it('init gives its roles to the agent CLI that it finds, and prints the MCP entry', async () => {
    repo.write('bin/codex', '');
    chmodSync(repo.path('bin/codex'), 0o755);
    const env = { PATH: repo.path('bin') };
    expect((await repo.run(['init'], { env })).stdout).toMatch(
      /Found (codex|claude|copilot),.*"args":\["mcp"\]/s,
    );
    expect((await repo.run(['validate'])).stdout).toMatch(/^Valid/);
  });

  it('init in a subfolder says where it writes, and writes there with --here', async () => {
    repo.write('app/.keep', '');
    const inApp = (...args: string[]) => repo.run(args, { cwd: repo.path('app') });
    expect((await inApp('init')).stderr).toMatch(/^Writing to \S+\/repo\/\.hookline,.*init --here/);
    expect(repo.has('app/.hookline')).toBe(false);
    expect(await inApp('init', '--here')).toMatchObject({ exitCode: 0, stderr: '' });
    expect(repo.has('app/.hookline/hooks.yaml')).toBe(true);
  });

  it.each([
    [{ CI: 'true' }, false],
    [{ FORCE_COLOR: '0' }, false],
    [{ FORCE_COLOR: '1' }, true],
    [{ FORCE_COLOR: '1', NO_COLOR: '1' }, false],
  ])('colours a pipe only when it is asked to: %j', async (env, isColoured) => {
    repo.write('.hookline/hooks.yaml', 'hooks: 1');
    const { stdout } = await repo.run(['validate'], { env });
    expect(stdout).toContain('hooks.yaml:1');
    expect(stdout.includes('\u001b')).toBe(isColoured);
  });

  it('trust --revoke keeps a server from starting', async () => {
    await repo.run(['init']);
    expect((await repo.run(['trust', '--revoke'])).stdout).toContain('is no longer trusted');
    expect((await repo.run(['up'])).stderr).toContain('is not trusted');
    expect(await repo.run(['trust', '--revoke'])).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining('was not trusted'),
    });
  });

  it('validate exits 2 with file, line and cause', async () => {
    repo.write('draft.yaml', 'hooks:\n  - trigger: task:submit\n    actions:\n      - type: spawn-agnet\n');
    expect(await repo.run(['validate', 'draft.yaml', 'absent.yaml'])).toMatchObject({
      exitCode: 2,
      stdout:
        'draft.yaml:4:15 unknown action type "spawn-agnet"; did you mean "spawn_agent"?\nabsent.yaml:1:1 there is no such file\n2 errors.',
    });
  });

  it.each([
    [1, 'task list', 'start one with "hookline up"'],
    [1, 'up', 'run "hookline trust" or pass --trust'],
    [2, 'serve orchestrator', 'needs HOOKLINE_NATS_URL and HOOKLINE_DATABASE_URL'],
    [2, 'serve messenger', 'needs HOOKLINE_NATS_URL;'],
    [2, 'serve nothing', 'Allowed choices'],
    [2, 'task sumbit 1', 'Did you mean submit?'],
    [2, 'emit a:b --data {', 'It is not JSON'],
    [2, 'task add 1 --file absent.md', 'absent.md is not a file'],
  ])('exits %i on "%s"', async (exitCode, command, message) => {
    repo.write('.hookline/hooks.yaml', '');
    expect(await repo.run(command.split(' '))).toEqual({
      exitCode,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });

  it('up names a port that is taken @slow', async () => {
    await repo.run(['init']);
    const squatter = createServer();
    await new Promise<void>((listening) => squatter.listen(0, '127.0.0.1', listening));
    const result = await repo.run(['up', '--port', String((squatter.address() as AddressInfo).port)]);
    squatter.close();
    expect(result).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('another program has that port'),
    });
  });
});

describe('with a server that was given no settings', () => {
  const repo = new Repository();
  let server: Program;
  const launched: Program[] = [];
  const launch = (...args: string[]) => launched[launched.push(repo.launch(args)) - 1] as Program;
  const up = async () => {
    server = launch('up', '--port', '0');
    await server.says(/is ready at http:\/\/127\.0\.0\.1/);
  };

  beforeAll(async () => {
    await repo.create({ 'deep/task.md': '\ufeff# Task: Log in  \r\n\r\nAdd a form.\r\n' }).run(['init']);
    repo.write('.hookline/config.yaml', 'roles: { planner: {}, impl: {}, review: {} }');
    repo.write(
      '.hookline/hooks/fail.yaml',
      String.raw`[{ name: doomed, trigger: a:b, actions: [{ type: command, command: "printf '\\033[31mboom'; false" }] }]`,
    );
    repo.write(
      '.hookline/hooks/late.yaml',
      '[{ name: late, trigger: run:late, actions: [{ type: custom, handler: late }] }]',
    );
    await up();
  });
  afterAll(async () => {
    await Promise.all(launched.map((program) => program.stop('SIGKILL')));
    repo.destroy();
  });

  it('keeps its token private and outside the workspace, and its data out of git', () => {
    const token = readdirSync(repo.scratch, { recursive: true, encoding: 'utf8' }).filter((path) =>
      path.endsWith('/token'),
    );
    expect(token).toEqual([expect.not.stringMatching(/^repo/)]);
    expect(statSync(join(repo.scratch, token[0] ?? '')).mode & 0o777).toBe(0o600);
    expect(repo.git('status', '--short', '--untracked-files')).not.toContain('data');
  });

  it('is found from a subfolder and from a worktree', async () => {
    expect(
      (await repo.run(['task', 'add', '001', '--file', 'task.md'], { cwd: repo.path('deep') })).exitCode,
    ).toBe(0);
    repo.git('add', '--all');
    repo.git('commit', '--quiet', '--message', 'first');
    repo.git('worktree', 'add', '--quiet', '../side');
    const { stdout } = await repo.run(['task', 'show', '001', '--json'], { cwd: repo.path('../side/deep') });
    expect(JSON.parse(stdout)).toMatchObject({
      title: 'Log in',
      body: '# Task: Log in  \n\nAdd a form.\n',
      file: 'deep/task.md',
    });
  });

  it('does not lend the admin token to what a hook started', async () => {
    const result = await repo.run(['task', 'list'], { env: { HOOKLINE_CAUSE: 'execution/x/0/1' } });
    expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('there is no token') });
  });

  it('tells a second up who holds the data', async () => {
    expect(await repo.run(['up'])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(`is held by process ${server.pid}`),
    });
  });

  it('exits 1 on a refused transition, and says which are allowed', async () => {
    const stderr = 'error: cannot approve task 001: it is todo; allowed now: start, block, cancel, take';
    expect(await repo.run(['task', 'approve', '001'])).toEqual({ exitCode: 1, stdout: '', stderr });
  });

  it('exits 1 under --wait when a hook fails, and shows its output without terminal codes', async () => {
    const { exitCode, stdout } = await repo.run(['emit', 'a:b', '--wait']);
    expect(exitCode).toBe(1);
    expect(stdout).toMatch(/✗ doomed {2}failed.*\n {2}✗ command {2}exited with code 1\n {6}boom$/);
  });

  it("reads an event's data from stdin, and refuses what is no JSON object", async () => {
    const emit = (input: string) => repo.run(['emit', 'piped:in', '--data', '-'], { input });
    const [, refused] = await Promise.all([emit('\uFEFF{ "word": "café" }\r\n'), emit('[1]')]);
    expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('must be a JSON object') });
    const { stdout } = await repo.run(['events', '--type', 'piped:in', '--json']);
    expect(JSON.parse(stdout)).toMatchObject([{ data: { word: 'café' } }]);
  });

  it('says under --wait that a hook file is broken, until it is mended', async () => {
    const says = (text: RegExp) =>
      until(String(text), async () => text.test((await repo.run(['emit', 'c:d', '--wait'])).stdout));
    repo.write('.hookline/hooks/new.yaml', '[{ trigger: c:d, actions: [{ type: comand }] }]');
    await says(
      /No hook matched\. A file has an error.*\n {2}\.hookline\/hooks\/new\.yaml:1:\d+ unknown action/,
    );
    repo.write('.hookline/hooks/new.yaml', '[]');
    await says(/No hook matched\.$/);
  });

  it('aligns tables by the width that characters take', async () => {
    await repo.run(['task', 'add', '日本語', '--backlog']);
    const rows = (await repo.run(['task', 'list'])).stdout.split('\n');
    expect(rows.map((row) => row.replace(/(UPDATED|[\d -]*\d\d:).*/, '').trimEnd())).toEqual([
      'TASK    STATUS',
      '001     todo',
      '日本語  backlog',
    ]);
  });

  it('loads neither Nest nor the store for a client command', async () => {
    const { stderr } = await repo.run(['task', 'show', '001'], { env: { NODE_DEBUG: 'esm,module' } });
    expect(stderr).toContain('node_modules/commander');
    expect(/node_modules\/(@nestjs|typeorm|pg|@electric-sql|nats|zod)\b/.exec(stderr)?.[0]).toBeUndefined();
  });

  it('follows events and messages across a kill and a restart on another port', async () => {
    const [events, messages] = [
      launch('events', '--type', 'note:*', '--follow', '--json'),
      launch('messages', 'list', 'control', '--follow'),
    ];
    for (const word of ['before', 'after']) {
      await repo.run(['emit', `note:${word}`]);
      await repo.run(['messages', 'post', 'control', word]);
      await Promise.all([
        events.says(new RegExp(`note:${word}`)),
        messages.says(new RegExp(`Tester: ${word}`)),
      ]);
      if (word === 'after') break;
      await server.stop('SIGKILL');
      expect((await repo.run(['status'])).stderr).toContain('start one with "hookline up"');
      await up();
    }
    expect(
      events.stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line) as unknown),
    ).toMatchObject([{ type: 'note:before' }, { type: 'note:after' }]);
    expect(messages.stdout.trim().split('\n')).toHaveLength(2);
  });

  it('goes on with --wait across a kill and a restart on another port', async () => {
    const caller = launch('emit', 'run:late', '--wait');
    await caller.says(/Waiting: .*late\.mjs/);
    await server.stop('SIGKILL');
    await caller.says(/Waiting for the server/);
    repo.write('.hookline/handlers/late.mjs', 'export default () => ({});');
    await up();
    await caller.says(/✓ late/);
    expect(await caller.exited).toBe(0);
  });
});
