import { beforeAll, describe, expect, it } from '@jest/globals';
import type { TaskVerb } from '#contracts';
import type { Session } from '#sessions/api';
import { inEachMode } from './harness/in-each-mode.js';
import { waitFor } from './harness/processes.js';
import { sessionsOf } from './harness/sessions.js';
import { until } from './harness/until.js';

const MERGE = '{ type: git, operation: merge, branchName: "work-{{taskId}}" }';
const HOOKS = `
hooks:
  - { name: merge, trigger: task:submitted, when: { taskId: "m-*" }, actions: [{ type: command, command: "${waitFor('go-{{taskId}}')}" }, ${MERGE}] }
  - { name: ship, trigger: workflow:paused, actions: [{ type: command, command: "${waitFor('never')}" }, { type: git, operation: merge, branchName: work-m-cancel }] }
  - { name: late, trigger: ci:passed, actions: [${MERGE}] }
  - { trigger: stage:entered, when: { template: watched }, actions: [{ type: spawn_agent, role: busy }] }
  - { trigger: workflow:cancelled, when: { template: watched }, actions: [{ type: spawn_agent, role: planner }] }
  - { trigger: task:submitted, when: { taskId: "n-*" }, actions: [{ type: post_message, target: planner, content: "note on {{taskId}}" }] }
`;

const CONFIG = `
roles:
  busy: { runner: busy }
  next: { runner: next }
  planner: { runner: cat }
  queued: {}
runners:
  busy: { command: [sh, busy.sh], env: { W: "{{workflowId}}" } }
  next: { command: 'echo next >> "$W.log"', env: { W: "{{workflowId}}" } }
  cat: { command: [cat] }
`;

/** An agent that takes its time to stop. */
const BUSY = `
trap 'sleep 1; echo stopped >> "$W.log"; exit 1' TERM
echo started >> "$W.log"
${waitFor('"$W.done"')}
`;

const spawns = (role: string) => `{ type: spawn_agent, role: ${role} }`;
const templates = {
  helped: `[{ name: a, onEnter: [${spawns('busy')}, ${spawns('queued')}], gate: human_approval }]`,
  early: `[{ name: a, role: busy, initPrompt: Go., gate: human_approval }, { name: b, role: next, initPrompt: Go. }]`,
  idle: '[{ name: a, gate: human_approval }]',
  watched: '[{ name: a, gate: human_approval }]',
  unattended: `[{ name: a, onEnter: [${spawns('busy')}] }, { name: b, role: next, initPrompt: Go. }]`,
  planned: '[{ name: a, role: planner, initPrompt: Plan., gate: human_approval }]',
};

const files = {
  '.hookline/hooks.yaml': HOOKS,
  '.hookline/config.yaml': CONFIG,
  'busy.sh': BUSY,
  ...Object.fromEntries(
    Object.entries(templates).map(([name, stages]) => [
      `.hookline/workflows/${name}.yaml`,
      `stages: ${stages}`,
    ]),
  ),
};

const PATIENCE_MS = 20_000;

