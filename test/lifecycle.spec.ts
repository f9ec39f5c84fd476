import { expect, it } from '@jest/globals';
import type { HooklineEvent } from '#contracts';
import type { Execution } from '#engine/api';
import { inEachMode } from './harness/in-each-mode.js';
import { waitFor } from './harness/processes.js';
import { until } from './harness/until.js';

const REVIEW = `
hooks:
  - trigger: task:submit
    when: { chainId: REVIEWED }
    actions:
      - { type: file_move, from: "tasks/in-progress/{{taskId}}.md", to: "tasks/in-review/{{taskId}}.md" }
      - { type: spawn_agent, role: review, context: { taskId: "{{taskId}}", chainId: "{{chainId}}" } }
      - { type: post_message, target: orchestrator, content: "{{user}} submitted {{taskId}}" }
`;

const OTHERS = `
hooks:
  - name: work
    trigger: task:started
    when: { chainId: SELF }
    actions:
      - type: command
        command: hookline task submit {{taskId}} --wait
  - name: accept
    trigger: task:submitted
    when: { chainId: [SELF, LONG] }
    actions: [{ type: task_transition, transition: approve, reason: "by {{triggerType}}" }]
  - name: hand-in
    trigger: task:started
    when: { chainId: LONG }
    actions: [{ type: task_transition, taskTransition: complete }]
  - name: report
    trigger: task:completed
    when: { chainId: LONG }
    actions: [{ type: emit_event, eventType: line:moved, subject: "{{chainId}}", payload: { chainId: "{{chainId}}" } }]
  - name: advance
    trigger: line:moved
    actions: [{ type: task_transition, transition: start, taskId: next }]

  - name: ask
    trigger: agent:ask
    actions:
      - { type: spawn_agent, id: agent, role: "{{role}}", prompt: "Mind {{topic}}.", context: { n: "{{n}}" }, wait: true }
      - { type: post_message, target: control, content: "{{steps.agent.sessionId}}" }
`;

const CONFIG = `
roles:
  echo: { runner: echo, prompt: "You work on {{taskId}} about {{topic}}.", args: [extra] }
  broken: { runner: absent }
  slow: { runner: slow }
runners:
  echo: { command: [sh, -c, 'cat; echo "$0 $HOOKLINE_SESSION_ID $HOOKLINE_CONTEXT"'] }
  absent: { command: [no-such-agent] }
  slow: { command: "${waitFor('never')}; :" }
  approver: { command: hookline task approve REVIEWED/001 || true }
`;

const files = {
  '.hookline/hooks.yaml': REVIEW,
  '.hookline/hooks/others.yaml': OTHERS,
  '.hookline/config.yaml': CONFIG,
  'tasks/in-progress/001.md': 'the task',
};

