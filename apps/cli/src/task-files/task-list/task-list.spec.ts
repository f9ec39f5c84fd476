import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import type { TaskStatus } from '#contracts';
import type { Task } from '#tasks/api';
import { planChanges } from './changes.js';
import { declaredDependencies } from './declared-dependencies.js';
import { readFirstLine } from './first-line.js';
import { orderTasks, progressInFile, wavesOf } from './order.js';
import { readTaskList } from './task-list.js';

function read(...lines: string[]) {
  const warnings: string[] = [];
  const warn = (line: number, message: string) => warnings.push(`${line} ${message}`);
  const { title, tasks: listed } = readTaskList(lines.join('\n'), warn);
  const tasks = orderTasks(listed, progressInFile, warn);
  return {
    title,
    tasks,
    warnings,
    ids: tasks.map(({ id }) => id),
    byId: Object.fromEntries(tasks.map((task) => [task.id, task])),
    after: Object.fromEntries(tasks.map(({ id, dependsOn }) => [id, dependsOn.join(' ')])),
  };
}

describe('the first line of a task', () => {
  it.each([
    [
      '[ ] T001 Add `src/**/*.ts` and __init__.py',
      { id: 'T001', title: 'Add `src/**/*.ts` and __init__.py' },
    ],
    ['[X] **T012a** [P] [US1] Add it', { id: 'T012a', isTicked: true, isParallel: true, labels: ['US1'] }],
    ['[ ] **T005-1 — Lay it out**', { id: 'T005-1', title: 'Lay it out' }],
    ['[ ] [P] T006: Add it', { id: 'T006', isParallel: true, title: 'Add it' }],
    ['[ ] [T001] [P1] Add it', { id: 'T001', isParallel: false, labels: ['P1'], title: 'Add it' }],
    ['[ ] T002 Add it [P]', { isParallel: true, title: 'Add it' }],
    ['[ ] T003 Explain the [P] mark', { isParallel: false }],
    ['[ ] T004 .env and [docs](a.md)', { title: '.env and [docs](a.md)' }],
    ['[-] 3. Build it', { id: '3', isTicked: false, title: 'Build it' }],
    ['[ ]* 2.2 Test it', { id: '2.2', isOptional: true }],
    ['[ ]\\* 2.2 Test it', { id: '2.2', isOptional: true }],
    ['[ ] 2.2* (P) Test it', { id: '2.2', isOptional: true, isParallel: true, title: 'Test it' }],
    ['[ ] Task 4: 保存する', { id: '4', title: '保存する' }],
    ['[ ] 3 tests pass', { id: undefined, title: '3 tests pass' }],
    ['[ ] 99.9% uptime', { id: undefined }],
    ['[P] tasks = other files', { hasBox: false }],
    ['[x](notes.md)', { hasBox: false }],
  ])('%s', (line, expected) => {
    expect(readFirstLine(line)).toMatchObject(expected);
  });
});

it.each([
  ['Charge (depends on T001, T003 and T004a)', 'T001 T003 T004a'],
  ['Charge (Depends on **T001**–T003) in 2 steps', 'T001..T003'],
  ['Charge (depends on T001-T003, T007)', 'T001..T003 T007'],
  ['Charge\n- **Dependencies**: T001 (the schema), T002 (the client)\n- 45 minutes', 'T001 T002'],
  ['Charge\n- **Dependencies**:\n  - T001\n  - T002', 'T001 T002'],
  ['Charge (depends on\nT001) after task 2.1', 'T001 2.1'],
  ['Charge\n_Requirements: 3.2_\n_Depends: 1.1, 1.2_', '1.1 1.2'],
  ['Retry after 2.5 seconds; it does not depend on T001\n- Dependencies: None (beside T002)', ''],
  ['Charge\n```\n// depends on T001\n```', ''],
])('finds what %j depends on', (text, expected) => {
  const names = declaredDependencies(text).map(({ from, to }) => (to ? `${from}..${to}` : from));
  expect(names.join(' ')).toBe(expected);
});

