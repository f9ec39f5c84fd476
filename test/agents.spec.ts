import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { StdioServerParameters } from '@modelcontextprotocol/client/stdio';
import { describe, expect, it } from '@jest/globals';
import { inEachMode } from './harness/in-each-mode.js';
import { mcpClient } from './harness/mcp-client.js';
import { waitFor } from './harness/processes.js';
import { BIN } from './harness/repository.js';
import { sessionsOf } from './harness/sessions.js';
import { until } from './harness/until.js';

/** No model can run here. This stands in for Claude Code at its stdout, and for everything else the agents are scripts. */
const FAKE_CLAUDE = String.raw`
prompt=$(cat); echo "$@" > argv.txt; printf %s "$prompt" > stdin.txt
echo '{"type":"assistant","message":{"content":[{"type":"text","text":"Using '"$KEY"'"}]}}'
echo 'not JSON'
case $prompt in
  *pause*) ${waitFor('go')};;
  *mute*) exit 0;;
  *broke*) echo '{"type":"result","subtype":"success","is_error":true,"result":"The request was malformed"}'; exit 0;;
esac
echo '{"type":"result","subtype":"success","result":"Fine.","total_cost_usd":0.75,"usage":{"input_tokens":9,"output_tokens":4},"permission_denials":[{"tool_name":"Edit","tool_input":{}}]}'
`;

const CONFIG = `
defaultRunner: claude
secrets: [KEY]
inheritEnv: [KEY]
limits: { agentStarts: 3, agentCost: 1 }
worktree: { setup: "echo {{taskId}} >> setup.log", copy: [.env] }
runners:
  claude: { command: [sh, fake-claude.sh] }
  copilot: { command: [no-such-copilot] }
  shell: { command: [sh, -c, 'eval "$(head -n 1)"'] }
  echo: { command: [cat] }
roles:
  shell: { runner: shell }
  builder: { runner: shell, worktree: true }
  quiet: { runner: shell, stallTimeout: 1s }
  critic: { agent: "local:critic", model: big, permissions: edit, allowTools: ["Bash(npm test)"] }
`;

const HOOKS = `
hooks:
  - { trigger: call:slash, actions: [{ type: agent, command: "/speckit.clarify {specId}", runner: echo }] }
  - trigger: call:local
    action: { type: custom, parameters: { agentId: "local:critic", agentName: critic, arguments: "PR #{prNumber} $&", cliOptions: { modelId: small, maxTokens: 9 } } }
  - { trigger: call:legacy, actions: [{ type: custom, agentName: helper, arguments: now, runner: echo }] }
  - { trigger: call:absent, actions: [{ type: custom, agentId: "local:crtic" }] }
  - { trigger: call:copilot, actions: [{ type: custom, agentId: "background:copilot" }] }
  - { trigger: call:flaky, actions: [{ type: spawn_agent, role: shell, prompt: "test -e twice || { touch twice; false; }", wait: true, retry: { attempts: 2, backoff: 0 } }] }
  - { trigger: fan:out, actions: [${Array(5).fill('{ type: spawn_agent, role: shell, prompt: "true" }').join()}] }
  - { trigger: spend:much, actions: [${Array(3).fill('{ type: agent, command: Spend }').join()}] }
  - { trigger: task:submit, timing: before, when: { chainId: TREES }, actions: [{ type: command, command: "test -e work.txt && echo {{task.branch}} > ../{{taskId}}.guarded" }] }
  - { trigger: task:submit, when: { chainId: TREES }, actions: [{ type: file_move, from: note.md, to: moved/ }] }
`;

const files = {
  '.hookline/config.yaml': CONFIG,
  '.hookline/hooks.yaml': HOOKS,
  '.hookline/workflows/gated.yaml':
    'stages: [{ name: ask, gate: { type: human_approval, agentTriggered: true } }]',
  '.github/agents/critic.agent.md': '---\ndescription: Finds fault\n---\nCriticise $ARGUMENTS, kindly.\n',
  '.gitignore': '.env\nsetup.log\n',
  '.env': 'PORT=1',
  'note.md': '',
  'fake-claude.sh': FAKE_CLAUDE,
};

