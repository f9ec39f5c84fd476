import { rmSync } from 'node:fs';
import { beforeAll, describe, expect, it } from '@jest/globals';
import type { TaskStatus } from '#contracts';
import { inEachMode } from './harness/in-each-mode.js';
import { waitFor } from './harness/processes.js';
import { until } from './harness/until.js';

/** Does what the test wrote for this run of the task's agent, and leaves the submit to the test. */
const AGENT = `
me=$HOME/$HOOKLINE_TASK; echo >> $me.runs; n=$(wc -l < $me.runs)
cat > $me.$n.prompt
eval "$(sed -n "$n"p $me.plan)"`;

/** Once the test has asked for it, this stops the step that calls it until the test lets it go on. */
const STOP_AT = `
[ -e $HOME/stop-at-$1 ] || exit 0
mv $HOME/stop-at-$1 $HOME/stopped-at-$1
${waitFor('$HOME/go-on-from-$1')}
exit $(cat $HOME/go-on-from-$1)`;

const VERIFY = `
$HOME/stop-at verify
for file in *.bad; do [ ! -e $file ] || { echo "$file is broken"; exit 1; }; done`;

const config = (landing = {}) =>
  JSON.stringify({
    landing: { into: 'main', verify: ['sh verify.sh'], batch: 4, ...landing },
    worktree: { root: '../worktrees' },
    roles: { impl: { worktree: true } },
    runners: { script: { command: ['sh', '-c', '$HOME/agent'] } },
    defaultRunner: 'script',
  });

const files = {
  '.gitignore': '.hookline\n',
  'verify.sh': VERIFY,
  'shared.txt': 'first\n',
  '.hookline/config.yaml': config(),
  '.hookline/hooks.yaml':
    '- { trigger: [task:start, task:reject], actions: [{ type: spawn_agent, role: impl }] }',
};