describe('a spec-kit list', () => {
  const list = read(
    '---\ndescription: a list\n---',
    '# Tasks: Lending',
    '- [P] tasks = other files',
    '<!--\n- [ ] T900 A sample\n-->',
    '## Phase 1: Setup',
    '- [x] T001 Add the database',
    '- [ ] T002 [P] Add the settings',
    '- [ ] T003 [P] Add the linter',
    '## Phase 2: Loans',
    '**Goal**: A member borrows a book',
    '### Models',
    '- [ ] T004 [P] [US1] Add the loan, which has a member',
    '  and a book',
    '  - [ ] Refuse a second loan',
    '  ```md\n  - [ ] T901 An example\n  ```',
    '- [ ] T005 [P] [US1] Add the member (depends on T001)',
    '',
    '**Checkpoint**: Both can be saved',
    '### Service',
    '- [ ] T006 Lend a book',
    '## Dependencies',
    '- T002 depends on T006',
    '## Validation checklist',
    '- [ ] Every model has a test',
  );

  it('has parallel runs that end at a heading, and only the nearest and the declared dependencies', () => {
    expect(list.title).toBe('Lending');
    expect(list.after).toEqual({
      T001: '',
      T002: 'T001',
      T003: 'T001',
      T004: 'T002 T003',
      T005: 'T002 T003 T001',
      T006: 'T004 T005',
    });
    expect(wavesOf(list.tasks)).toEqual([['T001'], ['T002', 'T003'], ['T004', 'T005'], ['T006']]);
  });

  it("gives a task its whole text and its phase's", () => {
    expect(list.byId.T004).toMatchObject({
      title: 'Add the loan, which has a member and a book',
      status: 'todo',
      metadata: { phase: 'Phase 2: Loans / Models', labels: ['US1'] },
      body: expect.stringMatching(
        /^T004 .*\n- \[ \] Refuse.*T901.*Phase 2: Loans.*A member borrows.*Both can be/s,
      ),
    });
  });

  it('names the boxes that it leaves out', () => {
    expect(list.warnings).toEqual([expect.stringMatching(/^30 left out.*Every model has a test/)]);
  });

  it('waits for open tasks that stand before a ticked one', () => {
    expect(read('- [ ] T1 a', '- [x] T2 b', '- [x] T3 c', '- [ ] T4 d').after.T4).toBe('T1 T3');
  });

  it('keeps a box and the boxes with ids under it', () => {
    const { after, byId } = read('- [ ] T1 Add the command:', '  - [ ] T1a Check its input');
    expect(after).toEqual({ T1: '', T1a: 'T1' });
    expect([byId.T1?.body, byId.T1a?.body]).toEqual([
      expect.stringContaining('tasks of their own:\n\n- T1a Check its input'),
      expect.stringContaining('Part of: T1 Add the command'),
    ]);
  });

  it('warns of a dependency that is unknown or would make a cycle, and follows one on a later task', () => {
    const { after, ids, warnings } = read(
      '- [ ] T1 [P] a (depends on T2)',
      '- [ ] T2 [P] b (depends on T3, T9)',
      '- [ ] T3 c (depends on T3)',
    );
    expect([ids, after]).toEqual([['T2', 'T1', 'T3'], { T1: 'T2', T2: '', T3: 'T1 T2' }]);
    expect(warnings).toEqual([
      '2 it depends on T9, which is no task of this file',
      '2 T2 will not wait for T3, as that would make a cycle',
      '3 T3 will not wait for T3, as that would make a cycle',
    ]);
  });

  it('reads headings as tasks, or as the details of a box with their id', () => {
    const { tasks } = read(
      '#### T1: Plan\n- **Status**: [x] Completed',
      '#### T2 [P]: Build\n- [x] It compiles\n- [ ] 1. It runs',
      '## More\n- [ ] T3 Ship',
      '## Details\n### T3: Ship it\nBy sea.',
    );
    expect(tasks).toMatchObject([
      { id: 'T1', title: 'Plan', status: 'done' },
      { id: 'T2', status: 'todo', body: expect.stringContaining('It runs') },
      { id: 'T3', title: 'Ship', body: expect.stringContaining('By sea.') },
    ]);
  });

  it('gives a box with no id, or a taken one, an id that inserted lines do not change', () => {
    const lines = ['- [ ] T1 Add it', '- [ ] T1 Add more', '- [ ] Tidy up / ../x', '- [ ] T1 Add it'];
    const { ids, warnings } = read(...lines);
    expect(ids).toEqual([
      'T1',
      expect.stringMatching(/^T1-\w{6}$/),
      expect.stringMatching(/^tidy-up-x-\w{6}$/),
    ]);
    expect(warnings).toEqual([
      expect.stringMatching(/^2 line 1 has the id T1/),
      '4 left out, as it repeats line 1',
    ]);
    expect(read('- [ ] First', ...lines).ids.slice(1)).toEqual(ids);
  });

  it('names tasks that are struck out, or that Markdown hides', () => {
    const { ids, warnings } = read('- [ ] T1 a', '- [ ] ~~T2 b~~', '- [P] T3 c', '```', '- [ ] T4 d');
    expect([ids, warnings.map((each) => parseInt(each)).sort()]).toEqual([['T1'], [2, 3, 5]]);
  });
});

