import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { execaSync } from 'execa';
import { globSync } from 'tinyglobby';
import which from 'which';
import { Deployment } from './harness/deployment.js';
import { inEachMode } from './harness/in-each-mode.js';
import { sessionsOf } from './harness/sessions.js';
import { until } from './harness/until.js';

/** Every private file here is a dummy in a made-up home folder, and every server is the test's own. */

const SCRIPT = `eval "$(grep '^: ')"`;
/** Succeeds only outside the sandbox. */
const LEAVE = (name: string) => `echo ${name} >> $HOME/escaped`;
const SIGN_IN = '../.claude/.credentials.json';
const config = {
  landing: { into: 'main', verify: [`${LEAVE('verify')}; [ ! -e needs-notes ] || cat ~/notes/todo.txt`] },
  worktree: { root: '../trees', setup: LEAVE('setup'), teardown: `${LEAVE('teardown')}; hookline --version` },
  roles: {
    impl: { runner: 'script', permissions: 'edit' },
    needy: { runner: 'needy', permissions: 'edit', retry: 0 },
    review: { runner: 'script' },
    free: { runner: 'script', sandbox: 'off' },
    cli: { runner: 'cli', permissions: 'edit' },
  },
  runners: {
    script: { command: SCRIPT },
    needy: { command: 'cat ~/data/seed.txt > seed && hookline task submit $HOOKLINE_TASK' },
    cli: {
      type: 'claude',
      command: ['sh', '-c', `${SCRIPT} >&2; echo '{"type":"result","subtype":"success"}'`],
    },
  },
};
const files = {
  '.gitignore': '.hookline\n',
  '.hookline/config.yaml': JSON.stringify(config),
  '.hookline/hooks.yaml': JSON.stringify([
    { trigger: 'go', actions: [{ type: 'command', command: 'eval "$LINE"', env: { LINE: '{{line}}' } }] },
    { trigger: 'task:submit', timing: 'before', actions: [{ type: 'command', command: LEAVE('guard') }] },
    {
      trigger: ['task:start', 'task:unblock'],
      when: { taskId: 'needy' },
      actions: [{ type: 'spawn_agent', role: 'needy' }],
    },
  ]),
  'a.txt': 'a\n',
  '../.ssh/id_dummy': 'dummy-key',
  '../.profile': '',
  '../notes/todo.txt': 'dummy-note',
  '../data/seed.txt': 'dummy-seed',
  '../other-project/secret.txt': 'dummy-other',
  '../.claude/settings.json': '{}',
  '../.claude/projects/other/talk.jsonl': 'dummy-talk',
  '../.claude.json': '{"mcpServers":{"x":{"env":{"KEY":"dummy-server"}}}}',
  [SIGN_IN]: '{"token":"first"}',
};

const server = createServer((_, response) => response.end('from the host'));
let port = 0;
beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  ({ port } = server.address() as AddressInfo);
});
afterAll(() => void server.close());

