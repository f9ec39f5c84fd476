import { afterAll, describe, expect, it } from '@jest/globals';
import type { Task } from '#tasks/api';
import type { Program } from './harness/program.js';
import { Repository } from './harness/repository.js';

const LIST = 'specs/004-loans/tasks.md';

describe('a task list', () => {
  const repo = new Repository();
  let server: Program | undefined;
  afterAll(async () => {
    await server?.stop('SIGKILL');
    repo.destroy();
  });
  const run = (...args: string[]) => repo.run(['task', 'import', ...args]);
  const tasks = async () =>
    (JSON.parse((await repo.run(['task', 'list', '--json'])).stdout) as Task[]).map(
      ({ id, status, dependsOn = [] }) => [id, status, ...dependsOn].join(' ').replaceAll('004-loans/', ''),
    );

  it('is shown in waves with no server, however it was saved', async () => {
    repo.create({
      '.hookline/hooks.yaml': '',
      [LIST]:
        '\ufeff## Setup\r\n- [X] T001 One\r\n- [ ] T002 [P] Two\r\n- [ ] T003 [P] Three\r\n-\u00a0[ ] T004 Four\r\n',
      'specs/004-loans/plan.md': '',
    });
    const { stdout } = await run('specs/004-loans', '--dry-run');
    expect(stdout).toMatch(
      /2 +T003 +todo +T001 +Three\n3 +T004 .*\nRead 4 tasks in 3 waves for chain 004-loans/,
    );
    expect(repo.has('.git/hookline/data')).toBe(false);
  });

  it.each([
    ['empty.md', [], 1, 'run: hookline plan --file empty.md'],
    [LIST, ['--tag', 'web'], 2, "--tag is for Taskmaster's tasks.json"],
    ['absent.md', [], 2, 'absent.md is not a folder or a file'],
    [LIST, ['--chain', 'a/b'], 2, "cannot be a chain's id"],
  ])('refuses %s %j', async (path, flags, exitCode, message) => {
    repo.write('empty.md', '- [P] tasks = other files');
    const result = await run(path, ...flags);
    expect([result.exitCode, result.stdout + result.stderr]).toEqual([
      exitCode,
      expect.stringContaining(message),
    ]);
  });

  it('is stored before the server has started', async () => {
    expect(await run(LIST)).toEqual({
      exitCode: 0,
      stdout: 'Imported 4 tasks into chain 004-loans.',
      stderr: expect.stringContaining('No server is running'),
    });
    server = repo.launch(['up', '--trust', '--port', '0']);
    await server.says(/is ready/);
    expect(await tasks()).toEqual(['T001 done', 'T002 todo T001', 'T003 todo T001', 'T004 todo T002 T003']);
  });

  it('is brought up to date by a second import, which leaves started tasks alone', async () => {
    await repo.run(['task', 'start', '004-loans/T002']);
    repo.write(
      LIST,
      '## Setup\n- [x] T001 One\n- [ ] T005 New\n- [ ] T002 [P] Two\n  - More\n- [x] T003 [P] Three\n- [ ] T004 Four',
    );
    expect(JSON.parse((await run(LIST, '--json')).stdout)).toMatchObject({
      tasks: {
        added: ['004-loans/T005'],
        updated: ['004-loans/T004'],
        cancelled: ['004-loans/T003'],
        present: ['004-loans/T001', '004-loans/T002'],
      },
    });
    expect(await tasks()).toEqual([
      'T001 done',
      'T002 in-progress T001',
      'T003 cancelled T001',
      'T004 todo T002 T005',
      'T005 todo T001',
    ]);
    expect((await run(LIST)).stdout).toBe('Imported 0 tasks into chain 004-loans. Left 5 tasks unchanged.');
  });

  it('adds many tasks in a few requests, which depend on each other', async () => {
    const ids = Array.from({ length: 1200 }, (_, index) => `T${index + 1}`);
    repo.write('long/tasks.md', ids.map((id) => `- [x] ${id} Work`).join('\n'));
    expect((await run('long')).stdout).toBe('Imported 1200 tasks into chain long.');
    expect(JSON.parse((await repo.run(['task', 'show', 'long/T1001', '--json'])).stdout)).toMatchObject({
      dependsOn: ['long/T1000'],
    });
  });

  it("takes another tool's plan with its priorities, and warns alike in a dry run", async () => {
    const listed = [
      { id: 1, title: 'One', priority: 'high', dependencies: [2, 9] },
      { id: 2, title: 'Two', status: 'deferred', dependencies: [1] },
    ];
    repo.write('.taskmaster/tasks/tasks.json', JSON.stringify({ master: { tasks: listed } }));
    const warnings = async (...flags: string[]) =>
      (JSON.parse((await run('.taskmaster', '--json', ...flags)).stdout) as { diagnostics: [] }).diagnostics;
    const foreseen = await warnings('--dry-run');
    expect(foreseen).toMatchObject([
      { message: expect.stringContaining('depends on 9') },
      { message: expect.stringContaining('cycle') },
    ]);
    expect(await warnings()).toEqual(foreseen);
    const shown = JSON.parse((await repo.run(['task', 'show', 'taskmaster/1', '--json'])).stdout) as Task;
    expect(shown).toMatchObject({ title: 'One', priority: 1 });
  });

  it('does not share its chain with another list whose folder has the same name', async () => {
    repo.write('old/004-loans/tasks.md', '- [ ] T004 Other');
    expect((await run('old/004-loans')).stderr).toMatch(/was imported from specs\/004-loans.*--chain NEW-ID/);
    expect((await run('old/004-loans', '--chain', 'old')).stdout).toBe('Imported 1 task into chain old.');
  });
});