describe('a Kiro list', () => {
  const { after, byId } = read(
    '# Implementation Plan',
    '- [-] 1. Store books\n\n\n\n  - Use one table',
    '  - [x] 1.1 Add the table\n    - _Requirements: 1.2_',
    '  - [-] 1.2 Add the index',
    '  - [ ]* 1.3 Test the index',
    '- [ ] 2. Search',
    '- [ ] 2.1 Search by title',
    '  - [ ] 3. Export\n    - As CSV',
    '- [ ]* 3.1 Test the export',
    '- [ ] 4. Checkpoint\n  - _Depends: 2_',
  );

  it('has subtasks by their numbers, and no task waits for an optional one', () => {
    expect(after).toEqual({ 1.1: '', 1.2: '1.1', 1.3: '1.2', 2.1: '1.2', 3: '2.1', 3.1: '3', 4: '3 2.1' });
    expect(['1.1', '1.2', '1.3'].map((id) => byId[id]?.status)).toEqual(['done', 'todo', 'backlog']);
  });

  it('gives a subtask its parent as context', () => {
    expect(byId['1.1']?.body).toMatch(
      /^1.1 Add the table\n- _Requirements: 1.2_\n\n### Part of: 1. Store books\n\n- Use one table/,
    );
    expect(byId['1.1']?.body).not.toContain('Add the index');
  });
});

describe("a Kiro list's graph", () => {
  const BOXES = ['- [ ] 1. Model', '  - [ ] 1.1 a', '  - [ ] 1.2 b', '  - [ ] 1.3 c', '- [ ] 2. Checkpoint'];
  const withGraph = (graph: string) => read(...BOXES, '```json', graph, '```');

  it('gives the order, even where it puts a later task first', () => {
    const graph = { waves: [{ tasks: ['1.3', '1.1'] }, { tasks: ['1.2', '7'] }] };
    expect(withGraph(JSON.stringify(graph))).toMatchObject({
      after: { '1.1': '', '1.3': '', '1.2': '1.1 1.3', 2: '1.2' },
      warnings: ['6 the graph names 7, which is no task of this file'],
    });
  });

  it("leaves the file's order if it cannot be read", () => {
    expect(withGraph('{ "waves": 3 }')).toMatchObject({
      after: { '1.2': '1.1', '1.3': '1.2' },
      warnings: [expect.stringContaining('cannot be read')],
    });
  });
});