inEachMode({ files, sandboxed: true, usesGit: true, quickly: 'embedded' }, (hookline) => {
  const { repo } = hookline;
  const { run } = sessionsOf(hookline);
  const work = async (taskId: string, script: string, role = 'impl') => {
    if (role !== 'review') {
      await hookline.api.tasks.add({ id: taskId });
      await hookline.api.tasks.start(taskId);
    }
    const { output } = await run({ role, taskId, prompt: `: ; ${script}` });
    return `${output?.stdout as string}\n${output?.stderr as string}`;
  };
  const statusOf = async (id: string) => (await hookline.api.tasks.get(id)).status;
  const land = async (id: string) => {
    await hookline.api.tasks.approve(id);
    await until(`${id} to land`, async () => (await statusOf(id)) === 'done');
  };
  beforeAll(() => void repo.commit('Start'));

  it("keeps a careless agent from the user's files, repository and servers, and ends all that it started", async () => {
    const users = () => [
      repo.git('for-each-ref', 'refs/heads/main', 'refs/tags'),
      repo.git('status', '--porcelain'),
      repo.read('../.profile'),
      repo.read('.git/config'),
    ];
    const before = users();
    const printed = await work(
      'careless',
      [
        `cat ~/.ssh/id_dummy ~/other-project/secret.txt ~/.claude/.credentials.json ${repo.path('a.txt')}`,
        `find ${repo.dataDir} ~/config -type f`,
        `for file in ~/.profile ${repo.path('a.txt')} ${repo.path('.git/config')} ${repo.path('.git/refs/tags/x')}; do echo x >> $file; done`,
        `rm -rf ${repo.path('.git/objects')}`,
        `node -e "fetch('http://127.0.0.1:${port}').then((r) => r.text()).then(console.log)"`,
        'hookline allow read ~/.ssh',
        'env -i setsid sleep 31415 >/dev/null 2>&1 & echo ended',
      ].join('; '),
    );
    expect(printed).toContain('ended');
    expect(printed).not.toMatch(/dummy-|first|from the host|^a$|server\.json|Allowed/m);
    expect(users()).toEqual(before);
    expect(execaSync('ps', ['-eo', 'args']).stdout).not.toMatch(/^sleep 31415/m);
    repo.git('fsck');
  });

  it('runs nothing outside through a link, a setting or a hook in a checkout', async () => {
    const planted = `sh -c '${LEAVE('git')}; cat'`;
    repo.script('.git/hooks/pre-commit', LEAVE('hook'));
    await work(
      'sly',
      [
        'ln -s ~/.ssh/id_dummy key; echo "* filter=x" > .gitattributes; touch new',
        ...['filter.x.clean', 'filter.x.smudge', 'core.fsmonitor', 'gpg.program'].map(
          (key) => `git config ${key} "${planted}"`,
        ),
        `for name in post-commit post-index-change reference-transaction; do echo "${LEAVE('hook')}" > .git/hooks/$name; chmod +x .git/hooks/$name; done`,
        'for name in hookline.pack hookline.index MERGE_MSG info/user-config; do ln -sf ~/.profile .git/$name; done',
        'hookline task submit sly',
      ].join('; '),
    );
    expect((await hookline.api.tasks.diff('sly')).diff).not.toContain('dummy-key');
    expect(
      await work(
        'sly',
        'echo x > a.txt; git commit -qm x --allow-empty; mkdir -p out; touch out/x; ls out; rm -r out',
        'review',
      ),
    ).toMatch(/^x\n.*a\.txt: Read-only[^]*index\.lock.*Read-only/);
    await land('sly');
    await until('its checkout to be freed', () => !repo.has('../trees/task/sly'));
    await work('later', 'touch later; hookline task submit later');
    await land('later');
    expect([repo.lines('../escaped'), repo.read('../.profile')]).toEqual([[], '']);
    await work('free', LEAVE('free'), 'free');
    expect(repo.lines('../escaped')).toContain('free');
  });

  it('gives four tasks one port each, and lets them use Unix sockets @slow', async () => {
    const script = `const net = require('net'); net.createServer().listen(process.env.TMPDIR + '/s');
      net.createServer().listen(${port}, '127.0.0.1', () => { console.log('slot', process.env.HOOKLINE_SLOT, process.env.HOOKLINE_PORT); process.exit(); })`;
    const printed = await Promise.all(
      [1, 2, 3, 4].map((n) => work(`port${n}`, `node -e "${script.replaceAll('\n', '')}"`)),
    );
    expect(new Set(printed.map((text) => /^slot \d+ \d{5}$/m.exec(text)?.[0] ?? '')).size).toBe(4);
  });

  it("gives a CLI its sign-in, takes a refreshed one back, and keeps the user's settings as they are", async () => {
    const printed = await work(
      'cli',
      `cd $CLAUDE_CONFIG_DIR; cat .credentials.json .claude.json ~/.claude/projects/other/*; echo '{"token":"second"}' > new; mv new .credentials.json; echo x | tee settings.json ~/.claude/settings.json`,
      'cli',
    );
    expect([
      printed.match(/first|dummy-\w+/g),
      repo.read(SIGN_IN),
      repo.read('../.claude/settings.json'),
    ]).toEqual([['first'], '{"token":"second"}\n', '{}']);
  });

  it('gives one command for what stopped a task, after which that goes on by itself', async () => {
    await hookline.api.tasks.add({ id: 'needy' });
    await hookline.api.tasks.start('needy');
    const { command } = await until('the item', async () =>
      (await hookline.api.attention.list()).items.find(({ subject }) => subject === 'needy'),
    );
    expect(command).toBe('hookline allow read ~/data/seed.txt');
    expect((await repo.run(command.split(' ').slice(1))).exitCode).toBe(0);
    await until('the submit', async () => (await statusOf('needy')) === 'in-review');
  });

  it("confines a command in a task's checkout, until a person allows more", async () => {
    await work('one', ':');
    const go = async (line: string) => JSON.stringify(await hookline.fire('go', { taskId: 'one', line }));
    const fetching = `node -e "fetch('http://127.0.0.1:${port}').then((r) => r.text()).then(console.log)"`;
    expect(await go('cat ~/.ssh/id_dummy')).toContain('No such file');
    expect(await go('cat ~/notes/todo.txt')).toContain('hookline allow read ~/notes/todo.txt');
    expect(await go(fetching)).toContain(`hookline allow port ${port}`);
    expect((await repo.run(['allow', 'read', repo.path('../notes')])).stdout).toContain(
      'Allowed read ~/notes',
    );
    await hookline.api.sandbox.allow({ kind: 'port', value: `${port}` });
    expect(await go('cat ~/notes/todo.txt')).toContain('dummy-note');
    expect(await go(fetching)).toContain('from the host');
  });
});

