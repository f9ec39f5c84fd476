import { expect, it } from '@jest/globals';
import { execaSync } from 'execa';
import { inEachMode } from './harness/in-each-mode.js';
import { waitFor } from './harness/processes.js';
import { until } from './harness/until.js';

/** What each task's agent does. No model can run here, so they are shell lines. */
const AGENTS = {
  // Each passes alone, and they fail together.
  rename: `after call; sed -i s/greet/welcome/ *.sh; submit`,
  call: `if first; then echo '. ./lib.sh; greet' > call.sh; landed rename; else sed -i s/greet/welcome/ call.sh; fi; submit`,
  // They change the same line.
  left: `after right; echo left > notes.txt; submit`,
  right: `if first; then echo right > notes.txt; landed left; else echo left and right > notes.txt; fi; submit`,
  nothing: `submit`,
  crash: `first && exit 3; work`,
  hang: `first && { kill $talking; sleep 600; }; work`,
  limit: `first && { echo "{\\"retryAt\\": \\"$(date -u +%FT%TZ)\\"}"; exit 75; }; work`,
  forget: `first && { touch forget.txt; exit 0; }; [ -e forget.txt ] && submit`,
  ask: `case $prompt in *Turquoise*) work;; *) hookline ask 'Which colour?';; esac`,
  survive: `first && { landed call; landed right; echo $$ > $HOME/survive.pid; sleep 600; }; work`,
  follow: `[ -e ask.txt ] && [ -e survive.txt ] && work`,
};

const IMPLEMENTER = `
prompt=$(cat)
(while sleep 0.3; do echo working >&2; done) & talking=$!
trap 'kill $talking 2> /dev/null' EXIT
first() { mkdir $HOME/$HOOKLINE_TASK.began 2> /dev/null; }
after() { ${waitFor('$HOME/$1.began')}; }
landed() { until git -C $HOME/repo log --format=%s main | grep -qx "Do $1"; do sleep 0.3; done; }
submit() { hookline task submit $HOOKLINE_TASK; }
work() { touch $HOOKLINE_TASK.txt; submit; }
. $HOME/$HOOKLINE_TASK.sh`;

const VERIFY = 'for script in *.sh; do sh $script || exit 1; done';

const files = {
  '.gitignore': '.hookline\n',
  'lib.sh': 'greet() { echo hello; }\n',
  'app.sh': '. ./lib.sh; greet\n',
  'notes.txt': 'none\n',
  '.hookline/config.yaml': JSON.stringify({
    autostart: 5,
    landing: { into: 'main', verify: [VERIFY] },
    worktree: { root: '../worktrees' },
    roles: {
      impl: { runner: 'implementer', worktree: true, retry: 3, stallTimeout: '5s' },
      review: { runner: 'reviewer', retry: 3 },
    },
    runners: {
      implementer: { command: ['sh', '-c', '$HOME/implementer'] },
      reviewer: { command: ['sh', '-c', 'hookline task approve $HOOKLINE_TASK'] },
    },
  }),
  '.hookline/hooks.yaml': `
- { trigger: [task:start, task:reject], actions: [{ type: spawn_agent, role: impl }] }
- { trigger: task:submit, actions: [{ type: spawn_agent, role: review }] }`,
};

const NIGHT_MS = 200_000;

inEachMode(
  { files, usesGit: true, quickly: 'distributed', env: { HOOKLINE_LEASE_SECONDS: '3' } },
  (hookline) => {
    const { repo } = hookline;

    it(
      'lands all of a night’s twelve tasks that can land, through a kill -9, and says what the last needs',
      async () => {
        repo.script('../implementer', IMPLEMENTER);
        repo.commit('Start');
        for (const [id, agent] of Object.entries(AGENTS)) {
          repo.write(`../${id}.sh`, agent);
          const dependsOn = id === 'follow' ? ['ask', 'survive'] : undefined;
          await hookline.api.tasks.add({ id, title: `Do ${id}`, dependsOn });
        }

        await until('the middle of the night', () => repo.lines('../survive.pid').length > 0, NIGHT_MS);
        await hookline.crashAll();
        await until('a dispatcher to take over', async () => (await hookline.api.status()).queues.length > 0);
        const question = await until(
          'the question',
          async () => (await hookline.api.questions.list()).items[0],
        );
        expect(question).toMatchObject({ taskId: 'ask', text: 'Which colour?' });
        expect(await repo.run(['answer', 'ask', 'Turquoise'])).toMatchObject({ exitCode: 0, stderr: '' });
        await until(
          'the morning',
          async () => {
            const { items } = await hookline.api.tasks.list();
            const open = items
              .filter(({ status }) => status !== 'done')
              .map(({ id, status }) => `${id} ${status}`);
            if (open.join() !== 'nothing blocked') throw new Error((await repo.run(['status'])).stdout);
            return true;
          },
          NIGHT_MS,
        );

        expect((await hookline.api.tasks.get('nothing')).waitingFor).toMatchObject({
          needsPerson: true,
          text: expect.stringContaining('changed nothing against main'),
          command: 'hookline task retry nothing',
        });
        const report = await hookline.api.report();
        expect([report.counts, report.needsYou]).toMatchObject([
          { landed: 11, needsYou: 1, inProgress: 0, notStarted: 0 },
          [{ kind: 'blocked', subject: 'nothing', command: 'hookline task retry nothing' }],
        ]);
        const landed = repo.git('log', '--format=%s', '--first-parent', 'main').split('\n');
        const ids = Object.keys(AGENTS).filter((id) => id !== 'nothing');
        expect(landed.filter((title) => title.startsWith('Do ')).sort()).toEqual(
          ids.map((id) => `Do ${id}`).sort(),
        );
        expect([repo.read('notes.txt'), repo.git('status', '--porcelain')]).toEqual(['left and right\n', '']);
        const { items: rejections } = await hookline.api.events.list({ type: 'task:rejected' });
        expect(Object.fromEntries(rejections.map(({ subject, data }) => [subject, data.reason]))).toEqual({
          call: expect.stringContaining('greet: not found'),
          right: expect.stringContaining('conflict with main in notes.txt'),
        });
        expect(
          (await hookline.api.events.list({ type: 'session:parked', subject: 'limit' })).items,
        ).not.toEqual([]);

        const tips = repo.git('reflog', '--format=%H', 'main').split('\n');
        repo.git('worktree', 'add', '--quiet', '--detach', '../morning');
        const failing = tips.filter((tip) => {
          repo.git('-C', '../morning', 'checkout', '--quiet', tip);
          return execaSync('sh', ['-c', VERIFY], { cwd: repo.path('../morning'), reject: false }).failed;
        });
        expect([tips.length > 3, failing]).toEqual([true, []]);
      },
      2 * NIGHT_MS,
    );
  },
);