inEachMode({ quickly: 'embedded', files, env: { KEY: 'sk-very-secret' } }, (hookline) => {
  const { repo } = hookline;
  const { spawn, ended, run } = sessionsOf(hookline);

  describe('a session', () => {
    it('streams its transcript as it runs, and records its answer, cost and denials, but no secret', async () => {
      const id = await spawn({ role: 'critic', prompt: 'pause' });
      const logs = repo.launch(['sessions', 'logs', id, '--follow']);
      await logs.says(/Using \*\*\*\nnot JSON/);
      repo.write('go', '');
      expect([await logs.exited, logs.stdout]).toEqual([0, expect.stringMatching(/denied: Edit \{\}\n$/)]);
      expect(await ended(id)).toMatchObject({
        status: 'completed',
        output: {
          stdout: 'Fine.',
          usage: { inputTokens: 9, outputTokens: 4, costUsd: 0.75 },
          denials: ['Edit {}'],
        },
      });
      expect(repo.read('argv.txt')).toMatch(/acceptEdits.*--allowedTools=Bash\(npm test\) --model=big/);
      expect(repo.read('stdin.txt')).toMatch(/^Criticise , kindly.\s+pause/);
      expect(JSON.stringify(await hookline.api.events.list({ limit: 1000 }))).not.toContain('sk-very');
    });

    it('makes the report and status say "at least" until it has reported its cost', async () => {
      const { api } = hookline;
      const totals = async () =>
        [await api.report(), await api.status()].map(({ costIsPartial }) => costIsPartial);
      rmSync(repo.path('go'), { force: true });
      const id = await spawn({ role: 'slow', prompt: 'pause' });
      await until('it to run', async () => (await api.sessions.get(id)).status === 'running');
      expect(await totals()).toEqual([true, true]);
      expect((await api.report()).costs.byRole).toContainEqual({
        name: 'slow',
        cost: 0,
        costIsPartial: true,
      });
      repo.write('go', '');
      await ended(id);
      expect(await totals()).toEqual([false, false]);
    });

    it.each([
      ['critic', 'broke', 'The request was malformed'],
      ['critic', 'mute', 'it exited without a result'],
      ['quiet', `echo hello; ${waitFor('never')}`, 'it stalled: no output for 1s'],
    ])('of a %s that is told "%s" fails: %s', async (role, prompt, error) => {
      expect(await run({ role, prompt })).toMatchObject({ status: 'failed', error });
    });

    it('tells its agent the task and the role', async () => {
      await hookline.api.tasks.add({ id: 'told', chainId: 'ENV' });
      const prompt = 'echo "$HOOKLINE_TASK $HOOKLINE_ROLE"';
      expect((await run({ role: 'shell', taskId: 'told', prompt })).output?.stdout).toBe('ENV/told shell');
    });

    it('is started anew when the action that waited for it is retried', async () => {
      expect(await hookline.fire('call:flaky')).toMatchObject({
        status: 'succeeded',
        actions: [{ attempts: 2 }],
      });
    });

    it('is cancelled if its task is done before its role has a runner', async () => {
      await hookline.define('config.yaml', CONFIG.replace('defaultRunner: claude', ''));
      await hookline.api.tasks.add({ id: 'by-hand' });
      const id = await spawn({ role: 'nobody', taskId: 'by-hand' });
      for (const verb of ['start', 'submit', 'approve'] as const)
        await hookline.api.tasks.transition('by-hand', verb);
      expect(await ended(id)).toMatchObject({ status: 'cancelled' });
      await hookline.define('config.yaml', CONFIG);
    });
  });

  describe('an action that calls an agent', () => {
    const answerTo = async (type: string) =>
      (await hookline.fire(type, { specId: '007', prNumber: 12 })).actions[0];

    it("gives it its file, its arguments and the trigger's context, and logs the answer", async () => {
      expect(await answerTo('call:local')).toMatchObject({
        type: 'custom',
        output: { answer: 'Fine.', warnings: [expect.stringContaining('maxTokens')] },
      });
      expect(repo.read('stdin.txt')).toMatch(
        /^Criticise PR #12 \$&, kindly.*"specId": "007".*Print your answer/s,
      );
      expect(repo.read('argv.txt')).toMatch(/dontAsk.*--model=small/);
    });

    it('passes on a slash command or a mention that no file stands for, and follows files as they come', async () => {
      expect((await answerTo('call:legacy'))?.output?.answer).toMatch(/^@helper now\n/);
      expect((await answerTo('call:slash'))?.output?.answer).toMatch(/^\/speckit.clarify 007\n/);
      await hookline.define('../.claude/agents/speckit.clarify.md', 'Clarify this:');
      expect((await answerTo('call:slash'))?.output?.answer).toMatch(/^Clarify this:\s+007\n/);
    });

    it('fails with what to install, as agents list and doctor say in advance', async () => {
      const install =
        'the program "no-such-copilot" was not found; install it with "npm install --global @github/copilot"';
      expect((await answerTo('call:copilot'))?.error).toContain(`missing dependency: ${install}`);
      expect((await answerTo('call:absent'))?.error).toContain(
        'missing dependency: there is no agent local:crtic; did you mean "critic"?',
      );
      expect((await hookline.api.agents.list()).items).toEqual(
        expect.arrayContaining([
          expect.objectContaining({ id: 'local:critic', available: true, description: 'Finds fault' }),
          expect.objectContaining({ id: 'local:speckit.clarify' }),
          expect.objectContaining({ id: 'background:copilot', available: false, reason: install }),
        ]),
      );
      const { exitCode, stdout } = await repo.run(['doctor']);
      expect([
        exitCode,
        ...stdout.split('\n').flatMap((line) => /^✗ ([^:]+(:\w+)?)/.exec(line)?.[1] ?? []),
      ]).toEqual([...[1, 'secret KEY', 'worktrees', 'agent crtic', 'runner copilot']]);
    });
  });

  describe('the budget of a root event', () => {
    const held = async () => (await hookline.api.sessions.list({ status: 'held' })).items;

    it('holds the sessions past its starts, through a restart, until a person releases them', async () => {
      const root = await hookline.api.emit({ type: 'fan:out' });
      const count = async (type: string) =>
        (await hookline.api.events.list({ type })).items.filter(
          ({ correlationid }) => correlationid === root.id,
        ).length;
      await until(
        'three to run and two to be held',
        async () => (await count('session:completed')) === 3 && (await held()).length === 2,
      );
      expect(await hookline.needsYou('has started 3 agents')).toMatchObject({ kind: 'budget' });
      await hookline.running('hook-dispatcher').stop();
      await hookline.serve(hookline.mode === 'embedded' ? 'up' : 'hook-dispatcher');

      const [first] = await held();
      expect((await repo.run(['status'])).stdout).toContain(`hookline sessions release ${first?.sessionId}`);
      expect(await count('session:started')).toBe(3);
      expect((await repo.run(['sessions', 'release', first?.sessionId ?? ''])).exitCode).toBe(0);
      await until('all five', async () => (await count('session:completed')) === 5);
    });

    it('holds them past its cost', async () => {
      const event = await hookline.api.emit({ type: 'spend:much' });
      const session = await until('the third to be held', async () => (await held())[0]);
      expect(session.waiting).toContain('have cost $1.50');
      await hookline.api.sessions.release(session.sessionId);
      expect(await hookline.settled(event)).toMatchObject([{ status: 'succeeded' }]);
    });
  });

  describe('hookline mcp', () => {
    it('lets a spawned agent move tasks, within what its token allows', async () => {
      const { tasks, messages, workflows } = hookline.api;
      await tasks.add({ id: 'a', chainId: 'MCP', body: 'Do it.' });
      await workflows.start({ template: 'gated', id: 'gated' });
      await messages.post('shell', { content: 'for the prompt' });
      const id = await spawn({
        role: 'shell',
        taskId: 'a',
        chainId: 'MCP',
        prompt: `cp "$HOOKLINE_MCP_CONFIG" handed.json; touch handed; ${waitFor('leave')}`,
      });
      await until('the agent', () => repo.has('handed'));
      const server = (
        JSON.parse(repo.read('handed.json')) as { mcpServers: { hookline: StdioServerParameters } }
      ).mcpServers.hookline;
      const { client, call } = await mcpClient(server);

      expect(await call('get_task')).toMatchObject({ body: 'Do it.' });
      await call('add_chain', { id: 'MORE', dependsOn: ['MCP'] });
      await call('add_task', { id: 'b', chainId: 'MORE' });
      for (const verb of ['start', 'submit']) await call('transition_task', { verb });
      await expect(call('transition_task', { verb: 'approve' })).rejects.toThrow(
        'this session submitted that work',
      );
      await expect(call('add_task', { id: 'c', hooks: {} })).rejects.toThrow('hooks');
      expect(await call('request_approval', { workflowId: 'gated' })).toMatchObject({
        waiting: { for: 'approval' },
      });
      expect(await call('emit_event', { type: 'docs:stale' })).toMatchObject({ type: 'docs:stale' });

      await messages.post('shell', { content: 'while it runs' });
      expect([await call('read_inbox'), await call('read_inbox')]).toMatchObject([
        { messages: [{ content: 'while it runs' }] },
        { messages: [] },
      ]);
      await client.close();

      const post = async (path: string, body: object) => {
        const headers = {
          authorization: `Bearer ${server.env?.HOOKLINE_TOKEN}`,
          'content-type': 'application/json',
        };
        return (
          await fetch(`${hookline.api.connection.url}/v1/${path}`, {
            method: 'POST',
            headers,
            body: JSON.stringify(body),
          })
        ).status;
      };
      expect(
        await Promise.all([
          post('events', [{ type: 'ok:fine' }, { type: 'Task.Approve' }]),
          post('workflows/gated/approve', {}),
          post('tasks', { id: 'c', hooks: { onStart: [] } }),
          post('sessions', { role: 'shell', call: { permissions: 'all' } }),
          post('sessions/control/inbox', {}),
        ]),
      ).toEqual([403, 403, 403, 403, 403]);

      await messages.post(id, { content: 'never read' });
      repo.write('leave', '');
      await ended(id);
      const next = await run({ role: 'shell', taskId: 'a', chainId: 'MCP', prompt: 'true' });
      const [prompt] = (await hookline.api.sessions.transcript(next.sessionId)).items;
      expect(/Unread messages\s+(.*)\s+## How/s.exec(prompt?.text ?? '')?.[1]?.trim()).toBe(
        '- unknown: never read',
      );
    });

    it('serves an agent that a person started, in a role', async () => {
      const env = repo.env as Record<string, string>;
      const { client, call } = await mcpClient({
        command: process.execPath,
        args: [BIN, 'mcp', '--role', 'Review'],
        cwd: repo.root,
        env,
      });
      await call('post_message', { target: 'review', content: 'a note to self' });
      expect(await call('read_inbox')).toMatchObject({ messages: [{ from: 'review' }] });
      await expect(call('get_task')).rejects.toThrow('you have no task of your own');
      await expect(call('emit_event', { type: 'task:approved' })).rejects.toThrow('an agent cannot emit');
      await call('transition_task', { verb: 'approve', taskId: 'MCP/a' });
      await client.close();
      await until(
        'the chain that it added',
        async () => (await hookline.api.tasks.get('MORE/b')).status === 'in-progress',
      );
    });
  });

  describe('worktrees', () => {
    const ids = Array.from({ length: 13 }, (_, n) => `t${n}`);
    const folder = (id: string) => `${repo.root}.worktrees/tasks/TREES/${id}`;
    const build = (taskId: string, prompt: string, role = 'builder') =>
      run({ role, taskId, chainId: 'TREES', prompt });
    const finish = async (id: string) => {
      for (const verb of ['start', 'submit', 'approve'] as const)
        await hookline.api.tasks.transition(`TREES/${id}`, verb);
    };

    it("are made for thirteen sessions at once, each on its own branch from its chain's, and prepared once", async () => {
      repo.git('add', '--all');
      repo.git('commit', '--quiet', '--message', 'base');
      for (const id of ids) await hookline.api.tasks.add({ id, chainId: 'TREES' });
      const sessions = await Promise.all(
        ids.map((id) =>
          build(id, `cat .env; echo ${id} > work.txt; git add --all; git commit --quiet --message ${id}`),
        ),
      );
      expect(sessions).toMatchObject(
        ids.map((id) => ({
          status: 'completed',
          output: { stdout: 'PORT=1', branch: `hookline/tasks/TREES/${id}` },
        })),
      );
      expect((await build('t0', 'cat setup.log work.txt', 'shell')).output?.stdout).toBe('t0\nt0');
      expect([repo.git('status', '--short'), repo.git('log', '--format=%s', 'hookline/chain/TREES')]).toEqual(
        ['', 'base'],
      );
    });

    it('run guards and commands, and go once merged and clean, but never with work in them', async () => {
      await build('t1', 'touch uncommitted.txt');
      for (const id of ['t1', 't2', 't3']) await finish(id);
      expect([readFileSync(`${folder('t1')}.guarded`, 'utf8'), repo.has('moved/note.md')]).toEqual([
        'hookline/tasks/TREES/t1\n',
        true,
      ]);
      for (const id of ['t1', 't3', 't4']) repo.git('branch', `merged-${id}`, `hookline/tasks/TREES/${id}`);

      await until('the clean one to go', () => !existsSync(folder('t3')));
      await finish('t4');
      await until('a later sweep', () => !existsSync(folder('t4')));
      expect([join(folder('t1'), 'uncommitted.txt'), folder('t2'), folder('t5')].map(existsSync)).toEqual([
        true,
        true,
        true,
      ]);
      expect(repo.git('branch', '--list', '*/t3')).toBe('');

      await until('doctor to say why', async () =>
        /✗ worktree of TREES\/t1: .*uncommitted\.txt/.test((await repo.run(['doctor'])).stdout),
      );
      rmSync(join(folder('t1'), 'uncommitted.txt'));
      repo.git('branch', 'later/t2', 'hookline/tasks/TREES/t2');
      await until('both to go', () => !existsSync(folder('t1')) && !existsSync(folder('t2')));
    });

    it("are made for a guard that comes while the task's session is still waiting", async () => {
      await hookline.define(
        'config.yaml',
        `${CONFIG.replace('defaultRunner: claude', '')}  idle: { worktree: true }`,
      );
      const id = await spawn({ role: 'idle', taskId: 'early', chainId: 'TREES' });
      await hookline.api.tasks.add({ id: 'early', chainId: 'TREES' });
      repo.write('work.txt', 'in the main checkout');
      await expect(finish('early')).rejects.toThrow('exited with code 1');
      expect(existsSync(join(folder('early'), 'setup.log'))).toBe(true);
      await hookline.api.sessions.cancel(id);
      await hookline.define('config.yaml', CONFIG);
    });

    it('fail their session and their guards when they vanish, and come back with the next session', async () => {
      const id = await spawn({
        role: 'builder',
        taskId: 't5',
        chainId: 'TREES',
        prompt: `touch ../running; ${waitFor('never')}`,
      });
      await until('the agent', () => existsSync(folder('running')));
      rmSync(folder('t5'), { recursive: true });
      expect(await ended(id)).toMatchObject({
        status: 'failed',
        error: expect.stringContaining('was removed while it ran'),
      });
      await expect(finish('t5')).rejects.toThrow("the task's worktree is gone");
      expect((await build('t5', 'cat work.txt', 'shell')).output?.stdout).toBe('t5');
    });
  });
});
