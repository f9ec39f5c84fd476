import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { isAccepted } from '#engine';
import { findTask, foldBoard, isTaskFact, tasksOf } from './board.js';
import type { BoardFact, TaskTransition } from './board.js';
import { awaitedTasks, chainBranchOf, taskToLandBranch } from './chain-branch.js';
import { startOfNextTask } from './chain-decisions.js';
import { PlanIndex } from './plan-index.js';
import { addTasks } from './task-changes.js';
import type { NewTask } from './task-changes.js';
import { transitionTask } from './task-decisions.js';

const NOW = '2030-01-01T00:00:00.000Z';

class Chain {
  readonly history: BoardFact[];

  constructor(...tasks: (string | NewTask)[]) {
    const inputs = tasks.map((task) => ({
      chainId: 'C',
      ...(typeof task === 'string' ? { id: task } : task),
    }));
    this.history = addTasks(foldBoard([]), inputs, NOW);
  }

  get board() {
    return foldBoard(this.history);
  }

  move(verb: TaskTransition['verb'], id: string, more: Partial<Parameters<typeof transitionTask>[1]> = {}) {
    const context = { now: NOW, rejectionLimit: 99, waitsFor: [], target: 'main', landsPerChain: true };
    this.history.push(
      ...transitionTask(this.board, { of: 'task', subject: `C/${id}`, verb, ...more }, context),
    );
    return this;
  }

  join(id: string, verdict: 'passes' | 'fails') {
    if (findTask(this.board, id).task.status === 'todo') this.move('start', id);
    const commit = `${id}@${this.history.length}`;
    return this.move('submit', id, { committed: { commitHash: `work of ${id}` } })
      .move('approve', id)
      .move('join', id, { commit, branch: { commit, isFailing: verdict === 'fails' } });
  }

  lander(per?: 'chain') {
    return taskToLandBranch(this.board, per)?.task.id;
  }
}

it('starts the next task of the chain once the one before has joined', () => {
  const { board } = new Chain('a', 'b').join('a', 'fails');
  expect(startOfNextTask(board, 'C').subject).toBe('C/b');
});

it('lands as far as the branch passed, and with per: chain only at the end', () => {
  const chain = new Chain('a', 'b', 'c', 'd').join('a', 'fails');
  expect(chain.lander()).toBeUndefined();
  chain.join('b', 'passes').join('c', 'fails');
  expect([chain.lander(), chain.lander('chain')]).toEqual(['b', undefined]);
  chain.join('d', 'fails');
  expect([chain.lander(), chain.lander('chain')]).toEqual(['d', 'd']);
});

it('lands every task up to the one that lands, each with its own approved commit', () => {
  const { board } = new Chain('a', 'b', 'c')
    .join('a', 'fails')
    .join('b', 'passes')
    .join('c', 'fails')
    .move('land', 'b', { commit: 'merge' });
  expect(tasksOf(board)).toMatchObject([
    { status: 'done', commitHash: 'merge', approvedCommit: 'work of a' },
    { status: 'done', commitHash: 'merge', approvedCommit: 'work of b' },
    { status: 'landing' },
  ]);
  expect(chainBranchOf(board)?.tasks).toEqual(['C/c']);
});

it('waits for the backlog only while the branch fails', () => {
  const chain = () => new Chain('a', { id: 'b', status: 'backlog' });
  expect(chain().join('a', 'passes').lander('chain')).toBe('a');
  expect(awaitedTasks(chain().join('a', 'fails').board)).toMatchObject([{ id: 'b' }]);
});

it('is not done with a task that was sent back and adds nothing, since its work has not landed', () => {
  const chain = new Chain('a').join('a', 'fails').move('reject', 'a');
  chain.move('submit', 'a', { committed: {} }).move('approve', 'a');
  expect(tasksOf(chain.board)).toMatchObject([{ status: 'landing' }]);
});

it('refuses to move any task of a branch that is being merged', () => {
  const chain = new Chain('a', 'b').join('a', 'fails').join('b', 'passes');
  chain.history.push({ type: '@task:locked', subject: 'C/b', data: { taskId: 'b' } });
  expect(() => chain.move('cancel', 'a')).toThrow('it is being merged right now');
});

it('finds the cycle when a chain waits for a task that waits for its branch', () => {
  const plan = new PlanIndex();
  const { history } = new Chain('a', { id: 'b', dependsOn: ['other'] }).join('a', 'passes');
  const other = addTasks(foldBoard([]), [{ id: 'other', dependsOn: ['C/a'] }], NOW);
  for (const { data } of [...history, ...other].filter(isTaskFact)) plan.apply(data);
  expect(plan.cycles.get('other')).toEqual(['C/b', 'other', 'chain C', 'C/b']);
});

it('never lands work that is cancelled, blocked or being reworked, whatever people do', () => {
  const ids = ['a', 'b', 'c', 'd'];
  const verb = fc.constantFrom(
    'passes',
    'passes',
    'fails',
    'fails',
    'reject',
    'block',
    'unblock',
    'cancel',
    'retry',
    'land',
  );
  fc.assert(
    fc.property(
      fc.array(fc.tuple(verb, fc.constantFrom(...ids)), { maxLength: 40, size: 'max' }),
      (steps) => {
        const chain = new Chain(...ids);
        for (const [what, id] of steps) {
          const { joins } = chain.board;
          const lander = chain.lander();
          if (what === 'land' && lander !== undefined) {
            const held = joins.slice(0, joins.findLastIndex(({ taskId }) => taskId === lander) + 1);
            for (const { taskId } of held)
              expect(findTask(chain.board, taskId).task).toMatchObject({ status: 'landing', isJoined: true });
            expect(chain.move('land', lander).board.joins).toEqual(joins.slice(held.length));
          } else if (what === 'passes' || what === 'fails') isAccepted(() => chain.join(id, what));
          else if (what !== 'land') isAccepted(() => chain.move(what, id));

          const onBranch = chainBranchOf(chain.board)?.tasks ?? [];
          for (const { id: each, status, isJoined } of tasksOf(chain.board))
            if (status === 'cancelled' || isJoined)
              expect(onBranch.includes(`C/${each}`)).toBe(status !== 'cancelled');
        }
      },
    ),
    { seed: 32, numRuns: 200 },
  );
});