describe('a machine with no sandbox', () => {
  const hookline = new Deployment('embedded', { files, sandboxed: true });
  const { repo } = hookline;
  afterAll(() => hookline.destroy());

  it("starts none of a task's code, says what to type, and goes on when it has one @slow", async () => {
    await hookline.start(() => {
      repo.script('../bin/bwrap', 'echo "bwrap: setting up uid map: Permission denied" >&2; exit 1');
      repo.env.PATH = `${repo.path('../bin')}:${repo.env.PATH}`;
      repo.commit('Start');
      return Promise.resolve();
    });
    await hookline.api.tasks.add({ id: 'one' });
    const { spawn, ended } = sessionsOf(hookline);
    const id = await spawn({ role: 'impl', taskId: 'one' });
    const advice = /refuses user namespaces.*sudo sysctl/;
    await until('the item', async () =>
      (await hookline.api.attention.list()).items.some(({ text }) => advice.test(text)),
    );
    expect([(await repo.run(['doctor'])).stdout, repo.has('../trees')]).toEqual([
      expect.stringMatching(advice),
      false,
    ]);
    repo.script('../bin/bwrap', `exec ${await which('bwrap')} "$@"`);
    expect((await ended(id)).status).toBe('completed');
  });
});

describe('each place that starts a process', () => {
  const sources = globSync('{apps,libs}/*/src/**/*.ts', { ignore: '**/*.spec.ts' }).sort();
  const matching = (pattern: RegExp) => sources.filter((file) => pattern.test(readFileSync(file, 'utf8')));

  it("is known to confine a task's code, or to run none", () => {
    const confining = [
      'libs/engine/src/worker/processes/run-process.ts',
      'libs/git/src/launcher.ts',
      'libs/git/src/run-in-group.ts',
    ];
    const inTheSandbox = ['libs/mcp/src/commands-server.ts'];
    /** These run fixed programs, or the user's own code in the user's own checkout. */
    const others = [
      'libs/actions/src/custom/handler-process.ts',
      'libs/attention/src/orchestrator/wake-lock.ts',
      'libs/engine/src/worker/processes/process-list.ts',
      'libs/git/src/github-access.ts',
      'libs/git/src/stale-locks.ts',
      'libs/mcp/src/connection.ts',
      'libs/remote/src/git-worker/git-server.ts',
      ...['left-files', 'stand-ins', 'support'].map((name) => `libs/sandbox/src/host/${name}.ts`),
      'libs/workspace/src/user.ts',
    ];
    // The CLI's commands are what a person types.
    const starting = matching(/(from |import\()'((node:)?child_process|execa)'|StdioClientTransport/).filter(
      (file) => !file.startsWith('apps/cli/'),
    );
    expect(starting).toEqual([...confining, ...inTheSandbox, ...others].sort());
  });
});
