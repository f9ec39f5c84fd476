import { expect, it } from '@jest/globals';
import { inEachMode } from './harness/in-each-mode.js';
import { isRunning } from './harness/processes.js';
import { sessionsOf } from './harness/sessions.js';

/** Stands for Claude Code. `hook JSON` runs the hook that it was handed, and its prompt says what else to do. */
const CLI = String.raw`
for arg; do case $arg in --plugin-dir=*) script=$(dirname "$(echo "$arg" | cut -d= -f2-)")/agent-hook.sh;; esac; done
hook() { echo "$1" | sh "$script"; }
cut_off() { sed -i.old 's/HOOKLINE_TOKEN=/&wrong/' "$script"; }
eval "$(grep '^: ;')"
echo '{"type":"result","subtype":"success"}'`;

const files = {
  'cli.sh': CLI,
  '.hookline/config.yaml': JSON.stringify({
    agentHooks: { whenDown: 'allow' },
    roles: { impl: { runner: 'claude' }, free: { runner: 'claude' }, own: { runner: 'own' } },
    defaultRunner: 'script',
    runners: {
      claude: { command: ['sh', 'cli.sh'] },
      script: { command: 'touch ran' },
      own: { command: ['sh', 'cli.sh'], requireGuards: false },
    },
  }),
  '.hookline/hooks.yaml': JSON.stringify([
    {
      trigger: ['agent:tool-requested', 'agent:stopping'],
      timing: 'before',
      when: { role: '!free*', command: 'rm *' },
      actions: [{ type: 'deny', reason: 'No.' }],
    },
  ]),
};

const CALL = `'{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"ls"}}'`;

inEachMode({ files, quickly: 'embedded' }, (hookline) => {
  const { repo } = hookline;
  const run = (role: string, script = ':') => sessionsOf(hookline).run({ role, prompt: `: ; ${script}` });

  it('denies a call whose guards cannot be asked, whatever whenDown says, if any could apply', async () => {
    for (const role of ['impl', 'free']) await run(role, `cut_off; hook ${CALL} > ${role}.answer`);
    await run('own', `echo ${CALL} | HOOKLINE_TOKEN=wrong hookline agents hook claude > own.answer`);
    const isDenied = (role: string) => repo.read(`${role}.answer`).includes('"permissionDecision":"deny"');
    expect(['impl', 'own', 'free'].map(isDenied)).toEqual([true, true, false]);
  });

  it('denies a call that its hook cannot read', async () => {
    await run('impl', 'hook "not JSON"; echo $? > code');
    expect(repo.read('code')).toBe('2\n');
  });

  it('fails a run whose stop could not be checked', async () => {
    expect(await run('impl', `cut_off; hook '{"hook_event_name":"Stop"}' >&2`)).toMatchObject({
      status: 'failed',
      error: expect.stringMatching(/could not check agent:stopping/),
    });
  });

  it('stops a CLI that has run no hook by the time that it starts work, if a guard could apply', async () => {
    const starts = `echo $$ > pid; echo '{"type":"system","subtype":"init"}'`;
    expect(await run('impl', `${starts}; exec sleep 600`)).toMatchObject({
      status: 'failed',
      error: expect.stringContaining('ran none of the hooks'),
    });
    expect(isRunning(repo.read('pid').trim())).toBe(false);
    expect((await run('impl')).status).toBe('failed');
    expect((await run('impl', `hook '{"hook_event_name":"SessionStart"}'; ${starts}`)).status).toBe(
      'completed',
    );
    expect((await run('free', starts)).status).toBe('completed');
  });

  it('does not start a runner that takes no hooks, if a guard could apply', async () => {
    expect((await run('other')).error).toContain('requireGuards: false');
    expect(repo.has('ran')).toBe(false);
    expect((await run('free-too')).status).toBe('completed');
  });
});
