import { describe, expect, it } from '@jest/globals';
import type { WorkflowDetail } from '#workflows/api';
import { sized } from './harness/full-run.js';
import { inEachMode } from './harness/in-each-mode.js';
import { waitFor } from './harness/processes.js';
import { until } from './harness/until.js';

const HOOKS = `
hooks:
  - { trigger: task:start, when: { chainId: LONG }, actions: [{ type: spawn_agent, role: impl }] }
  - { trigger: task:submit, when: { chainId: LONG }, actions: [{ type: spawn_agent, role: review }] }
  - { trigger: task:completed, when: { chainId: LONG }, actions: [{ type: task_transition, transition: start, taskId: next }] }
  - { trigger: task:start, when: { chainId: IDLE }, actions: [{ type: spawn_agent, role: idle }] }
  - { name: nosy, trigger: ["task:*", "chain:*"], when: { chainId: "OLD-*" }, actions: [{ type: command, command: "true" }] }
`;

const CONFIG = `
roles:
  impl: { runner: mover, args: [submit] }
  review: { runner: mover, args: [approve] }
  idle: { runner: idle }
  planner: { runner: planner }
  slow: { runner: slow }
runners:
  mover: { command: [node, mover.mjs], env: { TASK: "{{chainId}}/{{taskId}}" } }
  idle: { command: [cat] }
  planner: { command: [sh, planner.sh], env: { W: "{{workflowId}}" } }
  slow: { command: "${waitFor('never')}; :" }
`;

const MOVER = `
const { HOOKLINE_URL, HOOKLINE_TOKEN, TASK } = process.env;
const { request } = await import('node:http');
request(\`\${HOOKLINE_URL}/v1/tasks/\${TASK}/\${process.argv[2]}\`, { method: 'POST', headers: { authorization: \`Bearer \${HOOKLINE_TOKEN}\`, connection: 'close' } },
  (response) => response.resume()).end();
`;

const PLANNER = `
cat > prompt.txt
hookline task add "plan-$W/t" 2>/dev/null
hookline workflow approve "$W" 2> refused.txt
hookline workflow request-approval "$W"
`;

const log = (word: string) => `{ type: command, command: "echo ${word} >> {{workflowId}}.log" }`;
const SHIP = `
name: ship
version: 1
stages:
  - name: plan
    role: planner
    initPrompt: Plan {{requestId}} for {{domain}}.
    onEnter: [${log('{{stageIndex}} {{stageName}}')}]
    gate: { type: human_approval, agentTriggered: true, prompt: Good plan? }
  - name: build
    onEnter: [{ type: command, command: "hookline chain start --workflow {{workflowId}}" }]
    gate: { type: chain_complete }
    onExit: [${log('built {{chainIds}}')}]
  - name: verify
    gate: { type: verification_pass, commands: ["echo check >> {{workflowId}}.log", test -e green] }
  - name: accept
    gate: human_approval
    onExit: [${log('accepted')}, { type: command, command: test -e signed }]
`;

const RELAY = `
stages:
  - { name: a, onExit: [${log('1')}, { type: command, command: "touch busy; ${waitFor('resumed')}; echo 2 >> {{workflowId}}.log" }, ${log('3')}] }
  - { name: b, onEnter: [${log('4')}] }
`;

const files = {
  '.hookline/hooks.yaml': HOOKS,
  '.hookline/config.yaml': CONFIG,
  '.hookline/workflows/ship.yaml': SHIP,
  '.hookline/workflows/relay.yaml': RELAY,
  '.choragen/workflow-templates/ponder.yaml': 'stages: [{ name: think, roleId: slow, initPrompt: Think. }]',
  '.hookline/workflows/release.yaml': 'stages: [{ name: a, onExit: [{ type: command, command: "false" }] }]',
  'mover.mjs': MOVER,
  'planner.sh': PLANNER,
};

