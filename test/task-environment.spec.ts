import { beforeAll, expect, it } from '@jest/globals';
import { inEachMode } from './harness/in-each-mode.js';
import { sessionsOf } from './harness/sessions.js';
import { until } from './harness/until.js';

const PRIVATE = {
  GITHUB_TOKEN: 'github-0001',
  AWS_SECRET_ACCESS_KEY: 'cloud-0002',
  DATABASE_URL: 'postgres://shop:base-0003@db.test/shop',
  SSH_AUTH_SOCK: '/agent-0004',
  NODE_AUTH_TOKEN: 'registry-0005',
  DECLARED: 'declared-0006',
};
const env = {
  ...PRIVATE,
  ANTHROPIC_API_KEY: 'provider-0007',
  PIP_INDEX_URL: 'https://me:index-0008@index.test/simple',
  SHOP_API_KEY: 'shop-0009',
  SHOP_MODE: 'testing',
  FOR_ROLE: 'role',
  FOR_MACHINE: 'machine',
  HOOKLINE_INHERIT_ENV: 'UNSET, FOR_MACHINE',
};

const dump = (name: string) => `env > $HOME/${name}.env`;
const files = {
  '.gitignore': '.hookline\n',
  '.hookline/config.yaml': JSON.stringify({
    secrets: ['DECLARED'],
    inheritEnv: ['SHOP_*'],
    landing: { into: 'main', verify: [`${dump('verify')}; [ ! -e bad ]`] },
    worktree: { root: '../trees', setup: dump('setup-{{taskId}}') },
    roles: {
      impl: { runner: 'script', worktree: true, inheritEnv: ['FOR_ROLE'] },
      handed: { runner: 'handed', worktree: false },
      claude: { runner: 'claude' },
    },
    runners: {
      script: { command: `eval "$(grep '^: ')"` },
      handed: { command: 'hookline messages post notes "$MINE"', env: { MINE: '{{secrets.DECLARED}}' } },
      claude: { command: 'env >&2; exit 1; :' },
    },
  }),
  '.hookline/hooks.yaml': JSON.stringify([
    {
      trigger: 'task:submit',
      timing: 'before',
      actions: [{ type: 'command', command: `${dump('guard')}; [ ! -e refused ]` }],
    },
    { trigger: 'go', actions: [{ type: 'command', command: dump('command') }] },
  ]),
};

inEachMode({ files, env, usesGit: true, quickly: 'embedded' }, (hookline) => {
  const { repo } = hookline;
  const { run } = sessionsOf(hookline);
  const seenBy = (name: string) => repo.read(`../${name}.env`);
  const work = async (taskId: string, script: string) => {
    await hookline.api.tasks.add({ id: taskId });
    await hookline.api.tasks.start(taskId);
    return run({ role: 'impl', taskId, prompt: `: ; ${script}` });
  };
  const land = async (id: string) => {
    await hookline.api.tasks.submit(id);
    await hookline.api.tasks.approve(id);
    return until(`${id} to leave the queue`, async () => {
      const task = await hookline.api.tasks.get(id);
      return task.status !== 'landing' && task;
    });
  };

  beforeAll(() => {
    repo.commit('Start');
    for (const hook of ['post-checkout', 'pre-merge-commit', 'post-merge'])
      repo.script(`.git/hooks/${hook}`, dump(hook));
    repo.script('.git/hooks/pre-commit', `${dump('pre-commit')}; [ ! -e uncommittable ]`);
    repo.script(
      '../sign',
      `cat >/dev/null; ${dump('signing')}; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo signature`,
    );
    repo.git('config', 'commit.gpgSign', 'true');
    repo.git('config', 'gpg.program', repo.path('../sign'));
  });

  it("gives all of a task's code the same list, and leaves signing and the user's checkout their own", async () => {
    await work('good', `${dump('agent')}; touch good`);
    await hookline.fire('go', { taskId: 'good' });
    expect((await land('good')).status).toBe('done');
    const code = ['agent', 'setup-good', 'setup-landing', 'verify', 'guard', 'command'];
    for (const name of [...code, 'post-checkout', 'pre-commit', 'pre-merge-commit']) {
      const seen = seenBy(name);
      expect([name, seen.match(/\w+-000[1-8]/g)]).toEqual([name, null]);
      const given = ['SHOP_MODE=testing', 'FOR_MACHINE=machine', 'PIP_INDEX_URL=https://index.test/simple'];
      expect(seen.split('\n')).toEqual(expect.arrayContaining(given));
      expect([name, seen.includes('FOR_ROLE=role')]).toEqual([name, name === 'agent']);
    }
    await hookline.fire('go');
    for (const name of ['signing', 'post-merge', 'command'])
      for (const value of Object.values(PRIVATE)) expect(seenBy(name)).toContain(value);
  });

  it('names what was withheld wherever such code has failed, and never a value', async () => {
    const failed = await work('bad', 'touch bad refused uncommittable; exit 1');
    const submit = async (remove: string) => {
      const { stdout, stderr } = await repo.run(['task', 'submit', 'bad']);
      await run({ role: 'impl', taskId: 'bad', prompt: `: ; rm ${remove}` });
      return stdout + stderr;
    };
    const shown = [
      (await repo.run(['sessions', 'show', failed.sessionId])).stdout,
      await submit('refused'),
      await submit('uncommittable'),
      (await land('bad')).lastRejection,
    ];
    for (const text of shown) {
      expect(text).toMatch(/withheld.*DATABASE_URL.*GITHUB_TOKEN.*PIP_INDEX_URL[^]*inheritEnv/i);
      expect(text).not.toMatch(/-000\d/);
    }
  });

  it('gives a CLI its own key, and stores none of the credentials that its agent prints', async () => {
    const { sessionId } = await run({ role: 'claude' });
    const { stdout } = await repo.run(['sessions', 'logs', sessionId]);
    for (const line of [
      'ANTHROPIC_API_KEY=***',
      'SHOP_API_KEY=***',
      'HOOKLINE_TOKEN=***',
      'SHOP_MODE=testing',
    ])
      expect(stdout).toContain(line);
    await run({ role: 'handed' });
    repo.write('../copied', PRIVATE.DECLARED);
    await run({ role: 'impl', prompt: ': ; hookline messages post notes "$(cat $HOME/copied)"' });
    const { items } = await hookline.api.messages.list('notes');
    expect(items.map(({ content }) => content)).toEqual(['***', '***']);
    expect((await repo.run(['events', '--all', '--json', '--limit', '1000'])).stdout).not.toMatch(
      /[a-z]-000\d"/,
    );
  });

  it('verifies again by itself once the variable that it lacked is inherited', async () => {
    const config = JSON.parse(files['.hookline/config.yaml']) as object;
    const landing = { into: 'main', verify: ['test -n "$DATABASE_URL"'] };
    await hookline.define('config.yaml', JSON.stringify({ ...config, landing }));
    await work('needy', 'touch needy');
    await hookline.api.tasks.submit('needy');
    await hookline.api.tasks.approve('needy');
    await until('the queue to wait', async () =>
      (await repo.run(['report'])).stdout.includes('fails verify by itself'),
    );
    await hookline.define(
      'config.yaml',
      JSON.stringify({ ...config, landing, inheritEnv: ['DATABASE_URL'] }),
    );
    await until('the task to land', async () => (await hookline.api.tasks.get('needy')).status === 'done');
  });
});
