import { expect, it } from '@jest/globals';
import { collect } from '#sdk';
import { TOKEN } from './harness/deployment.js';
import { inEachMode } from './harness/in-each-mode.js';
import { isRunning } from './harness/processes.js';
import { until } from './harness/until.js';

const SECRET = 'hunter2-"zebra"-$ecret';

const HOOKS = String.raw`
hooks:
  - trigger: run:words
    actions:
      - type: command
        cwd: sub
        env: { GIVEN: "{{value}}" }
        command: printf '[%s]' {{value}} "{{value}}" '{{value}}' "$GIVEN" "$(basename "$PWD")"; cat >&2
  - trigger: run:script
    actions: [{ type: command, command: "sh {{script}}" }]
  - trigger: run:elsewhere
    actions: [{ type: command, command: pwd, cwd: "{{folder}}", retry: 2 }]
  - trigger: run:overtime
    actions: [{ type: command, command: sh tree.sh, timeout: 3s }]
  - trigger: run:secret
    actions:
      - type: command
        command: |
          test {{secrets.API_KEY}} = "$API_KEY" && echo "key=$API_KEY" && echo "$API_KEY" >&2
          hookline messages post leaks "sent $API_KEY"
      - { type: custom, handler: tool, params: { do: leak, key: "{{secrets.API_KEY}}" }, blocking: false }
      - { type: post_message, target: leaks, content: "rendered {{secrets.API_KEY}}" }
  - trigger: run:handler
    actions: [{ type: custom, handler: tool, params: { do: "{{do}}", list: "{{event.data.list}}" } }]
  - trigger: run:stuck-handler
    actions: [{ type: custom, handler: tool, params: { do: spin }, timeout: 3s }]
  - trigger: run:later
    actions: [{ type: custom, handler: later }]
`;

const files = {
  '.hookline/hooks.yaml': HOOKS,
  '.hookline/config.yaml': 'secrets: [API_KEY]',
  '.hookline/handlers/tool.mjs': `
    import { writeFileSync } from 'node:fs';
    export default async (params, context) => {
      if (params.do === 'exit') process.exit(3);
      if (params.do === 'spin') for (writeFileSync('spinner', String(process.pid)); ; );
      if (params.do !== 'leak') return { list: params.list, trigger: context.triggerType, cwd: process.cwd() };
      console.log('logged', params.key, '.'.repeat(50), '\\n', '.'.repeat(50));
      throw new Error('thrown ' + params.key);
    };`,
  'sub/.keep': '',
  'tree.sh': `
    echo started
    sleep 300 & echo $! >> pids
    (trap '' TERM; sleep 300 & echo $! >> pids; wait) & echo $! >> pids
    ${process.platform === 'linux' ? 'setsid' : ''} sleep 300 & echo $! >> pids
    wait`,
  'odd.sh': String.raw`printf 'nul:\000 bytes:\355\240\275 text:\\u0000'`,
  'long.sh': 'echo begin; yes middle | head -c 5000000; echo end',
  'env.sh': 'env; hookline task add from-hook; hookline executions cancel any',
};

