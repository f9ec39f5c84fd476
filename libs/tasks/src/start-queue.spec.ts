import { expect, it } from '@jest/globals';
import type { Fact } from '#contracts';
import type { Task } from './api/views.js';
import { StartQueue } from './start-queue.js';

const task = (id: string, fields: Partial<Task> = {}) =>
  ({ id, status: 'todo', priority: 0, createdAt: '2030-01-01T00:00:00.000Z', ...fields }) as Task;
const changed = (id: string, fields: Partial<Task>): Fact => ({
  type: 'task:edited',
  subject: id,
  data: { task: task(id, fields) },
});
const all = (queue: StartQueue): string[] => {
  const next = queue.next();
  return next === undefined ? [] : [next, ...all(queue)];
};

it('offers the highest priority first, and then the oldest', () => {
  const older = { createdAt: '2029-01-01T00:00:00.000Z' };
  const queue = new StartQueue([
    task('a'),
    task('b', { priority: -1 }),
    task('c'),
    task('d', older),
    task('e'),
  ]);
  queue.apply(changed('e', { priority: 5 }));
  queue.apply(changed('a', { title: 'It keeps its place' }));
  expect(all(queue)).toEqual(['e', 'd', 'a', 'c', 'b']);
});

it('offers a task that was set aside only once what it waits for has changed', () => {
  const queue = new StartQueue([task('a')]);
  queue.setAside(queue.next() ?? '', 'b');
  queue.apply(changed('c', { status: 'done' }));
  expect(all(queue)).toEqual([]);
  queue.apply(changed('b', { status: 'done' }));
  expect(all(queue)).toEqual(['a']);
});

it('counts a place for each task under way or starting, and none for one that is blocked or asks', () => {
  const statuses = ['in-progress', 'in-review', 'landing', 'blocked', 'todo'] as const;
  const queue = new StartQueue(statuses.map((status) => task(status, { status })));
  const session = { sessionId: 'S', taskId: 'in-progress' };
  const counts = [
    {
      type: 'hook:requested',
      data: { trigger: { type: 'task:started' }, guarding: { move: { subject: 'todo' } } },
    },
    { type: 'hook:refused', subject: 'todo', data: {} },
    { type: 'question:asked', data: session },
    { type: 'question:answered', data: session },
  ].map((event) => {
    queue.apply(event);
    return queue.placesTaken();
  });
  expect(counts).toEqual([4, 3, 2, 3]);
});