inEachMode({ files, quickly: 'distributed' }, (hookline) => {
  const { repo } = hookline;

  it('moves the file, spawns a reviewer and tells the orchestrator, through a rejection and a second submit', async () => {
    await repo.run(['task', 'add', '001', '--chain', 'REVIEWED']);
    await repo.run(['task', 'start', '001']);
    const first = await repo.run(['task', 'submit', '001', '--wait']);
    expect(first).toMatchObject({
      exitCode: 0,
      stdout: expect.stringMatching(/✓ file_move\n.*✓ spawn_agent\n.*✓ post_message/),
    });
    expect([repo.has('tasks/in-progress/001.md'), repo.read('tasks/in-review/001.md')]).toEqual([
      false,
      'the task',
    ]);

    await repo.run(['task', 'reject', '001', '--reason', 'no tests']);
    const second = await repo.run(['task', 'submit', 'REVIEWED/001', '--wait', '--json']);
    expect(JSON.parse(second.stdout)).toMatchObject({
      status: 'in-review',
      executions: [{ status: 'succeeded' }],
    });

    const session = { role: 'review', status: 'waiting', context: { taskId: '001', chainId: 'REVIEWED' } };
    const message = { content: 'Zoë Tester submitted 001', from: 'on-task-submitted' };
    await until(
      'the first reviewer to be replaced',
      async () => (await hookline.api.sessions.list({ status: 'cancelled' })).items[0],
    );
    expect((await hookline.api.sessions.list()).items).toMatchObject([
      { ...session, status: 'cancelled' },
      session,
    ]);
    expect((await hookline.api.messages.list('orchestration')).items).toMatchObject([message, message]);
    expect(await hookline.api.hooks.get('on-task-submitted')).toMatchObject({ executionCount: 2 });
    const [execution] = (await hookline.executions()) as [Execution];
    expect(execution).toMatchObject({
      subject: 'REVIEWED/001',
      chainDepth: 0,
      correlationId: execution.eventId,
      duration: Date.parse(execution.completedAt ?? '') - Date.parse(execution.triggeredAt),
      contextSnapshot: { taskId: '001', triggerType: 'task:submitted', task: { status: 'in-review' } },
    });
  });

  it('says what a waiting session needs, and starts it once that is configured', async () => {
    expect((await repo.run(['status'])).stdout).toContain('1 waiting: role "review" has no runner');
    const current = (await hookline.api.sessions.list({ status: 'waiting' })).items[0]?.sessionId ?? '';

    await hookline.define('config.yaml', CONFIG.replace('roles:', 'roles:\n  review: { runner: approver }'));
    await until('the review', async () => (await hookline.api.sessions.get(current)).status === 'completed');
    const [approved] = (await hookline.api.events.list({ type: 'task:approved' })).items;
    const submitted = (await hookline.api.events.list({ type: 'task:submitted' })).items.at(-1);
    expect(approved).toMatchObject({ user: 'review', correlationid: submitted?.id, chaindepth: 1 });
  });

  it('lets a command transition its own task, without waiting on itself', async () => {
    await hookline.api.tasks.add({ id: '001', chainId: 'SELF' });
    await hookline.api.tasks.transition('SELF/001', 'start');
    await hookline.idle();
    expect(await hookline.api.tasks.get('SELF/001')).toMatchObject({
      status: 'done',
      reason: 'by task:submitted',
    });
    expect((await hookline.executions('work'))[0]?.actions[0]?.output?.stderr).toContain('Not waiting');

    const events = (await hookline.api.events.list({ subject: 'SELF/001', type: 'task:*' })).items.slice(
      1,
    ) as [HooklineEvent, ...HooklineEvent[]];
    expect(events.map(({ chaindepth }) => chaindepth)).toEqual([0, 1, 2, 2]);
    expect(events.slice(1).map(({ causationid }) => causationid)).toEqual(
      events.slice(0, -1).map(({ id }) => id),
    );
  });

  it('completes a chain of thirty tasks that drives itself', async () => {
    for (let task = 1; task <= 30; task++) await hookline.api.tasks.add({ id: `t${task}`, chainId: 'LONG' });
    await hookline.api.tasks.transition('LONG/next', 'start');
    await hookline.idle();
    expect(await hookline.api.chains.get('LONG')).toMatchObject({ status: 'done' });
    const advances = await hookline.executions('advance');
    expect(advances.map(({ status }) => status)).toEqual(Array(30).fill('succeeded'));
    expect(advances.at(-1)?.actions[0]?.output).toEqual({ note: 'no task is left in the chain' });
  });

  it("briefs an agent with its task, the last rejection and its role's unread messages", async () => {
    const { tasks, messages } = hookline.api;
    await tasks.add({ id: 'solo', title: 'Login', body: 'Add a form.' });
    for (const verb of ['start', 'submit', 'reject'] as const)
      await tasks.transition('solo', verb, 'too plain');
    await messages.post('echo', { content: 'use the old logo' });

    const ask = async () =>
      (await hookline.fire('agent:ask', { role: 'echo', taskId: 'solo', topic: 'forms', n: 1 })).actions[0]
        ?.output;
    const { sessionId, stdout } = (await ask()) as { sessionId: string; stdout: string };
    expect(stdout).toMatch(
      /^You work on solo about forms\.\s+Mind forms\.\s+## Task solo: Login\s+Add a form\..*too plain.*use the old logo.*hookline task submit solo/s,
    );
    expect(stdout).toContain(`extra ${sessionId} {"n":1}`);
    expect((await ask())?.stdout).not.toContain('use the old logo');

    await messages.post(sessionId, { content: 'for you alone' });
    expect((await messages.list(sessionId)).items.map(({ content }) => content)).toEqual([
      'use the old logo',
      'for you alone',
    ]);
    expect((await messages.list('echo')).items).toHaveLength(1);
  });

  it('fails a session whose program is missing, and the action that waits for it', async () => {
    const execution = await hookline.fire('agent:ask', { role: 'broken', topic: 't', n: 1 });
    expect(execution).toMatchObject({
      status: 'failed',
      error: expect.stringMatching(/session failed.*no-such-agent.*not found/),
    });
    expect((await hookline.api.events.list({ type: 'session:failed' })).items).toHaveLength(1);
  });

  it('stops an agent when the execution that waits for it is cancelled', async () => {
    const event = await hookline.api.emit({ type: 'agent:ask', data: { role: 'slow', topic: 't', n: 1 } });
    const sessionIs = async (status: string) =>
      (await hookline.api.sessions.list({ role: 'slow', status })).items.length === 1;
    await until('the agent', () => sessionIs('running'));
    await hookline.api.executions.cancel(
      (await hookline.api.events.progress(event.id)).items[0]?.executionId ?? '',
    );
    await until('its end', () => sessionIs('cancelled'));
    expect(await hookline.settled(event)).toMatchObject([{ status: 'cancelled' }]);
  });
});