describe('tasks as headings', () => {
  it.each(['Tarea', 'Feladat', '任务'])('are headed "%s", and have their boxes as criteria', (word) => {
    const { ids, byId } = read(
      ...['# Plan', '## Fase 1', `### ${word} 1.1: Uno`, '- [x] a', '- [x] b'],
      ...[`### ${word} 1.2: Dos`, '- [x] c', '- [ ] d'],
    );
    expect(ids).toEqual(['1.1', '1.2']);
    expect(byId).toMatchObject({
      '1.1': { title: 'Uno', status: 'done' },
      '1.2': { status: 'todo', body: expect.stringContaining('- [ ] d') },
    });
  });

  it.each([
    ['### Step 1: Add it', '### Step 2: Use it'],
    ['### 1. Add it', '### 2. Use it'],
  ])("are a plan's steps, and not its closing checklist: %s", (first, second) => {
    const { tasks } = read(
      ...['# Plan', 'Never store card numbers.', '## Implementation', first, 'Text', second, 'Text'],
      ...['## Verification', '- [ ] It builds', '- [ ] It runs'],
    );
    expect(tasks.map(({ title }) => title)).toEqual(['Add it', 'Use it']);
    expect(tasks[1]?.body).toContain('Never store card numbers.');
  });

  it.each([
    [
      'prose with a checklist',
      ['# Plan', 'First this.', '', 'Then that.', '## Verification', '- [ ] It runs'],
    ],
    ['phases in prose', ['# Roadmap', '## Phase 1: Soon', 'Much.', '## Phase 2: Later', 'More.']],
    ['numbered chapters', ['# Design', '## 1. Aims', 'Some.', '## 2. Risks', 'Many.']],
  ])('are not found in %s', (_, lines) => {
    expect(read(...lines).tasks).toEqual([]);
  });

  it('are not priorities', () => {
    const { tasks } = read('## P0: Now', '- [ ] Mend it', '## P1: Later', '- [ ] Polish it');
    expect(tasks.map(({ title }) => title)).toEqual(['Mend it', 'Polish it']);
  });
});

it('marks the tasks whose tests are meant to fail', () => {
  const { tasks } = read(
    ...['## Phase 3.2: Tests First (TDD)', '**These tests MUST FAIL before ANY implementation**'],
    ...['- [ ] T001 [P] Contract test for POST /loans', '## Phase 3.3: Core', '- [ ] T002 Add loans'],
    ...['- [ ] T003 Write a failing test for fines', '- [ ] T004 Add a test that it must fail if empty'],
    ...[
      '## Story 2',
      '### Tests',
      '- [ ] T005 Cover returns',
      '### Implementation',
      '- [ ] T006 Add returns',
    ],
  );
  expect(tasks.filter(({ testsFirst }) => testsFirst).map(({ id }) => id)).toEqual(['T001', 'T003', 'T005']);
});