inEachMode({ quickly: 'embedded', files, usesGit: true }, (hookline) => {
  const { repo } = hookline;
  const { run } = sessionsOf(hookline);
  const move = async (name: string, ...verbs: TaskVerb[]) => {
    for (const verb of verbs) await hookline.api.tasks.transition(name, verb, 'because');
  };
  const start = (template: string, id: string) => hookline.api.workflows.start({ template, id });
  /** The sessions of a workflow or chain, oldest first, once they have these statuses. */
  const sessionsAre = (id: string, ...statuses: Session['status'][]) =>
    until(
      `the sessions of ${id} to be ${statuses.join(', ')}`,
      async () => {
        const { items } = await hookline.api.sessions.list({ order: 'asc', limit: 200 });
        const own = items.filter(({ workflowId, chainId }) => (workflowId ?? chainId) === id);
        const actual = own.map(({ status }) => status).join(', ');
        if (actual === statuses.join(', ')) return own;
        throw new Error(`they are ${actual}`);
      },
      PATIENCE_MS,
    );
  const logs = (id: string, ...lines: string[]) =>
    until(
      `${id}.log to be ${lines.join()}`,
      () => repo.lines(`${id}.log`).join() === lines.join(),
      PATIENCE_MS,
    );

  describe('a hook that merges', () => {
    beforeAll(() => {
      repo.git('commit', '--allow-empty', '-m', 'Start');
    });
    const submit = async (id: string) => {
      const commit = repo.git('commit-tree', 'HEAD^{tree}', '-p', 'HEAD', '-m', id);
      repo.git('branch', `work-${id}`, commit);
      await hookline.api.tasks.add({ id });
      await move(id, 'start', 'submit');
      const [event] = (await hookline.api.events.list({ type: 'task:submitted', subject: id })).items;
      return { id: event?.id ?? '' };
    };
    const isMerged = (id: string) => repo.git('branch', '--merged', 'HEAD', '--list', `work-${id}`) !== '';

    it.each<[TaskVerb, string, string]>([
      ['cancel', 'cancelled', 'which is cancelled'],
      ['block', 'failed', 'which is blocked'],
      ['reject', 'cancelled', 'rejected or reopened'],
    ])('runs in no way after a %s of its task', async (verb, status, reason) => {
      const taskId = `m-${verb}`;
      const event = await submit(taskId);
      await move(taskId, verb);
      repo.write(`go-${taskId}`, '');
      const [execution] = await hookline.settled(event);
      expect(execution).toMatchObject({ status, error: expect.stringContaining(reason) });

      const { executions, hooks, events } = hookline.api;
      const [latest] = (await events.list({ type: 'task:*', subject: taskId, order: 'desc' })).items;
      await expect(executions.retry(execution?.executionId ?? '')).rejects.toThrow(reason);
      for (const request of [{ eventId: event.id }, { eventId: latest?.id }, { data: { taskId } }])
        await expect(hooks.run('merge', request)).rejects.toThrow(reason);
      expect(isMerged(taskId)).toBe(false);
    });

    it('is replayed only for the tasks that still stand, and the others are named', async () => {
      const event = await submit('m-kept');
      const [queued] = await until('its execution', async () => {
        const { items } = await hookline.api.events.progress(event.id);
        return items.length > 0 && items;
      });
      await hookline.api.executions.cancel(queued?.executionId ?? '');
      await hookline.settled(event);
      repo.write('go-m-kept', '');

      const { exitCode, stdout } = await repo.run(['replay', '--hook', 'merge', '--execute']);
      expect(stdout).toMatch(
        /refused: it would merge task m-cancel, which is cancelled.*queued for 1 event/s,
      );
      expect(exitCode).toBe(1);
      await hookline.idle();
      expect(['m-cancel', 'm-block', 'm-reject', 'm-kept'].filter(isMerged)).toEqual(['m-kept']);
    });

    it('does not merge for an event that comes after the cancellation', async () => {
      expect(await hookline.fire('ci:passed', { taskId: 'm-cancel' })).toMatchObject({ status: 'cancelled' });
      expect(isMerged('m-cancel')).toBe(false);
    });

    it('runs in no way for a workflow that has since been cancelled', async () => {
      const { workflows, executions, hooks } = hookline.api;
      await start('idle', 'shipped');
      const { events } = await workflows.transition('shipped', 'pause');
      await workflows.transition('shipped', 'cancel');
      const [execution] = await hookline.settled(...events);
      const reason = 'workflow shipped was cancelled';
      expect(execution).toMatchObject({ status: 'cancelled', error: reason });
      await expect(executions.retry(execution?.executionId ?? '')).rejects.toThrow(reason);
      await expect(hooks.run('ship', { eventId: events[0]?.id })).rejects.toThrow(reason);
    });
  });

  describe("a stage's agents", () => {
    it.each(['cancel', 'discard'] as const)('stop at a %s, running or queued', async (verb) => {
      await start('helped', verb);
      await sessionsAre(verb, 'running', 'waiting');
      await hookline.api.workflows.transition(verb, verb);
      const [, queued] = await sessionsAre(verb, 'cancelled', 'cancelled');
      expect(queued?.error).toContain(`workflow ${verb} was`);
    });

    it('stop when it is sent back, before their successors start', async () => {
      await start('helped', 'back');
      await logs('back', 'started');
      await sessionsAre('back', 'running', 'waiting');
      await hookline.api.workflows.transition('back', 'reject', { reason: 'again' });
      await logs('back', 'started', 'stopped', 'started');
      await hookline.api.workflows.transition('back', 'approve');
      await sessionsAre('back', 'cancelled', 'cancelled', 'cancelled', 'cancelled');
    });

    it("stop at an early approval, before the next stage's agent starts", async () => {
      await start('early', 'early');
      await logs('early', 'started');
      await hookline.api.workflows.transition('early', 'approve');
      await logs('early', 'started', 'stopped', 'next');
    });

    it("stop before another workflow's agent starts", async () => {
      await start('early', 'old');
      await logs('old', 'started');
      await hookline.api.workflows.transition('old', 'cancel');
      await start('early', 'new');
      await logs('new', 'started');
      expect(repo.lines('old.log')).toEqual(['started', 'stopped']);
      await hookline.api.workflows.transition('new', 'cancel');
    });

    it('include one that a hook spawned on its entry, but not one that answers its end', async () => {
      await start('watched', 'watched');
      await sessionsAre('watched', 'running');
      await hookline.api.workflows.transition('watched', 'cancel');
      await sessionsAre('watched', 'cancelled', 'completed');
    });

    it('are waited for by a gate that would open by itself', async () => {
      await start('unattended', 'alone');
      await logs('alone', 'started');
      expect(await hookline.api.workflows.get('alone')).toMatchObject({
        stageName: 'a',
        waiting: { reason: expect.stringContaining('its busy agent is running') },
      });
      repo.write('alone.done', '');
      await sessionsAre('alone', 'completed', 'completed');
    });
  });

  it('stops the hooks that are attached to a cancelled task or chain, and their agents', async () => {
    const { chains, tasks } = hookline.api;
    await chains.add({ id: 'OWN', hooks: { onStart: [{ type: 'spawn_agent', role: 'queued' }] } });
    const onStart = [{ type: 'command', command: waitFor('never') }];
    await tasks.add({ id: 'a', chainId: 'OWN', hooks: { onStart } });
    await tasks.add({ id: 'b', chainId: 'OWN' });
    await move('OWN/a', 'start');
    await sessionsAre('OWN', 'waiting');
    await move('OWN/a', 'cancel');
    const stopped = await until(
      'its hook to stop',
      async () =>
        (await hookline.executions('task:OWN/a.onStart')).find(({ status }) => status === 'cancelled'),
      PATIENCE_MS,
    );
    await expect(hookline.api.executions.retry(stopped.executionId)).rejects.toThrow(
      'its task was cancelled',
    );
    await sessionsAre('OWN', 'waiting');
    await move('OWN/b', 'cancel');
    await sessionsAre('OWN', 'cancelled');
  });

  describe('a message', () => {
    const post = (target: string, content: string) => hookline.api.messages.post(target, { content });
    const plan = async (id: string) => {
      await start('planned', id);
      return (await sessionsAre(id, 'completed'))[0] as Session;
    };
    const isListed = (pattern: RegExp) =>
      until(
        `${pattern} to need a person`,
        async () => (await hookline.api.status()).needsYou.some(({ text }) => pattern.test(text)),
        PATIENCE_MS,
      );

    it("to a workflow's planner stays with that workflow, and is listed once it cannot arrive", async () => {
      const { sessionId } = await plan('first');
      await post(sessionId, 'drop the payments table');
      await post('planner', 'drop the orders table');
      await hookline.api.workflows.transition('first', 'cancel');
      expect((await plan('second')).output?.stdout).not.toContain('drop the');
      await isListed(/planner agent of workflow first.*drop the payments table/);
      await isListed(/planner agent of workflow first.*drop the orders table/);
      await expect(post(sessionId, 'too late')).rejects.toThrow('workflow first is cancelled');
    });

    it('to a role that is at work in two places must name one, whose next agent gets it', async () => {
      const { sessionId } = await plan('third');
      await expect(post('planner', 'which?')).rejects.toThrow(
        'workflow:second/planner, workflow:third/planner',
      );
      await post(sessionId, 'by its id');
      await post('workflow:third/planner', 'by its workflow');
      for (const id of ['second', 'third']) await hookline.api.workflows.transition(id, 'reject');
      expect((await sessionsAre('second', 'completed', 'completed'))[1]?.output?.stdout).not.toContain(
        'by its',
      );
      expect((await sessionsAre('third', 'completed', 'completed'))[1]?.output?.stdout).toMatch(
        /by its id.*by its workflow/s,
      );
    });

    it("from a task's hook to a role reaches no other task's agent", async () => {
      for (const id of ['n-1', 'other']) await hookline.api.tasks.add({ id });
      await move('n-1', 'start', 'submit');
      await hookline.idle();
      expect((await run({ role: 'planner', taskId: 'other' })).output?.stdout).not.toContain('note on');
      expect((await run({ role: 'planner', taskId: 'n-1' })).output?.stdout).toContain('note on n-1');
    });

    it('to a task that ends without reading it is listed', async () => {
      await post('task:other', 'mind the index');
      await move('other', 'cancel');
      await isListed(/task other.*mind the index/);
    });
  });
});
