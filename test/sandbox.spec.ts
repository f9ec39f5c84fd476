import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { inEachMode } from './harness/in-each-mode.js';
import { sessionsOf } from './harness/sessions.js';

/** Every private file here is a dummy in a made-up home folder, and every server is the test's own. */

const files = {
  '.gitignore': '.hookline\n',
  '.hookline/config.yaml': JSON.stringify({
    worktree: { root: '../trees' },
    roles: { impl: { runner: 'script', worktree: true, permissions: 'edit' } },
    runners: { script: { command: `eval "$(grep '^: ')"` } },
  }),
  '.hookline/hooks.yaml': JSON.stringify([
    { trigger: 'go', actions: [{ type: 'command', command: 'eval "$LINE"', env: { LINE: '{{line}}' } }] },
  ]),
  '../.ssh/id_dummy': 'dummy-key',
  '../notes/todo.txt': 'dummy-note',
};

const server = createServer((_, response) => response.end('from the host'));
let port = 0;
beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  ({ port } = server.address() as AddressInfo);
});
afterAll(() => void server.close());

inEachMode({ files, sandboxed: true, usesGit: true, quickly: 'embedded' }, (hookline) => {
  const { repo } = hookline;
  const { run } = sessionsOf(hookline);

  it("confines a command in a task's checkout, until a person allows more", async () => {
    repo.commit('Start');
    await hookline.api.tasks.add({ id: 'one' });
    await hookline.api.tasks.start('one');
    await run({ role: 'impl', taskId: 'one' });
    const go = async (line: string) => JSON.stringify(await hookline.fire('go', { taskId: 'one', line }));
    const fetching = `node -e "fetch('http://127.0.0.1:${port}').then((r) => r.text()).then(console.log)"`;
    expect(await go('cat ~/.ssh/id_dummy')).toContain('No such file');
    expect(await go('cat ~/notes/todo.txt')).toContain('hookline allow read ~/notes/todo.txt');
    expect(await go(fetching)).toContain(`hookline allow port ${port}`);
    expect((await repo.run(['allow', 'read', repo.path('../notes')])).stdout).toContain(
      'Allowed read ~/notes',
    );
    await hookline.api.sandbox.allow({ kind: 'port', value: `${port}` });
    expect(await go('cat ~/notes/todo.txt')).toContain('dummy-note');
    expect(await go(fetching)).toContain('from the host');
  });
});