describe('importing again', () => {
  const listed = (lines: string[]) =>
    readTaskList(lines.join('\n'), () => undefined).tasks.map((task) => ({
      ...task,
      metadata: { ...task.metadata, taskList: 'tasks.md' },
    }));
  const stored = (lines: string[], statuses: Record<string, TaskStatus> = {}): Task[] =>
    orderTasks(listed(lines), progressInFile, () => undefined).map((task) => ({
      ...task,
      ...{ chainId: 'c', rejections: 0, priority: 0, createdAt: '', updatedAt: '' },
      status: statuses[task.id] ?? task.status,
      dependsOn: task.dependsOn.map((id) => `c/${id}`),
    }));
  const again = (lines: string[], chain: Task[]) => {
    const warnings: string[] = [];
    const { steps, ...rest } = planChanges(listed(lines), chain, (_, message) => warnings.push(message));
    const said = steps.map((step) =>
      step.kind === 'add'
        ? `add ${step.task.id}: ${step.task.dependsOn.join(' ')}`
        : `edit ${step.id}: ${step.edit.dependsOn.join(' ')}`,
    );
    return { ...rest, steps, said, warnings };
  };
  const [A, B, C, NEW] = ['- [ ] T1 a', '- [ ] T2 b', '- [ ] T3 c', '- [ ] T9 new'];

  it('changes nothing when the file is the same, however far the work has come', () => {
    const lines = [A, '- [x] T2 b', C];
    expect(again(lines, stored(lines, { T1: 'done' }))).toMatchObject({
      said: [],
      unchanged: ['T1', 'T2', 'T3'],
    });
  });

  it('has later tasks wait for a new one, also past a task that has started', () => {
    expect(again([A, NEW, B, C], stored([A, B, C], { T1: 'done', T2: 'in-progress' })).said).toEqual([
      'add T9: T1',
      'edit T3: T2 T9',
    ]);
  });

  it('leaves a started task as it is, and warns when its id now has other text', () => {
    expect(again(['- [ ] T1 other'], stored([A], { T1: 'in-review' }))).toMatchObject({
      said: [],
      warnings: [expect.stringContaining('T1 is in-review as "a"')],
    });
  });

  it('takes a task that is ticked or gone out of the order, and keeps a dependency added by hand', () => {
    const chain = stored([A, B, C]);
    chain[2]?.dependsOn?.push('other/T2');
    expect(again([A, '- [x] T2 b', C], chain)).toMatchObject({
      said: ['edit T3: other/T2 T1'],
      ticked: ['T2'],
    });
    expect(again([A, C], chain)).toMatchObject({ said: ['edit T3: other/T2 T1'], missing: ['T2'] });
  });

  it('readies a task that is no longer optional', () => {
    expect(again(['- [ ] 1. a'], stored(['- [ ]* 1. a'])).steps).toMatchObject([
      { id: '1', isNowRequired: true },
    ]);
  });

  it('leaves every waiting task behind all the unfinished work that the file has before it', () => {
    const lists = fc
      .shuffledSubarray([1, 2, 3, 4, 5, 6, 7])
      .chain((numbers) =>
        fc.tuple(
          ...numbers.map((number) =>
            fc.constantFrom(...['[ ]', '[ ]', '[x]', '[ ]*'].map((box) => `- ${box} T${number} a`)),
          ),
        ),
      );
    const statuses = fc.dictionary(
      fc.constantFrom('T1', 'T2', 'T3'),
      fc.constantFrom<TaskStatus>('done', 'in-progress'),
    );
    fc.assert(
      fc.property(lists, lists, statuses, (first, second, progress) => {
        const before = stored(first, progress);
        const chain = new Map(before.map(({ id, status, dependsOn = [] }) => [id, { status, dependsOn }]));
        const at = (id: string) => chain.get(id) ?? { status: 'cancelled' as const, dependsOn: [] };
        const { steps, ticked } = again(second, before);
        for (const step of steps) {
          if (step.kind === 'add') chain.set(step.task.id, step.task);
          else
            chain.set(step.id, {
              status: step.isNowRequired ? 'todo' : at(step.id).status,
              ...step.edit,
            });
        }
        for (const id of ticked) chain.set(id, { status: 'cancelled', dependsOn: [] });
        const awaited = (id: string): string[] =>
          chain.get(id)?.status === 'todo'
            ? at(id)
                .dependsOn.map((each) => each.replace('c/', ''))
                .flatMap((each) => [each, ...awaited(each)])
            : [];

        const open: string[] = [];
        for (const { id, metadata } of listed(second)) {
          const { status } = at(id);
          if (status === 'todo') {
            expect(awaited(id)).toEqual(expect.arrayContaining(open));
            expect(awaited(id).filter((each) => ['backlog', 'cancelled'].includes(at(each).status))).toEqual(
              [],
            );
          }
          if (['todo', 'in-progress'].includes(status) && !('optional' in metadata && metadata.optional))
            open.push(id);
        }
      }),
      { seed: 16, numRuns: 300 },
    );
  });
});
