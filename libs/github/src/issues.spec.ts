import { expect, it } from '@jest/globals';
import type { TaskStatus } from '#contracts';
import type { TaskEntry } from '#tasks';
import type { Task } from '#tasks/api';
import { changesFromIssue, followsIssue, recordOf } from './issues.js';
import type { WantedIssue } from './issues.js';

const issue: WantedIssue = {
  ...{ repository: 'acme/shop', number: 1, label: 'agent', url: 'URL' },
  ...{ text: { title: 'T', body: 'B' }, dependsOn: [], heldBy: [] },
};
const before = recordOf(issue);
const task = (status: TaskStatus) => ({ status }) as Task;

it('changes nothing while the issue is as it was, so that what a person did to the task stands', () => {
  const held = { ...issue, heldBy: ['other'] };
  for (const status of ['todo', 'blocked'] as const)
    for (const each of [issue, held])
      expect(changesFromIssue(task(status), recordOf(each), each)).toEqual({ edit: {}, moves: [] });
});

it('edits only what has changed', () => {
  expect(changesFromIssue(task('todo'), before, { ...issue, dependsOn: ['issue-2'] }).edit).toEqual({
    dependsOn: ['issue-2'],
  });
});

it('follows an issue until the task starts, and revives only a task whose issue had gone', () => {
  const follows = (status: TaskStatus, previousStatus?: TaskStatus, isWanted = true) =>
    followsIssue({ task: task(status), previousStatus } as TaskEntry, { ...before, isWanted });
  expect([follows('todo'), follows('blocked', 'todo'), follows('cancelled', 'todo', false)]).toEqual([
    true,
    true,
    true,
  ]);
  expect([
    follows('in-progress'),
    follows('blocked', 'in-review'),
    follows('cancelled'),
    follows('done', 'landing', false),
  ]).toEqual([false, false, false, false]);
});