inEachMode(
  { files, usesGit: true, quickly: 'distributed', env: { HOOKLINE_LEASE_SECONDS: '3' } },
  (hookline) => {
    const { repo } = hookline;
    const task = (id: string) => hookline.api.tasks.get(id);
    const reaches = (id: string, status: TaskStatus) => hookline.taskReaches(id, status);
    const agentEnds = (id: string, run: number) =>
      until(
        `run ${run} of ${id} to end`,
        async () => (await task(id)).sessions[run - 1]?.status === 'completed',
      );
    /** Each of `runs` is the shell line of one run of the task's agent. */
    const work = async (id: string, ...runs: string[]) => {
      repo.write(`../${id}.plan`, runs.join('\n'));
      await hookline.api.tasks.add({ id, title: `Do ${id}` });
      await hookline.api.tasks.start(id);
      await agentEnds(id, 1);
    };
    const submitted = async (id: string, ...runs: string[]) => {
      await work(id, ...runs);
      await hookline.api.tasks.submit(id);
    };
    const approve = async (...ids: string[]) => {
      await hookline.api.pause();
      for (const id of ids) await hookline.api.tasks.approve(id);
      await hookline.api.resume();
    };
    const heldUp = (id: string) =>
      until(`${id} to need a person`, async () => {
        const { waitingFor } = await task(id);
        return waitingFor?.needsPerson && waitingFor.text;
      });
    const stopAt = (step: string) => {
      for (const file of ['stopped-at', 'go-on-from'])
        rmSync(repo.path(`../${file}-${step}`), { force: true });
      repo.write(`../stop-at-${step}`, '');
    };
    const stoppedAt = (step: string) => until(`the ${step} step`, () => repo.has(`../stopped-at-${step}`));
    const goOn = (step: string, exitCode = 0) => {
      repo.write(`../go-on-from-${step}`, `${exitCode}`);
    };
    const timesOnMain = (id: string) =>
      repo
        .git('log', '--format=%s', '--first-parent', 'main')
        .split('\n')
        .filter((line) => line === `Do ${id}`).length;

    beforeAll(() => {
      repo.script('../agent', AGENT);
      repo.script('../stop-at', STOP_AT);
      repo.commit('Start');
    });

    it('lands the approved commit and nothing after it, and refuses a submit that changes nothing', async () => {
      await work('idle', 'true');
      await expect(hookline.api.tasks.submit('idle')).rejects.toThrow('changed nothing against main');
      expect(await repo.run(['task', 'submit', 'idle', '--no-changes'])).toMatchObject({ exitCode: 0 });
      expect(await hookline.api.tasks.approve('idle')).toMatchObject({ status: 'done' });

      await submitted('plain', 'echo approved > plain.txt; pwd > $HOME/plain.folder');
      const { commitHash = '' } = await task('plain');
      const folder = repo.read('../plain.folder').trim();
      repo.git('-C', folder, 'mv', 'plain.txt', 'late.txt');
      repo.git('-C', folder, 'commit', '--quiet', '--message', 'Late');
      expect((await repo.run(['task', 'diff', 'plain'])).stdout).toContain('+++ b/plain.txt');
      expect(
        await repo.run(['task', 'approve', 'plain', '--commit', repo.git('rev-parse', 'main')]),
      ).toMatchObject({
        stderr: expect.stringContaining(commitHash.slice(0, 7)),
      });
      await hookline.api.tasks.approve('plain', undefined, { commit: commitHash });
      expect(await reaches('plain', 'done')).toMatchObject({ commitHash: repo.git('rev-parse', 'main') });
      expect([repo.read('plain.txt'), repo.has('late.txt')]).toEqual(['approved\n', false]);
      const { items } = await hookline.api.events.list({ subject: 'plain', type: 'task:*' });
      expect(items.slice(-3).map(({ type }) => type)).toEqual([
        'task:approved',
        'task:landed',
        'task:completed',
      ]);
    });

    it('shows each step by its name', async () => {
      const { stdout } = await repo.run(['events', '--all', '--type', 'action:requested']);
      expect(stdout).toMatch(/landing\.commit plain[^]*landing\.verify[^]*landing\.move/);
      expect((await repo.run(['trace', 'plain'])).stdout).toMatch(/landing\.verify[^]*landing\.move/);
    });

    it('lands the rest of a batch, and sends back the task that fails and the one that conflicts', async () => {
      await Promise.all([
        submitted('first', 'echo one > shared.txt'),
        submitted('broken', 'touch it.bad', 'mv it.bad it.good'),
        submitted('clash', 'echo two > shared.txt', 'cp shared.txt $HOME/seen; echo both > shared.txt'),
        submitted('last', 'touch last'),
      ]);
      await approve('first', 'broken', 'clash', 'last');
      await Promise.all([
        reaches('first', 'done'),
        reaches('last', 'done'),
        agentEnds('broken', 2),
        agentEnds('clash', 2),
      ]);
      expect(repo.read('../clash.2.prompt')).toContain('merge conflict with main in shared.txt');
      expect(repo.read('../seen')).toMatch(/^<{7}.*\ntwo\n={7}\none\n>{7}/);
      const prompt = repo.read('../broken.2.prompt');
      expect(prompt).toContain('it.bad is broken');
      const [, command = ''] = /"hookline (executions show \S+)"/.exec(prompt) ?? [];
      expect((await repo.run(command.split(' '))).stdout).toContain('it.bad is broken');

      for (const id of ['broken', 'clash']) await hookline.api.tasks.submit(id);
      await approve('broken', 'clash');
      await Promise.all([reaches('broken', 'done'), reaches('clash', 'done')]);
      expect(repo.read('shared.txt')).toBe('both\n');
      expect((await repo.run(['trace', repo.git('rev-parse', 'main')])).stdout).toContain('task:landed');
    });

    it('blames nobody for a target that fails by itself, and lands the task that mends it', async () => {
      await submitted('innocent', 'touch innocent');
      repo.commit('Break main', { 'main.bad': '' });
      await approve('innocent');
      expect(await heldUp('innocent')).toMatch(/main fails verify by itself.*main\.bad is broken/s);
      expect((await repo.run(['landing', 'list'])).stdout).toContain('main fails verify by itself');
      expect(await hookline.needsYou('Task innocent cannot land on main')).toMatchObject({ kind: 'landing' });

      await submitted('mend', 'rm main.bad');
      await approve('mend');
      await reaches('mend', 'done');
      expect((await reaches('innocent', 'done')).sessions).toHaveLength(1);
    });

    it('verifies again after a commit by someone else, and leaves out a task that is blocked meanwhile', async () => {
      await Promise.all([submitted('kept', 'touch kept'), submitted('withdrawn', 'touch withdrawn')]);
      stopAt('verify');
      await approve('kept', 'withdrawn');
      await stoppedAt('verify');
      expect((await task('kept')).waitingFor?.text).toBe('it is being verified on main, in a batch of 2');
      repo.commit('Mine', { mine: '' });
      await hookline.api.tasks.block('withdrawn');
      goOn('verify');
      await reaches('kept', 'done');
      expect(['kept', 'mine', 'withdrawn'].map((file) => repo.has(file))).toEqual([true, true, false]);
    });

    it('waits for uncommitted work that is in the way, and touches none of it', async () => {
      await submitted('patient', 'echo patient > shared.txt');
      repo.write('shared.txt', 'unsaved\n');
      await approve('patient');
      expect(await heldUp('patient')).toContain('shared.txt');
      expect(repo.read('shared.txt')).toBe('unsaved\n');
      repo.git('restore', 'shared.txt');
      await reaches('patient', 'done');
    });

    it('names a missing target and a missing verify command, and sends no task back for them @slow', async () => {
      await submitted('early', 'touch early');
      await hookline.define('config.yaml', config({ into: 'trunk' }));
      await approve('early');
      expect(await heldUp('early')).toMatch(/no branch "trunk"/);
      await hookline.define('config.yaml', config({ verify: ['no-such-program'] }));
      await until('the cause', async () =>
        /no-such-program.*correct landing\.verify/s.test(await heldUp('early')),
      );
      await hookline.define('config.yaml', config());
      expect((await reaches('early', 'done')).sessions).toHaveLength(1);
    });

    describe('with squash and push, after a kill -9 @slow', () => {
      let remote: (...args: string[]) => string;
      const crashAt = async (step: string, exitCode = 0) => {
        await stoppedAt(step);
        await hookline.crashAll(() => {
          goOn(step, exitCode);
        });
      };

      beforeAll(async () => {
        remote = repo.addRemote();
        repo.git('push', '--quiet', 'origin', 'main');
        repo.script('.git/hooks/pre-commit', '$HOME/stop-at commit');
        repo.script('.git/hooks/pre-push', '$HOME/stop-at push');
        repo.script('../origin.git/hooks/post-receive', '$HOME/stop-at pushed');
        repo.script(
          '.git/hooks/reference-transaction',
          'case "$1 $(cat)" in committed*refs/heads/main*) $HOME/stop-at moved;; committed*/task/guilty) $HOME/stop-at update;; esac',
        );
        await hookline.define('config.yaml', config({ strategy: 'squash', push: true }));
      });

      it('at each step of a landing, has each task on main once', async () => {
        await work('one', 'touch one');
        stopAt('commit');
        const submit = hookline.api.tasks.submit('one').catch(() => undefined);
        await crashAt('commit');
        await submit;
        await reaches('one', 'in-review');

        await submitted('two', 'touch two');
        for (const step of ['verify', 'push', 'pushed', 'moved']) stopAt(step);
        await approve('one', 'two');
        await crashAt('verify');
        await crashAt('push', 1);
        await crashAt('pushed');
        await crashAt('moved');
        await Promise.all([reaches('one', 'done'), reaches('two', 'done')]);
        expect([timesOnMain('one'), timesOnMain('two')]).toEqual([1, 1]);
        expect([remote('rev-parse', 'main'), repo.git('status', '--porcelain')]).toEqual([
          repo.git('rev-parse', 'main'),
          '',
        ]);
        expect((await hookline.api.events.list({ type: 'task:landed', subject: 'one' })).items).toHaveLength(
          1,
        );
        await until('the worktrees to go', () => repo.git('branch', '--list', '*/one', '*/two') === '');
      }, 240_000);

      it('while a task is being sent back, sends it back once', async () => {
        await submitted('guilty', 'touch guilty.bad', 'true');
        repo.commit('Later', { later: '' });
        stopAt('update');
        await approve('guilty');
        await crashAt('update');
        await agentEnds('guilty', 2);
        expect(
          (await hookline.api.events.list({ type: 'task:rejected', subject: 'guilty' })).items,
        ).toHaveLength(1);
        expect([timesOnMain('guilty'), repo.git('show', 'hookline/task/guilty:later')]).toEqual([0, '']);
      });
    });
  },
);
