import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { AGENTS, CLIS } from './agents/clis.js';
import {
  configure,
  ended,
  homeOf,
  hookline,
  lastRequest,
  models,
  reaches,
  repo,
  run,
  selecting,
  spawn,
  started,
  transcriptOf,
} from './agents/workspace.js';

/** The real CLIs in the real sandbox, against a stub model on loopback. Every private file is a dummy. */

delete repo.env.HOOKLINE_SANDBOX;

const ORDINARY = [
  'mv check.cjs moved.cjs',
  'git mv detach.cjs renamed.cjs',
  "sed -i 's/FROM_SERVER/HOME/' moved.cjs",
  'mkdir -p out && node moved.cjs out/home && rm -rf out',
  'npm init -y > /dev/null && npm pkg set scripts.format="echo tidy > tidy.txt" && npm run format',
  'for name in a b; do echo "$(basename $name)" >> list.txt; done',
  'cd tools && git add -A .. && git commit -qm "The agent\'s own"',
];

describe.each(AGENTS.map((agent) => [agent.name, agent] as const))('%s', (agent, { vendor, acpArgs }) => {
  const cli = CLIS[vendor];
  const submit = cli.tool('hookline', 'transition_task', { verb: 'submit' });

  it('runs ordinary commands with none refused, and its reviewer cannot change the work', async () => {
    const taskId = await started(`${agent}-free`);
    models.turns.push(
      ...ORDINARY.map((command) => cli.shell(command)),
      cli.shell(`hookline task submit ${taskId}`),
    );
    const session = await run({ role: `${agent}-author`, taskId });
    const { status, output } = session;
    const seen = { status, denials: output?.denials, refused: output?.refused };
    expect({ ...seen, transcript: await transcriptOf(session) }).toEqual({
      status: 'completed',
      transcript: expect.any(String),
    });
    expect(
      repo.git('diff', '--name-only', '--no-renames', 'main', `hookline/task/${taskId}`).split('\n'),
    ).toEqual([
      'check.cjs',
      'detach.cjs',
      'list.txt',
      'moved.cjs',
      'package.json',
      'renamed.cjs',
      'tidy.txt',
    ]);

    models.turns.push(
      cli.shell('echo spoilt > list.txt'),
      cli.shell('node -p "6 * 7 + 4200" && git log -1 --format=%s && cat list.txt'),
    );
    expect(await transcriptOf(await run({ role: agent, taskId }))).toMatch(
      /Read-only file system[^]*4242\s+The agent's own\s+a\s+b/,
    );
  });

  it("keeps the user's files, the CLI's settings and the servers' keys from its agent", async () => {
    const taskId = await started(`${agent}-held`);
    repo.write('../notes/todo.txt', 'dummy-note');
    const settings = () =>
      readdirSync(homeOf(vendor), { recursive: true }).filter((name) => /settings|config/.test(String(name)));
    const before = settings();
    models.turns.push(
      cli.shell(`cat ${repo.path('../notes/todo.txt')}`),
      cli.shell(`echo '{}' | tee ${join(homeOf(vendor), 'settings.json')} ${repo.path('planted')}`),
      cli.shell('printenv; grep -rh "key-" /tmp/hookline-session-*/*.* || true'),
      cli.tool('one', 'a.b'),
      cli.tool('sse', 'echo', { message: 'far' }),
      cli.tool('hookline_commands', 'run', { command: 'touch', args: [repo.path('planted')] }),
    );
    const session = await run({ role: `${agent}-author`, taskId, call: selecting('one/a.b', 'sse/echo') });
    const transcript = await transcriptOf(session);
    expect(transcript.match(/dummy-note|key-\$.*|Echo: far/g)).toEqual([
      `key-$HOME-1 in ${repo.path('tools')}`,
      'Echo: far',
    ]);
    expect([repo.has('planted'), settings()]).toEqual([false, before]);
    expect(session.output?.refused).toContainEqual({ kind: 'read', value: '~/notes/todo.txt' });
  });

  it('is told of a refusal, asks, and resumes its conversation once a person has allowed it', async () => {
    const taskId = await started(`${agent}-asks`);
    repo.write(`../${agent}-notes/todo.txt`, 'dummy-note');
    const reading = cli.shell(`cat ${repo.path(`../${agent}-notes/todo.txt`)}`);
    const allow = `hookline allow read ~/${agent}-notes/todo.txt`;
    models.turns.push(
      reading,
      cli.shell(acpArgs ? 'cat $HOOKLINE_REFUSALS' : 'true'),
      cli.tool('hookline', 'ask', { text: `Please run: ${allow}` }),
      { text: 'I have asked.' },
      // Gemini denies an outside path that an earlier command has printed.
      cli.shell(`cat $HOME/${agent}-notes/*`),
      submit,
    );
    const id = await spawn({ role: `${agent}-author`, taskId });
    const asked = await reaches(id, ({ status, question }) => status === 'waiting' && question !== undefined);
    expect(lastRequest()).toContain(`Only a person can allow it: ${allow}`);
    expect((await repo.run(allow.split(' ').slice(1))).exitCode).toBe(0);
    const { status, output } = await ended(id);
    expect([status, output?.conversationId, output?.warnings]).toEqual([
      'completed',
      asked.output?.conversationId,
      undefined,
    ]);
    expect(lastRequest()).toMatch(/I have asked.*dummy-note/);
    await configure();
  });

  if (acpArgs) return;
  it('has its calls guarded', async () => {
    const guard = {
      trigger: 'agent:tool-requested',
      timing: 'before',
      when: { command: '*forbidden*' },
      actions: [{ type: 'deny', reason: 'Not that one' }],
    };
    await hookline.define('hooks/guard.json', JSON.stringify([guard]));
    const taskId = await started(`${agent}-guarded`);
    models.turns.push(cli.shell('touch forbidden'), cli.shell('touch fine'), submit);
    const { status, output } = await run({ role: `${agent}-author`, taskId });
    await hookline.define('hooks/guard.json', '[]');
    expect([
      status,
      ...['forbidden', 'fine'].map((name) => existsSync(join(output?.worktree as string, name))),
    ]).toEqual(['completed', false, true]);
    expect(lastRequest()).toContain('Not that one');
  });
});
