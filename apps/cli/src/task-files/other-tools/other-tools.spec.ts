import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, describe, expect, it } from '@jest/globals';
import { findTaskList, readListFile } from '../task-list/list-file.js';
import { orderTasks, progressInFile } from '../task-list/order.js';

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'plans-')));
afterAll(() => {
  rmSync(scratch, { recursive: true });
});

/** Each task as "ID STATUS PRIORITY after DEPENDENCIES". */
async function read(files: Record<string, string>, given: string, tag?: string) {
  const root = mkdtempSync(join(scratch, 'repository-'));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), `\ufeff${text.replaceAll('\n', '\r\n')}`);
  }
  const warnings: string[] = [];
  const warn = (_: number, message: string) => warnings.push(message);
  const list = await readListFile((await findTaskList(join(root, given))) as string, root, tag, warn);
  const tasks = orderTasks(list.tasks, progressInFile, warn);
  const rows = tasks.map(({ id, status, priority = 0, dependsOn }) =>
    [id, status, priority, ...(dependsOn.length > 0 ? ['after', ...dependsOn] : [])].join(' '),
  );
  return { ...list, tasks, rows, warnings };
}

describe('Taskmaster', () => {
  const task = (id: number | string, more = {}) => ({ id, title: `Do ${id}`, dependencies: [], ...more });
  const files = {
    '.taskmaster/tasks/tasks.json': JSON.stringify({
      master: {
        tasks: [
          task(1, { dependencies: ['2'], priority: 'critical', testStrategy: 'Run it' }),
          task('2', {
            details: 'Use a queue',
            priority: 'low',
            subtasks: [task(1, { status: 'done' }), task(2, { dependencies: [1, '3'] })],
          }),
          task(3, { status: 'in-progress' }),
          task(4, { status: 'deferred', dependencies: ['2.1', 9] }),
          task(5, { status: 'cancelled' }),
        ],
      },
      mobile: { tasks: [task(1)] },
    }),
  };

  it('has subtasks as the work, in the order of their dependencies', async () => {
    const { rows, tasks, chainId, warnings } = await read(files, '.taskmaster');
    expect(rows).toEqual([
      '2.1 done -1',
      '3 todo 0',
      '2.2 todo -1 after 2.1 3',
      '1 todo 2 after 2.1 2.2',
      '4 backlog 0 after 2.1',
      '5 cancelled 0',
    ]);
    expect([chainId, tasks[2]?.body, tasks[3]?.body]).toEqual([
      'taskmaster',
      expect.stringContaining('Use a queue'),
      expect.stringContaining('Run it'),
    ]);
    expect(warnings).toEqual([
      expect.stringMatching(/--tag .*: mobile$/),
      expect.stringContaining('4 depends on 9'),
    ]);
  });

  it('reads another tag, and names the tags for one that is absent', async () => {
    expect(await read(files, '.taskmaster', 'mobile')).toMatchObject({
      chainId: 'mobile',
      rows: ['1 todo 0'],
    });
    await expect(read(files, '.taskmaster', 'web')).rejects.toThrow('one of: master, mobile');
  });
});

describe('beads', () => {
  const issue = (id: string, more = {}) =>
    JSON.stringify({ id, title: id, status: 'open', priority: 2, ...more });
  const on = (id: string, type: string) => ({ dependencies: [{ depends_on_id: id, type }] });

  it('is ordered by what blocks, and an epic is a group', async () => {
    const lines = [
      issue('bd-c', { priority: 0, ...on('bd-e', 'blocks') }),
      issue('bd-e', { issue_type: 'epic' }),
      issue('bd-e.1', { status: 'closed', ...on('bd-e', 'parent-child') }),
      '',
      issue('bd-x', on('bd-e', 'parent-child')),
      issue('bd-y', { priority: 4, ...on('bd-c', 'related') }),
      issue('bd-gone', { status: 'tombstone' }),
    ];
    expect((await read({ '.beads/issues.jsonl': lines.join('\n') }, '.beads')).rows).toEqual([
      'bd-e.1 done 0',
      'bd-x todo 0',
      'bd-c todo 2 after bd-e.1 bd-x',
      'bd-y todo -2',
    ]);
  });

  it('names the line that a merge has broken', async () => {
    const files = { 'issues.jsonl': `${issue('bd-a')}\n<<<<<<< HEAD` };
    await expect(read(files, 'issues.jsonl')).rejects.toThrow('issues.jsonl:2 is not valid JSON');
  });
});

describe('Backlog.md', () => {
  const files = {
    'backlog/config.yml': 'project_name: Shop\nstatuses: [Ideas, Doing, Shipped]',
    'backlog/tasks/task-010 - Pay.md':
      '---\nid: task-10\ntitle: Take payment\nstatus: Ideas\nassignee: @sam\npriority: High\ndependencies: [TASK-002]\n---\n- [ ] #1 Cards work\n- [ ] #2 Cash works',
    'backlog/tasks/task-3 - Cart.md': '---\nid: task-3\nstatus: Shipped\n---',
    'backlog/tasks/task-4 - No-front-matter.md': 'Some text',
    'backlog/completed/task-2 - Prices.md': '---\nid: task-2\nstatus: To Do\n---',
    'backlog/docs/doc-1 - Style.md': 'Be brief.',
  };

  it("has one task for each file, with the project's own statuses", async () => {
    expect(await read(files, 'backlog')).toMatchObject({
      title: 'Shop',
      rows: ['task-2 done 0', 'task-3 done 0', 'task-4 backlog 0', 'task-10 todo 1 after task-2'],
      warnings: ['task-4 goes to the backlog, as its status is missing'],
    });
  });

  it('makes one task of one file, and none of a document', async () => {
    const { tasks } = await read(files, 'backlog/tasks/task-010 - Pay.md');
    expect(tasks).toMatchObject([{ title: 'Take payment', body: expect.stringContaining('Cash works') }]);
    expect((await read(files, 'backlog/docs/doc-1 - Style.md')).tasks).toEqual([]);
  });
});

describe('ralph', () => {
  it.each(['userStories', 'stories'])('does its %s one at a time, by priority', async (key) => {
    const stories = [
      { id: 'US-1', title: 'Last', priority: 3, acceptanceCriteria: ['It works'] },
      { id: 'US-2', title: 'First', priority: 1, passes: true },
      { id: 'US-3', title: 'Second', priority: 2, passes: false },
    ];
    const files = { 'prd.json': JSON.stringify({ branchName: 'ralph/loans', [key]: stories }) };
    const { chainId, rows, tasks } = await read(files, '.');
    expect([chainId, rows]).toEqual([
      'loans',
      ['US-2 done -1', 'US-3 todo -2 after US-2', 'US-1 todo -3 after US-3'],
    ]);
    expect(tasks[2]?.body).toContain('- It works');
  });
});

it('finds no task in other JSON', async () => {
  const files = { 'tasks.json': JSON.stringify({ version: '2.0.0', tasks: [{ label: 'build' }] }) };
  expect((await read(files, 'tasks.json')).tasks).toEqual([]);
});
