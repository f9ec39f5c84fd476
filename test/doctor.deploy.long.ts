import { renameSync } from 'node:fs';
import { afterAll, expect, it } from '@jest/globals';
import { Worktree } from '#checkouts/git';
import { Git } from '#git';
import { Workspace } from '#workspace';
import { Repository } from './harness/repository.js';

// What goes wrong in a container, made without one.

const repo = new Repository().create({
  '.hookline/config.yaml': `
landing: { into: main }
defaultRunner: codex
roles: { impl: { permissions: edit, worktree: true } }`,
});
afterAll(() => {
  repo.destroy();
});

it('names a missing git identity and refused user namespaces, and takes a worktree made under another path', async () => {
  repo.commit('Start');
  const mount = repo.path('../workspace');
  renameSync(repo.root, mount);
  await new Worktree(new Workspace(mount), 't1').ensure(new Git(mount, new AbortController().signal), {
    root: '.hookline/worktrees',
    copy: [],
    runSetup: () => Promise.resolve(),
    note: () => undefined,
    describe: String,
  });
  renameSync(mount, repo.root);
  repo.git('config', '--remove-section', 'user');
  repo.git('config', 'user.useConfigOnly', 'true');
  repo.script('../bin/unshare', 'echo "unshare: unshare failed: Operation not permitted" >&2; exit 1');
  const doctor = async () =>
    (await repo.run(['doctor'], { env: { PATH: `${repo.path('../bin')}:${process.env.PATH}` } })).stdout;

  const before = await doctor();
  expect(before).toContain('✗ git identity: git does not know who commits');
  expect(before).toMatch(/✗ Codex sandbox: it needs user namespaces.*Operation not permitted/);

  repo.git('config', 'user.name', 'Hookline');
  repo.git('config', 'user.email', 'hookline@localhost');
  repo.script('../bin/unshare', 'exit 0');
  const after = await doctor();
  expect(after).toMatch(/✓ Codex sandbox[^]*✓ git identity/);
  expect(after).not.toContain('worktree of t1');
});
