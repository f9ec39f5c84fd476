import { expect, it } from '@jest/globals';
import type { Landing } from '#contracts';
import type { ExecutionState } from '#engine';
import { addTasks, foldBoard, requestTransition, settleTransition } from '#tasks';
import type { BoardFact, GuardContext, TaskTransition } from '#tasks';
import { commitStep } from './step-requests.js';

const NOW = '2030-01-01T00:00:00.000Z';
const LANDING: Landing = { into: 'main', verify: [], strategy: 'merge', batch: 1, push: false };

/** A started task C/a under `landing`, with one guard on each of `guarded`. Every guard passes. */
function started(...guarded: string[]) {
  const rules: GuardContext = {
    ...{ now: NOW, rejectionLimit: 2, waitsFor: [], target: 'main' },
    commitStepOf: (board, move) => commitStep(board, move, rules.target === undefined ? undefined : LANDING),
    guardsOf: ({ type }) => (guarded.includes(type) ? [{ id: type, name: type, actions: [] }] : []),
  };
  const history: BoardFact[] = addTasks(
    foldBoard([]),
    [{ id: 'a', chainId: 'C', status: 'in-progress' }],
    NOW,
  );
  const pending = () => foldBoard(history).pending.get('C/a');

  /** Returns the guards that ran and the events that followed. The task's worktree is at `commitHash`. */
  const make = (verb: TaskTransition['verb'], details = {}, commitHash?: string) => {
    const before = history.length;
    history.push(
      ...requestTransition(foldBoard(history), { of: 'task', subject: 'C/a', verb, ...details }, {}, rules),
    );
    for (let request = pending(); request; request = pending()) {
      const executions = request.hooks.map(({ id }) => ({
        trigger: { hookId: id },
        status: 'succeeded',
        current: 0,
        steps: [{ output: { commitHash } }],
      }));
      history.push(
        ...settleTransition(foldBoard(history), request, executions as unknown as ExecutionState[], rules),
      );
    }
    return history.slice(before).flatMap((fact) => {
      if (fact.type === 'hook:requested') return fact.data.hooks.map(({ name }) => `guard ${name}`);
      if (fact.type === 'action:requested') return `step ${fact.data.step.name}`;
      return fact.type === 'hook:passed' ? [] : fact.type;
    });
  };
  return { rules, history, make, task: () => foldBoard(history).tasks.get('a')?.task };
}

it("commits after the user's guards of a submit, and lands that commit", () => {
  const { make, task } = started('task:submitted');
  expect(make('submit', {}, 'abc1234')).toEqual([
    'guard task:submitted',
    'step landing.commit',
    'task:submitted',
  ]);
  expect(make('approve', { commit: 'abc1234' }, 'a later commit')).toEqual(['task:approved']);
  expect(task()).toMatchObject({ status: 'landing', commitHash: 'abc1234' });
  expect(make('land', { commit: 'def5678' })).toEqual(['task:landed', 'task:completed', 'chain:completed']);
  expect(task()).toMatchObject({ status: 'done', commitHash: 'def5678', approvedCommit: 'abc1234' });
});

it('refuses the approval of another commit than the submitted one', () => {
  const { make } = started();
  make('submit', {}, 'abc1234');
  expect(() => make('approve', { commit: '0000000' })).toThrow(
    'its submitted commit is abc1234, not 0000000',
  );
});

it('completes a task that has no commit on its approval', () => {
  const { make } = started();
  make('submit', { noChanges: true });
  expect(make('approve')).toEqual(['task:approved', 'task:completed', 'chain:completed']);
});

it('commits on approval a task that was submitted before landing was set', () => {
  const { rules, make, task } = started();
  rules.target = undefined;
  make('submit');
  rules.target = 'main';
  expect(make('approve', {}, 'abc1234')).toEqual(['step landing.commit', 'task:approved']);
  expect(task()).toMatchObject({ status: 'landing', commitHash: 'abc1234' });
});

it("runs the guards of a task's completion before it lands, and those of its chain's after", () => {
  const { make } = started('task:completed', 'chain:completed');
  make('submit', {}, 'abc1234');
  expect(make('approve')).toEqual(['guard task:completed', 'task:approved']);
  expect(make('land')).toEqual(['guard chain:completed', 'task:landed', 'task:completed', 'chain:completed']);
});

it("counts the queue's rejections towards the limit, through each approval", () => {
  const { make, task } = started();
  const rounds = [1, 2].map(() => [make('submit', {}, 'abc1234'), make('approve'), make('reject')].at(-1));
  expect(rounds).toEqual([['task:rejected'], ['task:blocked']]);
  expect(task()?.commitHash).toBeUndefined();
});

it.each(['block', 'cancel', 'reject', 'retry'] as const)(
  'refuses to %s a task while its target is being moved',
  (verb) => {
    const { make, history } = started();
    make('submit', {}, 'abc1234');
    make('approve');
    history.push({ type: '@task:locked', data: { taskId: 'a' } });
    expect(() => make(verb)).toThrow('is being merged right now');
  },
);

it('has a retry of a blocked task pass the guards of an unblock', () => {
  const { make } = started('task:unblocked');
  make('block');
  expect(make('retry')).toEqual(['guard task:unblocked', 'task:retried']);
});
