import { expect, it } from '@jest/globals';
import type { TaskVerb } from '#contracts';
import { inEachMode } from './harness/in-each-mode.js';
import { until } from './harness/until.js';

const files = {
  '.hookline/config.yaml': "autostart: { limit: 2, when: { chainId: 'auto-*' } }",
  '.hookline/hooks.yaml': `
- { name: gate, trigger: task:started, timing: before, when: { taskId: gated }, actions: [{ type: command, command: 'echo ran >> gate.log; exit 1' }] }
- { name: plan, trigger: plan:wanted, actions: [{ type: command, command: hookline task add auto-planned/a }] }
- { name: by-hook, trigger: start:wanted, actions: [{ type: task_transition, transition: start, taskId: held }] }`,
};

inEachMode({ files, quickly: 'distributed' }, (deployment) => {
  const { repo } = deployment;
  const add = (subject: string, fields = {}) => {
    const [id = '', chainId] = subject.split('/').reverse();
    return deployment.api.tasks.add({ id, chainId, ...fields });
  };
  const move = async (subject: string, ...verbs: TaskVerb[]) => {
    for (const verb of verbs) await deployment.api.tasks.transition(subject, verb);
  };
  const reaches = (subject: string, status: string) =>
    until(
      `${subject} to be ${status}`,
      async () => (await deployment.api.tasks.get(subject)).status === status,
    );
  const finish = async (subject: string) => {
    await reaches(subject, 'in-progress');
    await move(subject, 'submit', 'approve');
  };
  const waitOf = async (subject: string) => (await deployment.api.tasks.get(subject)).waitingFor;
  const eventsOf = async (type: string, subject: string) =>
    (await deployment.api.events.list({ type, subject })).items;
  const starts = async (prefix: string) =>
    (await deployment.api.events.list({ type: 'task:started' })).items.flatMap(({ subject = '' }) =>
      subject.startsWith(prefix) ? subject.slice(prefix.length) : [],
    );

  it('refuses a start while a dependency in any chain is open, and an unknown dependency or a cycle by name', async () => {
    await add('api/schema');
    const added = await repo.run([
      'task',
      'add',
      'web/form',
      '--depends-on',
      'schema',
      '--priority',
      '-2',
      '--json',
    ]);
    expect(JSON.parse(added.stdout)).toMatchObject({ dependsOn: ['api/schema'], priority: -2 });
    await add('web/page');
    await expect(move('web/form', 'start')).rejects.toThrow('it depends on api/schema (todo)');
    await expect(add('web/x', { dependsOn: ['nope'] })).rejects.toThrow(
      'there is no task nope for web/x to depend on',
    );
    expect(await repo.run(['task', 'edit', 'api/schema', '--depends-on', 'page'])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('cycle of dependencies: api/schema → web/page → web/form → api/schema'),
    });

    await deployment.api.chains.add({ id: 'later', dependsOn: ['api'] });
    await add('later/a');
    await expect(add('api/x', { dependsOn: ['later/a'] })).rejects.toThrow(
      'api/x → later/a → chain api → api/x',
    );

    await deployment.api.tasks.import({ id: 'old', status: 'done' });
    await add('new/a', { dependsOn: ['old'] });
    await expect(deployment.api.tasks.edit('old', { dependsOn: ['new/a'] })).rejects.toThrow(
      'old → new/a → old',
    );
  });

  it('completes a chain without its cancelled tasks, and has a person decide on what depends on one', async () => {
    for (const id of ['a', 'b']) await add(`short/${id}`);
    await add('needs-b', { dependsOn: ['short/b'] });
    await move('short/a', 'start', 'submit', 'approve');
    await move('short/b', 'cancel');
    expect(await eventsOf('chain:completed', 'short')).toHaveLength(1);
    expect(await waitOf('needs-b')).toMatchObject({
      kind: 'dependency',
      needsPerson: true,
      command: 'hookline task retry short/b',
    });
    expect(await deployment.api.tasks.edit('needs-b', { dependsOn: [] })).toMatchObject({
      events: [{ type: 'task:edited' }],
    });
    await move('needs-b', 'start', 'cancel');
    expect(await deployment.api.tasks.retry('short/b')).toMatchObject({ status: 'todo' });
  });

  it('starts nothing while it is paused, also after a restart, and then each task in its turn', async () => {
    await add('first/a');
    await deployment.api.chains.add({ id: 'second', dependsOn: ['first'] });
    await add('second/a');
    await add('held');
    expect((await repo.run(['pause'])).stdout).toContain('Paused');
    await move('first/a', 'start', 'submit', 'approve');
    await deployment.api.emit({ type: 'start:wanted', subject: 'held' });
    await add('auto-1/a');
    await add('auto-1/follows');
    await add('auto-1/parallel', { dependsOn: [] });
    await add('auto-1/urgent', { dependsOn: [], priority: 1 });
    await add('auto-1/last', { dependsOn: ['follows', 'parallel'], priority: 9 });
    await deployment.crash('orchestrator');
    await until('the hook to be held', async () => (await waitOf('held'))?.text.includes('paused'));
    expect(await waitOf('auto-1/a')).toMatchObject({ kind: 'resume' });
    expect(await deployment.api.status()).toMatchObject({ paused: true });
    expect([await starts('auto-1/'), await starts('second/')]).toEqual([[], []]);

    await deployment.api.resume();
    for (const subject of ['second/a', 'held']) await finish(subject);
    await reaches('auto-1/a', 'in-progress');
    expect(await waitOf('auto-1/parallel')).toMatchObject({ kind: 'place' });
    expect(await waitOf('auto-1/follows')).toMatchObject({ text: 'it waits for auto-1/a (in-progress)' });
    // A blocked task takes no place.
    await move('auto-1/urgent', 'block');
    for (const id of ['parallel', 'a', 'follows', 'last']) await finish(`auto-1/${id}`);
    expect(await starts('auto-1/')).toEqual(['urgent', 'a', 'parallel', 'follows', 'last']);
  });

  it('asks a guard that refuses a start only once, and goes on with other tasks', async () => {
    await add('auto-2/gated');
    await add('auto-2/free', { dependsOn: [] });
    await until('the refusal', async () => (await waitOf('auto-2/gated'))?.needsPerson);
    await finish('auto-2/free');
    await deployment.idle();
    expect(repo.lines('gate.log')).toEqual(['ran']);
    expect(await waitOf('auto-2/gated')).toMatchObject({
      text: expect.stringContaining('guard "gate" failed'),
    });
  });

  it("starts a person's task as a new root, and a hook's task within the hook's root", async () => {
    const wanted = await deployment.api.emit({ type: 'plan:wanted' });
    await until('the planned task', () => deployment.api.tasks.get('auto-planned/a'));
    await finish('auto-planned/a');
    expect(await eventsOf('task:started', 'auto-planned/a')).toMatchObject([{ correlationid: wanted.id }]);
    const [started] = await eventsOf('task:started', 'auto-1/a');
    expect(started?.correlationid).toBe(started?.id);
  });
});