inEachMode({ quickly: 'embedded', files, env: { API_KEY: SECRET } }, (hookline) => {
  const { repo } = hookline;
  const script = async (name: string) => (await hookline.fire('run:script', { script: name })).actions[0];

  it('gives a command each value intact as one word, and the event on stdin', async () => {
    const value = `it's "é" & $(touch pwned) \`id\`\n{{taskId}} *`;
    const { actions, eventId } = await hookline.fire('run:words', { value });
    expect(actions[0]?.output?.stdout).toBe(`${`[${value}]`.repeat(4)}[sub]`);
    expect(JSON.parse(actions[0]?.output?.stderr as string)).toMatchObject({
      specversion: '1.0',
      id: eventId,
      data: { value },
    });
    expect(repo.has('sub/pwned')).toBe(false);
  });

  it('keeps a cwd inside the workspace, and does not retry a faulty template', async () => {
    expect(await hookline.fire('run:elsewhere', { folder: '..' })).toMatchObject({
      error: 'command: ".." is outside the workspace',
    });
    expect((await hookline.fire('run:elsewhere', { foldr: 'sub' })).actions).toMatchObject([
      { attempts: 1, error: 'unknown variable "folder"; did you mean "foldr"?' },
    ]);
  });

  it('finishes executions whose data and output hold a NUL or half a surrogate pair, and their neighbours', async () => {
    const odd = { script: 'odd.sh', nul: '\0', half: '\ud83d', text: '\\u0000' };
    const executions = await Promise.all(
      [odd, { script: '/dev/null' }, odd].map((data) => hookline.fire('run:script', data)),
    );
    expect(executions.map(({ status }) => status)).toEqual(['succeeded', 'succeeded', 'succeeded']);
    expect(executions[0]).toMatchObject({
      contextSnapshot: odd,
      actions: [{ output: { stdout: 'nul:\0 bytes:��� text:\\u0000' } }],
    });
  });

  it('keeps the first and last 32 KiB of long output, and says so', async () => {
    const { stdout, truncated } = (await script('long.sh'))?.output as { stdout: string; truncated: boolean };
    expect(stdout).toMatch(/^begin\n.{32762}\n\[… 4934474 bytes cut …\]\n.{32764}end$/s);
    expect(truncated).toBe(true);
  });

  it('kills, at its timeout, every descendant that holds its stdout', async () => {
    expect(await hookline.fire('run:overtime')).toMatchObject({
      status: 'timed-out',
      actions: [{ error: 'timed out after 3s', output: { stdout: 'started' } }],
    });
    expect(repo.lines('pids').map(isRunning)).toEqual([false, false, false, false]);
  });

  it('kills them on a cancel too, before the execution ends', async () => {
    repo.write('pids', '');
    const event = await hookline.api.emit({ type: 'run:script', data: { script: 'tree.sh' } });
    await until('the processes', () => repo.lines('pids').length === 4);
    expect(repo.lines('pids').map(isRunning)).toEqual([true, true, true, true]);
    const [running] = (await hookline.api.events.progress(event.id)).items;
    expect((await repo.run(['executions', 'cancel', running?.executionId ?? ''])).exitCode).toBe(0);
    expect(await hookline.settled(event)).toMatchObject([{ status: 'cancelled' }]);
    expect(repo.lines('pids').map(isRunning)).toEqual([false, false, false, false]);
  });

  it('keeps a declared secret out of events, logs and the API', async () => {
    expect((await hookline.fire('run:secret')).actions).toMatchObject([
      { output: { stdout: 'key=***\nPosted to leaks.', stderr: '***' } },
      { error: 'thrown ***' },
      { status: 'succeeded' },
    ]);
    expect((await hookline.api.messages.list('leaks')).items).toMatchObject([
      { content: 'sent ***' },
      { content: 'rendered ***' },
    ]);
    await until("the handler's log line", () => hookline.logs.includes('logged ***'));
    const everything = [await collect(hookline.api.events.list), await hookline.executions(), hookline.logs];
    expect(JSON.stringify(everything)).not.toContain('zebra');
  });

  it("gives a child a scoped token that ends with it, and none of Hookline's credentials", async () => {
    const { stdout, stderr } = (await script('env.sh'))?.output as { stdout: string; stderr: string };
    expect(stdout).toContain('Added task from-hook');
    expect(stderr).toContain('this needs the admin token');
    expect(stdout).not.toMatch(new RegExp(`${TOKEN}|DATABASE_URL|NATS_URL`));

    const token = /^HOOKLINE_TOKEN=(hls_.*)$/m.exec(stdout)?.[1] ?? '';
    const using = async (given: string) =>
      (await repo.run(['task', 'list'], { env: { HOOKLINE_TOKEN: given } })).stderr;
    expect(await using(token)).toContain('this token ended with the action');
    expect(await using(token.replace('.0.1.', '.0.2.'))).toContain("this is not the server's token");
  });

  it("survives a handler's exit and its endless loop", async () => {
    expect(await hookline.fire('run:handler', { do: 'exit' })).toMatchObject({
      error: expect.stringContaining('exited with code 3'),
    });
    expect(await hookline.fire('run:stuck-handler')).toMatchObject({ status: 'timed-out' });
    await until('the loop to be killed', () => !isRunning(repo.read('spinner')));
    expect((await hookline.fire('run:handler', { do: 'answer', list: [1, 2] })).actions[0]?.output).toEqual({
      list: [1, 2],
      trigger: 'run:handler',
      cwd: repo.root,
    });
  });

  it('waits for a handler that does not exist yet, and follows its edits', async () => {
    const event = await hookline.api.emit({ type: 'run:later' });
    const waiting = await until(
      'a reason',
      async () => (await hookline.api.events.progress(event.id)).items[0]?.waiting,
    );
    expect(waiting).toContain('add .hookline/handlers/later.mjs');
    repo.write('.hookline/handlers/later.mjs', 'export default () => 1');
    expect((await hookline.settled(event))[0]?.actions[0]?.output).toEqual({ result: 1 });
    repo.write('.hookline/handlers/later.mjs', 'export default () => 22');
    expect((await hookline.fire('run:later')).actions[0]?.output).toEqual({ result: 22 });
  });
});
