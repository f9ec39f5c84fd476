import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from '@jest/globals';
import { execaSync } from 'execa';
import { Workspace } from '#workspace';
import { Repository } from './harness/repository.js';
import { TaskWorktree } from './harness/task-worktree.js';

let repo: Repository;

beforeEach(() => {
  repo = new Repository().create();
  repo.commit('Start', { 'shop/a.txt': 'a' });
});
afterEach(() => {
  repo.destroy();
});

it('makes worktrees outside the repository, apart for each workspace, and keeps them through a clean', async () => {
  const first = await new TaskWorktree(repo).make();
  const second = await new TaskWorktree(repo, 't2', 'shop').make();
  repo.git('clean', '-ffdx');
  expect([first.path, second.path]).toEqual([
    `${repo.root}.worktrees/task/t1`,
    `${repo.root}.worktrees/folders/shop/task/t2`,
  ]);
  expect(first.worktree.problem).toBeUndefined();
});

it.each([undefined, '../shared', '.hookline/worktrees'])(
  "gives a copy of the repository a worktree of its own, with the task's commits, when the root is %s",
  async (root) => {
    const original = await new TaskWorktree(repo).make({ root });
    original.sh('echo 1 > saved && git add saved && git commit -qm Save && echo 2 > unsaved');
    await original.handOver();
    execaSync('cp', ['-a', repo.root, join(repo.scratch, 'copy')]);

    const copy = await new TaskWorktree(repo, 't1', '../copy').make({ root });
    copy.sh('git rm -q saved && git commit -qm Remove');
    expect(original.sh('git log -1 --format=%s && ls saved unsaved')).toBe('Save\nsaved\nunsaved');
  },
);

it("keeps a linked worktree's data when git removes the worktree, and apart from the others'", () => {
  const linked = join(repo.scratch, 'linked');
  repo.git('worktree', 'add', '--quiet', linked);
  execaSync('cp', ['-a', linked, `${linked}-copy`]);
  const roots = [linked, `${linked}/shop`, `${linked}-copy`, repo.root, repo.path('shop')];
  const folders = roots.map((root) => {
    const workspace = new Workspace(root);
    workspace.createDataDir();
    return workspace.dataDir;
  });
  expect(Workspace.around(repo.path('shop')).root).toBe(repo.path('shop'));
  repo.git('worktree', 'remove', '--force', linked);
  expect(new Set(folders.filter(existsSync)).size).toBe(roots.length);
});
