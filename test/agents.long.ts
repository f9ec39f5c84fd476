import { readdirSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import { parseDocument } from 'yaml';
import { VENDORS } from '#contracts';
import { AGENTS, CLIS } from './agents/clis.js';
import { saveRecording } from './agents/recordings.js';
import {
  configure,
  ended,
  homeOf,
  hookline,
  lastRequest,
  models,
  never,
  reaches,
  repo,
  resetHome,
  run,
  runners,
  SECRET,
  selecting,
  spawn,
  started,
  transcriptOf,
} from './agents/workspace.js';
import { isRunning } from './harness/processes.js';
import { Repository } from './harness/repository.js';
import { until } from './harness/until.js';

/** The real CLIs, run by Hookline against a stub model on loopback. */

/** What Claude Code's default model charges for one of the stub's replies. */
const CLAUDE_REQUEST_USD = 0.00004;

describe.each(AGENTS.map((agent) => [agent.name, agent] as const))('%s', (agent, { vendor, acpArgs }) => {
  const cli = CLIS[vendor];
  const submit = cli.tool('hookline', 'transition_task', { verb: 'submit' });
  const allowed = (command: string, ...args: string[]) =>
    cli.tool('hookline_commands', 'run', { command, args });
  const usedBeforeStop = {
    claude: {
      inputTokens: 10,
      outputTokens: 2,
      costUsd: expect.closeTo(CLAUDE_REQUEST_USD, 6),
      partial: true,
    },
    copilot: { inputTokens: 10, outputTokens: 2, premiumRequests: 0, partial: true },
    codex: { partial: true },
    gemini: { partial: true },
    'copilot-acp': { inputTokens: 10, outputTokens: 2, partial: true },
    'gemini-acp': { partial: true },
  }[agent];

  it('takes a task to review, and reads a message that comes while it works', async () => {
    const taskId = await started(`${agent}-whole`);
    const post = async () => {
      await hookline.api.messages.post(`${agent}-author`, { content: 'Mind the gap.' });
      return cli.tool('hookline', 'read_inbox');
    };
    const commit = [allowed('git add', '.'), allowed('git commit', '-m', "The agent's own")];
    models.turns.push(cli.shell('touch work.txt'), ...commit, post, submit);
    expect(await run({ role: `${agent}-author`, taskId })).toMatchObject({
      status: 'completed',
      output: { stdout: 'Done.', usage: { inputTokens: 60, outputTokens: 12 } },
    });
    expect(lastRequest()).toMatch(/The body of.*Mind the gap/);
    expect((await hookline.api.tasks.get(taskId)).status).toBe('in-review');
    expect(repo.git('show', '--format=%s', '--name-only', `hookline/task/${taskId}`)).toBe(
      "The agent's own\n\nwork.txt",
    );
  });

  it('is cancelled with all that it has started, and what it used so far counts', async () => {
    models.turns.push(allowed('node detach.cjs', `${agent}.pid`), never);
    const id = await spawn({ role: agent });
    await until('the second request', () => models.requests.length === 2);
    await hookline.api.sessions.cancel(id);
    const { status, output } = await ended(id);
    expect({ status, output }).toMatchObject({
      status: 'cancelled',
      output: { conversationId: expect.any(String), usage: usedBeforeStop },
    });
    expect(repo.lines(`${agent}.pid`).map(isRunning)).toEqual([false]);
  });

  it("runs its role's commands as a reader, in its own environment, and no others", async () => {
    const name = `${agent}.checked`;
    models.turns.push(
      allowed('node check.cjs', name),
      allowed('touch', 'stray'),
      cli.shell('touch stray'),
      cli.shell('printenv'),
    );
    const transcript = await transcriptOf(await run({ role: agent }));
    expect([repo.read(name), repo.has('stray')]).toEqual(['inherited', false]);
    expect(transcript).toContain(`HOOKLINE_ROLE=${agent}`);
    expect(transcript).not.toContain('for-the-action');
  });

  it('has a secret masked in what it passes to a tool', async () => {
    const refused = cli.shell(`touch <<'END' x\n${SECRET}\nEND`);
    models.turns.push(refused, cli.shell(`printenv HOME # ${SECRET}`), allowed('printenv', SECRET));
    const session = await run({ role: agent });
    const shown = `${await transcriptOf(session)}${JSON.stringify(session)}`;
    expect(shown).toContain('printenv HOME # ***');
    // Codex reports nothing for a command that its sandbox refuses.
    expect(/'END' x.{1,3}\*\*\*/s.test(shown)).toBe(vendor !== 'codex');
    expect(shown).not.toContain('very');
  });

  it.each(vendor === 'codex' ? [vendor, 'codex-wrapped'] : [agent])(
    "on the runner %s has each server's tools, with that server's folder and variables, which its shell lacks",
    async (runner) => {
      const echo = cli.tool('http', 'echo', { message: 'far' });
      models.turns.push(cli.tool('one', 'a.b'), cli.tool('two', 'a.b'), echo, cli.shell('printenv'));
      const session = await run({
        role: agent,
        call: { runner, ...selecting('one/a.b', 'two/a.b', 'http/echo') },
      });
      const transcript = await transcriptOf(session);
      expect(transcript.match(/key-.*|Echo: far|FROM_SERVER=\S*/g)).toEqual([
        `key-$HOME-1 in ${repo.path('tools')}`,
        `key-'2' in ${repo.path('tools')}`,
        'Echo: far',
        'FROM_SERVER=inherited',
      ]);
      expect(readdirSync(homeOf(vendor)).filter((name) => name.startsWith('hookline'))).toEqual([]);
    },
  );

  it('has the tools of an SSE server, or refuses that', async () => {
    models.turns.push(cli.tool('sse', 'echo', { message: 'old' }));
    const session = await run({ role: agent, call: selecting('sse/echo') });
    expect(session.error ?? (await transcriptOf(session))).toContain(
      vendor === 'codex' ? 'no SSE transport' : 'Echo: old',
    );
  });

  it.each(['broken', 'locked'])('names the %s server, which does not start', async (server) => {
    const { error, output } = await run({ role: agent, call: selecting(`${server}/any`) });
    expect(JSON.stringify(error ?? output?.warnings)).toMatch(new RegExp(`MCP server.* ${server}`));
  });

  it('has what it used so far counted when it times out', async () => {
    models.turns.push(cli.shell('printenv HOME'), never);
    const { error, output } = await run({ role: `${agent}-hurried` });
    expect(error).toContain('timed out');
    expect(output?.usage).toEqual(usedBeforeStop);
  });

  it('resumes its conversation with the answer to its question, and has each token counted once', async () => {
    const taskId = await started(`${agent}-asks`);
    models.turns.push(
      cli.tool('hookline', 'ask', { text: 'Which colour?' }),
      { text: 'I have asked.' },
      submit,
    );
    const id = await spawn({ role: agent, taskId });
    const asked = await reaches(id, ({ status, question }) => status === 'waiting' && question !== undefined);
    expect((await repo.run(['answer', taskId, 'Teal.'])).exitCode).toBe(0);
    const { status, output } = await ended(id);
    expect({ status, output }).toMatchObject({
      status: 'completed',
      output: { conversationId: asked.output?.conversationId, usage: { inputTokens: 40, outputTokens: 8 } },
    });
    expect(output?.warnings).toBeUndefined();
    expect(lastRequest()).toMatch(/I have asked.*Teal/);
    const prompts = vendor === 'gemini' || acpArgs ? 2 : 1;
    expect(lastRequest().split(`## Task ${taskId}`)).toHaveLength(prompts + 1);
    if (agent === 'copilot') expect(repo.lines(`../${id}.hooked`)).toHaveLength(2);
  });

  it('starts anew with the whole prompt when its conversation is gone', async () => {
    const taskId = await started(`${agent}-forgets`);
    models.turns.push(
      cli.tool('hookline', 'ask', { text: 'Which colour?' }),
      { text: 'I have asked.' },
      submit,
    );
    const id = await spawn({ role: agent, taskId });
    await reaches(id, ({ status, question }) => status === 'waiting' && question !== undefined);
    resetHome(vendor);
    await repo.run(['answer', taskId, 'Teal.']);
    expect(await ended(id)).toMatchObject({
      status: 'completed',
      output: { usage: { inputTokens: 40 }, warnings: [expect.stringContaining('could not be resumed')] },
    });
    expect(lastRequest()).toMatch(/The body of.*Which colour.*Teal/);
  });

  it('is parked at a usage limit, and resumes its conversation after the reset', async () => {
    const resetsAt = Math.ceil(Date.now() / 1000) + 45;
    models.turns.push(cli.shell('printenv FROM_SERVER'));
    models.otherwise = cli.limit(resetsAt);
    const id = await spawn({ role: `${agent}-limited` });
    const parked = await reaches(id, ({ status }) => status !== 'waiting' && status !== 'running', 240_000);
    models.otherwise = { text: 'Done.' };
    // Codex cuts the time to the minute, and Copilot and Gemini tell none.
    const reset = {
      claude: resetsAt * 1000,
      codex: (Math.floor(resetsAt / 60) + 1) * 60_000,
      copilot: undefined,
      gemini: undefined,
    }[vendor];
    expect([parked.status, parked.output?.usageLimit]).toEqual([
      'parked',
      { until: reset && new Date(reset).toISOString() },
    ]);
    const { status, output, completedAt = '' } = await ended(id, 150_000);
    expect(Date.parse(completedAt)).toBeGreaterThan(resetsAt * 1000);
    // Over ACP, Gemini reports no tokens for a turn that ends in an error.
    const usage =
      agent === 'gemini-acp'
        ? { inputTokens: 10, outputTokens: 2, partial: true }
        : { inputTokens: 20, outputTokens: 4 };
    expect({ status, output }).toMatchObject({
      status: 'completed',
      output: { conversationId: parked.output?.conversationId, usage },
    });
    expect(lastRequest()).toMatch(/inherited.*cut short by a usage limit/);
  }, 420_000);

  it('resumes its conversation after Hookline is killed, when its processes are gone', async () => {
    const taskId = await started(`${agent}-killed`);
    const pids = `../${agent}-killed.pid`;
    let survivors: boolean[] = [];
    const look = () => {
      survivors = repo.lines(pids).map(isRunning);
      return Promise.resolve(submit);
    };
    models.turns.push(allowed('node detach.cjs', repo.path(pids)), never, look);
    await spawn({ role: `${agent}-author`, taskId });
    await until('the second request', () => models.requests.length === 2);
    await hookline.crashAll();
    await until('the submit', async () => (await hookline.api.tasks.get(taskId)).status === 'in-review');
    await hookline.idle();
    expect(survivors).toEqual([false]);
    expect(lastRequest()).toMatch(/The body of.*Why you are started again/);
    // Gemini takes a turn that is stopped out of its conversation.
    if (vendor !== 'gemini')
      expect(lastRequest()).toMatch(/It exited with code 0.*Why you are started again/);
  });

  it("lands a task from the starter, whose impl role runs the repository's tests", async () => {
    const project = new Repository().create();
    const test = "node -e \"require('fs').writeFileSync('tested.txt', '')\"";
    project.commit('First', { 'package.json': JSON.stringify({ scripts: { test } }) });
    await project.run(['init']);
    const config = parseDocument(project.read('.hookline/config.yaml'));
    config.set('defaultRunner', agent);
    config.set('runners', { [agent]: runners[agent] });
    project.write('.hookline/config.yaml', config.toString());
    const approve = cli.tool('hookline', 'transition_task', { verb: 'approve' });
    const done = { text: 'Done.' };
    // The reviewer starts while the author ends its turn, so the next two requests come in either order.
    const byRole = () =>
      Promise.resolve(
        /Review task/.test(lastRequest()) && !/"verb\\?":\\?"approve/.test(lastRequest()) ? approve : done,
      );
    models.turns.push(cli.shell('npm test'), submit);
    models.otherwise = byRole;
    const server = project.launch(['up', '--port', '0'], {
      npm_config_offline: 'true',
      npm_config_update_notifier: 'false',
    });
    try {
      await server.says(/is ready at/);
      await project.run(['task', 'add', 'first']);
      await until(
        'the task to land',
        () => project.git('ls-tree', '--name-only', 'main').includes('tested.txt'),
        100_000,
      );
    } finally {
      await server.stop();
      project.destroy();
    }
  }, 180_000);
});

/** With RECORD=1, this saves what the agents print, for the tests that CI runs. */
describe.each(
  AGENTS.filter(({ vendor, acpArgs }) => acpArgs ?? vendor === 'gemini').map(
    ({ name, vendor }) => [name, CLIS[vendor]] as const,
  ),
)('the output of %s', (agent, cli) => {
  const recorded = async (name: string) => {
    const id = await spawn({ role: `${agent}-recorded` });
    const session = await reaches(id, ({ status }) => status !== 'waiting' && status !== 'running', 240_000);
    if (process.env.RECORD) saveRecording(`${agent}-${name}`, repo.read('../printed.jsonl'), repo.root);
    return session;
  };

  it('has calls that are allowed and refused', async () => {
    models.turns.push(
      cli.shell('printenv HOOKLINE_ROLE'),
      cli.shell('touch stray'),
      cli.tool('hookline', 'read_inbox'),
      cli.tool('hookline_commands', 'run', { command: 'printenv', args: ['HOOKLINE_ROLE'] }),
    );
    expect((await recorded('calls')).output).toMatchObject({
      stdout: 'Done.',
      denials: [expect.stringContaining('touch stray')],
    });
  });

  it('has a usage limit', async () => {
    models.otherwise = cli.limit(0);
    const { status, sessionId } = await recorded('limit');
    await hookline.api.sessions.cancel(sessionId);
    expect(status).toBe('parked');
  }, 300_000);
});

it('claude stops at what is left of the budget, and has a whole one again after a release', async () => {
  await configure({ limits: { agentCost: 0.01 } });
  try {
    // Each request then costs $0.004.
    models.otherwise = { ...CLIS.claude.shell('printenv HOME'), inputTokens: 1990 };
    const id = await spawn({ role: 'claude' });
    const heldAfter = (requests: number) =>
      reaches(id, ({ status }) => status === 'held' && models.requests.length > requests);
    await heldAfter(0);
    expect(models.requests).toHaveLength(3);
    await hookline.api.sessions.release(id);
    const { output } = await heldAfter(3);
    expect(models.requests).toHaveLength(6);
    expect(output?.usage).toMatchObject({ inputTokens: 6 * 1990, costUsd: expect.closeTo(6 * 0.004, 6) });
    await hookline.api.sessions.cancel(id);
  } finally {
    await configure();
  }
});

it('copilot waits for a guard that takes over three minutes', async () => {
  models.turns.push(CLIS.copilot.tool('hookline', 'transition_task', { verb: 'submit' }));
  await ended(await spawn({ role: 'copilot', taskId: await started('slow') }), 300_000);
  expect(lastRequest()).toContain('in-review');
}, 360_000);

it('doctor accepts the pinned versions', async () => {
  const { stdout } = await repo.run(['doctor']);
  for (const vendor of VENDORS) expect(stdout).toContain(`✓ runner ${vendor}\n`);
});