inEachMode({ quickly: 'embedded', files, env: { HOOKLINE_LEASE_SECONDS: '3' } }, (hookline) => {
  const { repo } = hookline;
  const move = async (name: string, ...verbs: ('start' | 'submit' | 'approve' | 'reject')[]) => {
    for (const verb of verbs) await hookline.api.tasks.transition(name, verb, 'because');
  };
  const count = async (type: string, subject: string) =>
    (await hookline.api.events.list({ type, subject })).items.length;
  const reaches = (id: string, test: (workflow: WorkflowDetail) => boolean | undefined) =>
    until(`${id} to be where ${test.toString()}`, async () => {
      const workflow = await hookline.api.workflows.get(id);
      return test(workflow) && workflow;
    });

  describe('a chain', () => {
    it('completes from one start, with scripted agents', async () => {
      const length = sized({ quick: 5, full: 30 });
      for (let n = 1; n <= length; n++) await hookline.api.tasks.add({ id: `t${n}`, chainId: 'LONG' });
      expect((await repo.run(['chain', 'start', 'LONG'])).stdout).toMatch(/^Chain LONG has started/);
      await until('its end', async () => (await count('chain:completed', 'LONG')) === 1, 110_000);
      await hookline.idle();
      expect((await hookline.api.sessions.list({ status: 'completed' })).items).toHaveLength(2 * length);
    });

    it('completes once when its last tasks finish together, and then starts the one that waits for it', async () => {
      const { tasks, chains } = hookline.api;
      const ids = ['a', 'b', 'c', 'd'];
      for (const id of ids) await tasks.add({ id, chainId: 'FIRST' });
      await expect(chains.add({ id: 'SECOND', dependsOn: ['FRIST'] })).rejects.toThrow('no chain FRIST');
      await repo.run(['chain', 'add', 'SECOND', '--depends-on', 'FIRST']);
      await tasks.add({ id: 'a', chainId: 'SECOND' });
      expect(await chains.transition('SECOND', 'start')).toMatchObject({ waitsFor: ['FIRST'], events: [] });
      await expect(move('SECOND/a', 'start')).rejects.toThrow('its chain waits for FIRST');

      await Promise.all(ids.map((id) => move(`FIRST/${id}`, 'start', 'submit')));
      await Promise.all(ids.map((id) => move(`FIRST/${id}`, 'approve')));
      await until('the second to start', async () => (await tasks.get('SECOND/a')).status === 'in-progress');
      expect([await count('chain:started', 'FIRST'), await count('chain:completed', 'FIRST')]).toEqual([
        1, 1,
      ]);
    });

    it("runs its own hooks and its tasks', logged like any other, and takes none from a hook's token", async () => {
      const { tasks, chains } = hookline.api;
      const say = (content: string) => [{ type: 'post_message', target: 'own', content }];
      await expect(chains.add({ id: 'OWN', hooks: { onSubmit: say('x') } })).rejects.toThrow(
        'unknown key "onSubmit"',
      );
      await chains.add({
        id: 'OWN',
        metadata: { team: 'red' },
        hooks: { onComplete: say('{{chain.metadata.team}} is done') },
      });
      repo.write(
        'a.md',
        `---\nsize: L\nhooks:\n  onSubmit: ${JSON.stringify(say('{{task.title}} is {{task.metadata.size}}'))}\n  onStart: [{ type: command, command: hookline task add OWN/b --file a.md }]\n---\n# Task: Form\n`,
      );
      await repo.run(['task', 'add', 'OWN/a', '--file', 'a.md']);
      await hookline.api.emit({
        type: 'task:submitted',
        data: { hooks: [{ id: 'x', name: 'x', actions: [] }] },
      });
      await move('OWN/a', 'start', 'submit', 'approve');
      await hookline.idle();

      const said = (await hookline.api.messages.list('own')).items.map(({ content }) => content);
      expect(said.sort()).toEqual(['Form is L', 'red is done']);
      expect(await hookline.executions('task:OWN/a.onStart')).toMatchObject([
        { error: expect.stringContaining('cannot attach hooks') },
      ]);
      expect(await tasks.get('OWN/a')).toMatchObject({
        body: '# Task: Form\n',
        hooks: { onSubmit: [{ type: 'post_message' }] },
      });
      await expect(hookline.executions('x')).rejects.toThrow('there is no hook');
    });

    it('is imported with its tasks, firing nothing, as often as one likes, with what cannot be read listed', async () => {
      const tree = {
        '.chains/OLD-1.json':
          '\ufeff{ "chainId": "OLD-1", "title": "One", "dependsOn": "OLD-2", "taskOrder": ["z", "10"], "type": "design" }',
        '.chains/OLD-2.json': '{ "id": "OLD-2", "dependsOn": "ARCHIVED" }',
        'todo/OLD-1/10.md': '# Task: Ten\r\n\r\n**Status**: done  \r\n**Type**: impl  \r\n',
        'todo/OLD-1/9.md': '',
        'In Progress/OLD-1/z.md': '---\nhooks: { onSubmit: [{ type: command, command: "true" }] }\n---\n',
        'done/loose.md': '**Chain**: OLD-2  \n',
        'todo/OLD-1/bad.md': '---\nhooks:\n  onSubmit: [{ type: comand }]\n---\n',
        'someday/x.md': '',
      };
      for (const [path, content] of Object.entries(tree)) repo.write(`docs/tasks/${path}`, content);
      const first = await repo.run(['task', 'import', 'docs/tasks']);
      expect([first.exitCode, ...first.stdout.split('\n')]).toEqual([
        1,
        expect.stringContaining('someday/x.md:1:1 the folder "someday" is not a status'),
        expect.stringContaining('bad.md:3:22 unknown action type "comand"'),
        expect.stringContaining('OLD-2.json:1:1 warning: it will not wait for ARCHIVED'),
        'Imported 4 tasks and 2 chains.',
      ]);
      expect((await repo.run(['task', 'import', 'docs/tasks'])).stdout).toContain(
        'Imported 0 tasks and 0 chains. Hookline already had 4',
      );

      expect(await hookline.api.chains.get('OLD-1')).toMatchObject({
        ...{ title: 'One', status: 'in-progress', dependsOn: ['OLD-2'], metadata: { type: 'design' } },
        tasks: [
          { id: 'z' },
          { id: '10', title: 'Ten', status: 'todo', metadata: { type: 'impl' } },
          { id: '9' },
        ],
      });
      await move('OLD-1/z', 'submit');
      await hookline.idle();
      expect(await hookline.executions('nosy')).toMatchObject([{ eventType: 'task:submitted' }]);
      expect(await hookline.executions('task:OLD-1/z.onSubmit')).toMatchObject([{ status: 'succeeded' }]);
    });
  });

  it('lists an agent that left its task, and the rejection that blocks one, also in status', async () => {
    await hookline.api.tasks.add({ id: 'a', chainId: 'IDLE' });
    await move('IDLE/a', 'start');
    await hookline.needsYou('Task IDLE/a: its idle session ended without moving it');
    expect((await hookline.api.events.list({ type: 'session:abandoned' })).items).toMatchObject([
      { subject: 'IDLE/a', source: 'hookline/hook-dispatcher' },
    ]);

    await hookline.api.tasks.add({ id: 'hard' });
    await move('hard', 'start', 'submit', 'reject', 'submit', 'reject', 'submit');
    expect((await repo.run(['task', 'reject', 'hard'])).stdout).toBe(
      'Task hard is blocked, after 3 rejections.',
    );
    await hookline.needsYou(/Task hard is blocked.*limit of 3/);
    await until('status to list both', async () =>
      /Needs you\n.*Task hard is blocked.*IDLE\/a: its idle session ended/s.test(
        (await repo.run(['status'])).stdout,
      ),
    );
  });

  describe('a workflow', () => {
    it('briefs the agent of its first stage, whose chain joins it, and who can ask for approval but not give it', async () => {
      expect(await repo.run(['workflow', 'start', 'ship'])).toMatchObject({
        exitCode: 2,
        stderr: expect.stringContaining('--var domain=VALUE'),
      });
      await repo.run([
        'workflow',
        'start',
        'ship',
        '--request',
        'R-1',
        '--var',
        'domain=core',
        '--input',
        'Add {{login}}',
      ]);
      await hookline.needsYou('WF-1, in stage plan: Good plan?');
      expect(repo.read('prompt.txt')).toMatch(
        /^Plan R-1 for core\..*Add \{\{login\}\}.*hookline chain add.*request-approval WF-1/s,
      );
      expect(repo.read('refused.txt')).toContain('only a person can approve');
      expect(await hookline.api.chains.get('plan-WF-1')).toMatchObject({
        workflowId: 'WF-1',
        requestId: 'R-1',
      });
      const { needsYou } = await hookline.api.status();
      expect(needsYou.find(({ subject }) => subject === 'WF-1')).toMatchObject({
        text: 'Workflow WF-1, in stage plan: Good plan?',
        remedy: { kind: 'move-workflow', verb: 'approve', id: 'WF-1' },
        command: 'hookline workflow approve WF-1',
      });
    });

    it('keeps the template that it started with, and does not move while paused', async () => {
      await hookline.define('workflows/ship.yaml', 'name: ship\nversion: 2\nstages: [{ name: only }]');
      expect((await repo.run(['workflow', 'approve', 'WF-1', '--wait'])).stdout).toMatch(
        /✓ ship\/build.onEnter.*0 of 1 tasks done/s,
      );
      await hookline.api.workflows.transition('WF-1', 'pause');
      await move('plan-WF-1/t', 'submit', 'approve');
      expect(await hookline.api.workflows.start({ template: 'ship' })).toMatchObject({
        id: 'WF-2',
        status: 'completed',
      });
      await expect(hookline.api.workflows.transition('WF-1', 'advance')).rejects.toThrow('it is paused');
      await hookline.idle();
      expect((await repo.run(['workflow', 'show', 'WF-1'])).stdout).toMatch(
        /version 1.*✓ plan .* by Zoë Tester\n▸ build.*· verify.*it is paused/s,
      );
    });

    it('holds at failing checks, runs them all again on advance, and can be sent back', async () => {
      expect(await repo.run(['workflow', 'resume', 'WF-1', '--wait'])).toMatchObject({
        exitCode: 1,
        stdout: expect.stringContaining('verification ended as failed'),
      });
      await hookline.needsYou('WF-1, in stage verify: verification ended as failed');
      repo.write('green', '');
      expect(await repo.run(['workflow', 'advance', 'WF-1', '--wait'])).toMatchObject({
        exitCode: 0,
        stdout: expect.stringContaining('in stage accept'),
      });
      await repo.run(['workflow', 'reject', 'WF-1', '--to', 'verify', '--reason', 'once more', '--wait']);
      expect(repo.lines('WF-1.log')).toEqual(['0 plan', 'built plan-WF-1', 'check', 'check', 'check']);
    });

    it('stays in its stage when onExit fails, and resumes at the failed action', async () => {
      await hookline.api.workflows.transition('WF-1', 'approve', { stage: 'accept' });
      await reaches('WF-1', ({ waiting }) => waiting?.for === 'retry');
      repo.write('signed', '');
      expect((await repo.run(['workflow', 'advance', 'WF-1', '--wait'])).stdout).toContain(
        'Workflow WF-1 is completed.',
      );
      expect(repo.lines('WF-1.log').slice(5)).toEqual(['accepted']);
      expect((await hookline.api.workflows.list({ status: 'completed' })).items).toHaveLength(2);
    });

    it("stops its stage's agent when it is discarded", async () => {
      await hookline.api.workflows.start({ template: 'ponder', id: 'idea' });
      const { waiting } = await reaches(
        'idea',
        (workflow) => workflow.waiting?.reason === 'its slow agent is running',
      );
      expect(await hookline.api.workflows.transition('idea', 'discard')).toMatchObject({
        status: 'discarded',
      });
      await until(
        'its end',
        async () => (await hookline.api.sessions.get(waiting?.sessionId ?? '')).status === 'cancelled',
      );
      await expect(hookline.api.chains.add({ id: 'late', workflowId: 'idea' })).rejects.toThrow(
        'it is discarded',
      );
    });

    it('lets its failed step be retried, until it is cancelled', async () => {
      const { workflows, executions } = hookline.api;
      await workflows.start({ template: 'release', id: 'dropped' });
      const isHeld = ({ waiting }: WorkflowDetail) => waiting?.for === 'retry';
      const id = (await reaches('dropped', isHeld)).waiting?.executionId ?? '';
      await executions.retry(id);
      await reaches('dropped', isHeld);
      await workflows.transition('dropped', 'cancel');
      await expect(executions.retry(id)).rejects.toThrow('workflow dropped is cancelled');
      expect(await executions.get(id)).toMatchObject({ status: 'failed', actions: [{ attempts: 2 }] });
    });

    it('neither repeats nor skips an action when every process is killed in a change of stage @slow', async () => {
      await hookline.api.workflows.start({ template: 'relay', id: 'relay' });
      await until('the second action', () => repo.has('busy'));
      await hookline.crashAll();
      await hookline.needsYou('relay, in stage a: onExit ended as interrupted');
      repo.write('resumed', '');
      await hookline.api.workflows.transition('relay', 'advance');
      await reaches('relay', ({ status }) => status === 'completed');
      expect(repo.lines('relay.log')).toEqual(['1', '2', '3', '4']);
      expect(await count('workflow:stalled', 'relay')).toBe(1);
    });
  });
});
