import { describe, expect, it } from '@jest/globals';
import { inEachMode } from './harness/in-each-mode.js';
import { isRunning, waitFor } from './harness/processes.js';
import { sessionsOf } from './harness/sessions.js';
import { until } from './harness/until.js';

/** Starts a process in a session of its own, which has a child with an empty environment, and records both ids. */
const DETACH = `
const { spawn } = require('node:child_process');
const script = 'trap "" TERM; env -i sleep 300 & echo $$ $! >> "$0"; wait';
spawn('sh', ['-c', script, process.argv[2]], { detached: true, stdio: 'ignore' }).unref();
`;
const detach = (log: string) => `node detach.cjs ${log}; until [ -s ${log} ]; do sleep 0.05; done`;

const CONFIG = `
runners:
  shell: { command: [sh, -c, 'eval "$(head -n 1)"'] }
roles:
  shell: { runner: shell }
  trusted: { runner: shell, inheritEnv: [GITHUB_TOKEN] }
  queued: { worktree: true }
`;

const HOOKS = `
hooks:
  - { trigger: job:hang, actions: [{ type: command, command: '${detach('command.pids')}; ${waitFor('never')}' }] }
  - { trigger: job:daemon, actions: [{ type: command, command: '${detach('daemon.pids')}; sleep 300 & echo $! > holder.pids' }] }
  - { trigger: job:handler, actions: [{ type: custom, handler: hang }] }
`;

const files = {
  '.hookline/config.yaml': CONFIG,
  '.hookline/hooks.yaml': HOOKS,
  '.hookline/handlers/hang.mjs': `import { execSync } from 'node:child_process';
    export default () => new Promise(() => execSync('node detach.cjs handler.pids'));`,
  'detach.cjs': DETACH,
};
const env = { GITHUB_TOKEN: 'for-the-action', GH_TOKEN: 'for-gh', HOOKLINE_LEASE_SECONDS: '3' };

inEachMode({ quickly: 'embedded', files, env }, (hookline) => {
  const { repo } = hookline;
  const { spawn, run } = sessionsOf(hookline);
  const pidsIn = (name: string) => repo.lines(`${name}.pids`).flatMap((line) => line.split(' '));
  const running = (name: string) => pidsIn(name).map(isRunning);

  describe('an agent', () => {
    it("inherits GitHub's tokens only if its role lists them", async () => {
      const prompt = 'echo "${GITHUB_TOKEN-none} ${GH_TOKEN-none}"';
      const sessions = await Promise.all(['shell', 'trusted'].map((role) => run({ role, prompt })));
      expect(sessions.map(({ output }) => output?.stdout)).toEqual(['none none', '*** none']);
    });

    it("runs in its task's worktree while the session that asked for that is still queued", async () => {
      repo.commit('base');
      await hookline.api.tasks.add({ id: 'early' });
      const queued = await spawn({ role: 'queued', taskId: 'early' });
      const { output } = await run({ role: 'shell', taskId: 'early', prompt: 'pwd' });
      expect(output?.stdout).toBe(`${repo.root}.worktrees/task/early`);
      await hookline.api.sessions.cancel(queued);
    });

    it('leaves no process behind when it exits', async () => {
      await run({ role: 'shell', prompt: detach('exited.pids') });
      expect(running('exited')).toEqual([false, false]);
    });
  });

  it('ends all that running work has started when its worker is killed, but not a daemon that a command has left', async () => {
    const names = ['agent', 'command', 'handler'];
    await hookline.fire('job:daemon');
    await spawn({ role: 'shell', prompt: `${detach('agent.pids')}; ${waitFor('never')}` });
    for (const type of ['job:hang', 'job:handler']) await hookline.api.emit({ type, subject: type });
    await until('their children', () => names.every((name) => pidsIn(name).length > 0));

    try {
      await hookline.stopAll('SIGKILL');
      await until('them to be gone', () => ![...names, 'holder'].flatMap(running).includes(true));
      expect(running('daemon')).toEqual([true, true]);
    } finally {
      for (const pid of [...names, 'daemon'].flatMap(pidsIn).filter(isRunning))
        process.kill(Number(pid), 'SIGKILL');
    }
  });
});
