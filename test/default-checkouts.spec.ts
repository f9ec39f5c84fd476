import { existsSync } from 'node:fs';
import { beforeAll, expect, it } from '@jest/globals';
import type { NewSession } from '#sdk';
import { inEachMode } from './harness/in-each-mode.js';
import { sessionsOf } from './harness/sessions.js';
import { until } from './harness/until.js';

/** Runs the lines of its prompt that start with ": ;". */
const SCRIPT = `eval "$(grep '^: ;')"`;

const files = {
  '.gitignore': '.hookline\n',
  '.hookline/config.yaml': JSON.stringify({
    landing: { into: 'main', verify: ['true'] },
    worktree: { root: '../trees', setup: 'test -n {{taskId}}' },
    defaultRunner: 'script',
    roles: {
      impl: { runner: 'claude', permissions: 'edit' },
      reader: { runner: 'claude' },
      'in-place': { worktree: false },
    },
    runners: {
      script: { command: SCRIPT },
      claude: {
        command: [
          'sh',
          '-c',
          `${SCRIPT}; printf '{"type":"result","subtype":"success","result":"%s"}' "$PWD"`,
        ],
      },
    },
  }),
  '.hookline/hooks.yaml': JSON.stringify([
    { trigger: 'check', actions: [{ type: 'command', command: 'cat plan.md landed' }] },
  ]),
  '.hookline/workflows/draft.yaml': JSON.stringify({
    name: 'draft',
    stages: [{ name: 'write', gate: { type: 'human_approval' } }],
  }),
};

inEachMode({ files, usesGit: true, quickly: 'embedded' }, (hookline) => {
  const { repo } = hookline;
  const run = async (session: NewSession, script = ':') => {
    const {
      status,
      error,
      output = {},
      sessionId,
    } = await sessionsOf(hookline).run({ ...session, prompt: `: ; ${script}` });
    expect([status, error]).toEqual(['completed', undefined]);
    return { sessionId, ...(output as { stdout: string; worktree?: string; branch?: string }) };
  };
  const started = async (taskId: string) => {
    await hookline.api.tasks.add({ id: taskId });
    await hookline.api.tasks.start(taskId);
    return taskId;
  };

  beforeAll(() => {
    repo.commit('Start');
  });

  it('gives a role that can edit a checkout, in which its reviewer sees the work', async () => {
    const taskId = await started('edited');
    expect((await run({ role: 'reader', taskId })).stdout).toBe(repo.root);
    const { worktree } = await run({ role: 'impl', taskId }, 'touch work');
    expect([worktree, repo.has('work')]).toEqual([repo.path('../trees/task/edited'), false]);
    expect((await run({ role: 'reader', taskId })).stdout).toBe(worktree);
  });

  it("leaves a role that says so in the user's checkout, and sends its reviewer there", async () => {
    const taskId = await started('in-place');
    await run({ role: 'in-place', taskId }, 'echo mine > by-hand');
    await hookline.api.tasks.submit(taskId);
    expect((await run({ role: 'unlisted', taskId }, 'cat by-hand; rm by-hand')).stdout).toBe('mine');
  });

  it('keeps the work of a session with no task on a branch, says where, and cleans up once that is merged', async () => {
    const { sessionId, worktree = '', branch = '' } = await run({ role: 'unlisted' }, 'echo text > notes');
    expect([repo.has('notes'), branch]).toEqual([false, `hookline/session/${sessionId}`]);
    expect(repo.git('show', `${branch}:notes`)).toBe('text');
    expect((await repo.run(['messages', 'list'])).stdout).toContain(`git merge ${branch}`);
    await until('doctor to name it', async () => (await repo.run(['doctor'])).stdout.includes(worktree));

    const idle = await run({ role: 'reader', call: { permissions: 'all' } });
    await until('an unchanged checkout to go', () => !existsSync(idle.stdout));
    expect(existsSync(worktree)).toBe(true);
    repo.git('merge', branch);
    await until('the merged checkout to go', () => !existsSync(worktree));
  });

  it("shares one checkout among a workflow's sessions and commands, and keeps it up to date", async () => {
    const { id: workflowId } = await hookline.api.workflows.start({ template: 'draft' });
    await hookline.define(
      'hooks/spawn.yaml',
      JSON.stringify({
        trigger: 'write',
        actions: [{ type: 'spawn_agent', role: 'impl', prompt: ': ; echo plan > plan.md', wait: true }],
      }),
    );
    await hookline.fire('write', { workflowId });
    repo.commit('Land a task', { landed: 'since' });
    const { actions } = await hookline.fire('check', { workflowId });
    expect([actions[0]?.output?.stdout, repo.has('plan.md')]).toEqual(['plan\nsince', false]);
  });

  it("lets no agent send another into the user's checkout", async () => {
    const post = `fetch(process.env.HOOKLINE_URL + "/v1/sessions", { method: "POST", headers: { authorization: "Bearer " + process.env.HOOKLINE_TOKEN, "content-type": "application/json" }, body: JSON.stringify({ role: "impl", worktree: false }) }).then(({ status }) => console.log(status))`;
    expect((await run({ role: 'unlisted' }, `node -e '${post}'`)).stdout).toBe('403');
  });

  it("runs a task's commands in its worktree from when a waiting session wants one", async () => {
    const configure = (worktree: boolean) => {
      const config = {
        landing: { into: 'main' },
        worktree: { root: '../trees' },
        roles: { late: { worktree } },
      };
      return hookline.define('config.yaml', JSON.stringify(config));
    };
    const folderOf = async (taskId: string) =>
      (await hookline.fire('where', { taskId })).actions[0]?.output?.stdout;
    const requests = async (subject: string) =>
      (await hookline.api.events.list({ type: '@task:worktree-requested', subject })).items;
    await configure(false);
    await hookline.define(
      'hooks/where.yaml',
      JSON.stringify({ trigger: 'where', actions: [{ type: 'command', command: 'pwd' }] }),
    );

    // No role has a runner, so each session waits.
    for (const role of ['first', 'second']) await hookline.api.sessions.create({ role, taskId: 'outside' });
    expect(await folderOf('outside')).toBe(repo.path('../trees/task/outside'));
    expect(await requests('outside')).toHaveLength(1);

    await hookline.api.sessions.create({ role: 'late', taskId: await started('late') });
    expect(await folderOf('late')).toBe(repo.root);
    await configure(true);
    await until('the request', async () => (await requests('late')).length > 0);
    expect(await folderOf('late')).toBe(repo.path('../trees/task/late'));
  });
});
