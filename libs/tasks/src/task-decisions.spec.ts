import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { HooklineError, TASK_VERBS } from '#contracts';
import type { TaskVerb } from '#contracts';
import { isAccepted } from '#engine';
import { allowedForChain, allowedForTask, requireChainVersion, requireTaskVersion } from './allowed.js';
import { chainStatus, foldBoard, tasksOf } from './board.js';
import type { Board, BoardFact } from './board.js';
import { addChain, startOfNextTask, reviewChain } from './chain-decisions.js';
import { requestTransition, taskTransition } from './guards.js';
import { addTasks, editTask } from './task-changes.js';
import { allowedVerbs } from './task-decisions.js';

const NOW = '2030-01-01T00:00:00.000Z';
const RULES = { now: NOW, rejectionLimit: 3, waitsFor: [], guardsOf: () => [] };
type Step = (board: Board) => BoardFact[];

const add =
  (id: string, status?: 'backlog'): Step =>
  (board) =>
    addTasks(board, [{ id, chainId: 'C', status }], NOW);
const move =
  (verb: TaskVerb, name = 'a', reason?: string): Step =>
  (board) => {
    const found = taskTransition(board, name, verb, reason);
    return found ? requestTransition(board, found, {}, RULES) : [];
  };
const review =
  (verb: 'approve' | 'reject'): Step =>
  (board) =>
    reviewChain(board, { of: 'chain', subject: 'C', verb });
const finish = (id: string) => [move('start', id), move('submit', id), move('approve', id)];

function given(...steps: Step[]) {
  const history: BoardFact[] = [];
  for (const step of steps) history.push(...step(foldBoard(history)));
  return { history, when: (step: Step) => step(foldBoard(history)) };
}
const types = (facts: BoardFact[]) => facts.map(({ type }) => type);

it('folds a history in two parts as it does whole, and leaves the first part as it was', () => {
  const { history } = given(add('a'), add('b'), ...finish('a'), ...finish('b'), review('reject'), add('c'));
  for (const cut of history.keys()) {
    const first = foldBoard(history.slice(0, cut));
    expect(foldBoard(history.slice(cut), first)).toEqual(foldBoard(history));
    expect(first).toEqual(foldBoard(history.slice(0, cut)));
  }
});

it('lists as allowed exactly the transitions that it takes', () => {
  const step = fc.tuple(fc.constantFrom(...TASK_VERBS), fc.constantFrom('a', 'b'));
  const property = fc.property(fc.array(step, { minLength: 20, maxLength: 40 }), (steps) => {
    let board = foldBoard(
      given(add('a'), (first) => addTasks(first, [{ id: 'b', chainId: 'C', dependsOn: ['C/a'] }], NOW))
        .history,
    );
    for (const [verb, id] of steps) {
      const isTaken = isAccepted(() => move(verb, id)(board));
      expect(allowedForTask(board, `C/${id}`, RULES).includes(verb)).toBe(isTaken);
      if (isTaken) board = foldBoard(move(verb, id)(board), board);
    }
  });
  fc.assert(property, { seed: 18, numRuns: 30 });

  const ofChain = (...steps: Step[]) =>
    allowedForChain(foldBoard(given(add('a'), ...steps).history), 'C', RULES);
  expect([
    ofChain(),
    ofChain(move('start')),
    ofChain(...finish('a')),
    ofChain(...finish('a'), review('reject')),
  ]).toEqual([['start'], [], ['approve', 'reject'], ['approve']]);
});

it("changes a task's version with its own events only, and a chain's with those of any of its tasks", () => {
  const seen = foldBoard(given(add('a'), add('b')).history);
  const now = foldBoard(move('start', 'b')(seen), seen);
  const check = (id: string) => () => {
    requireTaskVersion(now, id, seen.tasks.get(id)?.version);
  };
  expect(check('a')).not.toThrow();
  expect(check('b')).toThrow('task C/b has changed since you saw it, and is now in-progress');
  expect(() => {
    requireChainVersion(now, 'C', seen.version);
  }).toThrow('chain C has changed');
});

describe('a task', () => {
  it('creates its chain if that is new, and has CHAIN/id as its subject', () => {
    expect(given().when(add('a'))).toMatchObject([
      { type: 'chain:created', subject: 'C' },
      { type: 'task:created', subject: 'C/a', data: { taskId: 'a', chainId: 'C', task: { status: 'todo' } } },
    ]);
  });

  it('goes back to its author when rejected, and remembers why', () => {
    const { history } = given(
      add('a'),
      move('start'),
      move('submit'),
      move('reject', 'a', 'no tests'),
      move('submit'),
    );
    expect(history.at(-2)).toMatchObject({
      type: 'task:rejected',
      data: { reason: 'no tests', task: { status: 'in-progress' } },
    });
    expect(tasksOf(foldBoard(history))).toMatchObject([
      { status: 'in-review', reason: undefined, lastRejection: 'no tests' },
    ]);
  });

  it.each([
    ['backlog', [add('a', 'backlog')]],
    ['todo', [add('a', 'backlog'), move('ready')]],
    ['in-review', [add('a'), move('start'), move('submit')]],
  ])('returns to %s when unblocked', (status, steps) => {
    expect(given(...steps, move('block')).when(move('unblock'))).toMatchObject([
      { data: { task: { status } } },
    ]);
  });

  it('is refused a transition with the ones that are allowed', () => {
    expect(() => given(add('a')).when(move('approve'))).toThrow(
      'cannot approve task C/a: it is todo; allowed now: start, block, cancel',
    );
  });

  it('counts only its first completion as progress', () => {
    const { history } = given(add('a'), ...finish('a'), move('reopen'), move('submit'), move('approve'));
    const completions = history.filter(({ type }) => type === 'task:completed');
    expect(completions).toMatchObject([
      { data: { firstCompletion: true } },
      { data: { firstCompletion: undefined } },
    ]);
  });

  it('is blocked, not reworked, by its third rejection, and gets three more once unblocked', () => {
    const round = [move('submit'), move('reject', 'a', 'no')];
    const { history } = given(
      add('a'),
      move('start'),
      ...round,
      ...round,
      ...round,
      move('unblock'),
      ...round,
      ...round,
    );
    expect(
      types(history)
        .slice(4)
        .filter((type) => type !== 'task:submitted'),
    ).toEqual([
      ...[
        'task:rejected',
        'task:rejected',
        'task:blocked',
        'task:unblocked',
        'task:rejected',
        'task:rejected',
      ],
    ]);
    expect(history.find(({ type }) => type === 'task:blocked')).toMatchObject({
      data: { rejectionLimit: 3, task: { status: 'blocked', lastRejection: 'no' } },
    });
  });

  it('keeps the status that unblock restores when it is edited, and has no event for an edit that changes nothing', () => {
    const edit: Step = (board) => editTask(board, 'a', { title: 'New', body: undefined }, NOW);
    const { when } = given(add('a'), move('start'), move('block'), edit);
    expect(when(move('unblock'))).toMatchObject([
      { data: { task: { title: 'New', status: 'in-progress' } } },
    ]);
    expect(when(edit)).toEqual([]);
  });

  it('cannot be added twice, nor be called "next"', () => {
    expect(() => given(add('a')).when(add('a'))).toThrow('task C/a already exists');
    expect(() => given().when(add('next'))).toThrow('choose another id');
    expect(() => given(add('a')).when((board) => addChain(board, { id: 'C' }, NOW))).toThrow(
      'chain C already exists',
    );
  });
});

describe('a chain', () => {
  it('starts with its first task and completes with its last', () => {
    const { history } = given(add('a'), add('b'), ...finish('a'), ...finish('b'));
    expect(types(history).slice(3)).toEqual([
      ...['task:started', 'chain:started', 'task:submitted', 'task:approved', 'task:completed'],
      ...['task:started', 'task:submitted', 'task:approved', 'task:completed', 'chain:completed'],
    ]);
  });

  it('is approved or rejected only when done, takes tasks again only when rejected, and can then complete again', () => {
    const done = [add('a'), ...finish('a')];
    expect(() => given(add('a')).when(review('approve'))).toThrow('not all of its tasks are done');
    expect(() => given(...done).when(add('b'))).toThrow('"hookline chain reject C" opens it');
    expect(() => given(...done, review('approve')).when(review('reject'))).toThrow('already approved');

    const { history } = given(...done, review('reject'), add('b'), ...finish('b'), review('approve'));
    expect(types(history).filter((type) => type.startsWith('chain:'))).toEqual([
      ...[
        'chain:created',
        'chain:started',
        'chain:completed',
        'chain:rejected',
        'chain:completed',
        'chain:approved',
      ],
    ]);
  });

  it('starts at its first task that is todo, and not twice', () => {
    const board = (...steps: Step[]) => foldBoard(given(add('a', 'backlog'), ...steps).history);
    expect(startOfNextTask(board(add('b'), add('c')), 'C')).toMatchObject({ subject: 'C/b', verb: 'start' });
    expect(() => startOfNextTask(board(), 'C')).toThrow('in the backlog');
    expect(() => startOfNextTask(board(add('b'), add('c'), move('start', 'b')), 'C')).toThrow(
      'it is in-progress',
    );
  });

  it('takes "next" as its first task that is todo, and as nothing when none is', () => {
    expect(given(add('a'), add('b'), move('start')).when(move('start', 'C/next'))).toMatchObject([
      { subject: 'C/b' },
    ]);
    expect(given(add('a'), move('start')).when(move('start', 'C/next'))).toEqual([]);
  });

  it('takes as "next" no task with an open dependency, and a parallel one by its priority', () => {
    const planned =
      (id: string, fields: object): Step =>
      (board) =>
        addTasks(board, [{ id, chainId: 'C', ...fields }], NOW);
    const next = (...steps: Step[]) =>
      given(add('a'), move('start'), ...steps).when(move('start', 'C/next'))[0]?.subject;
    expect(next(planned('b', { dependsOn: ['C/a'] }), planned('c', { dependsOn: [] }))).toBe('C/c');
    expect(next(add('b'), planned('c', { dependsOn: [], priority: 1 }))).toBe('C/c');
    expect(next(add('b'), planned('c', { priority: 1 }))).toBe('C/b');
  });

  it('does not complete when all of its tasks are cancelled', () => {
    expect(given(add('a')).when(move('cancel'))).toMatchObject([
      { data: { chain: { status: 'cancelled' } } },
    ]);
  });

  it('accepts exactly the transitions that it offers, whatever came before', () => {
    const commands = fc.array(fc.tuple(fc.constantFrom(...TASK_VERBS), fc.constantFrom('a', 'b')), {
      minLength: 20,
      maxLength: 150,
    });
    const property = fc.property(commands, (sequence) => {
      const { history, when } = given(add('a'), add('b', 'backlog'));
      for (const [verb, id] of sequence) {
        const task = foldBoard(history).tasks.get(id)?.task ?? { status: 'done' };
        if (allowedVerbs(task).includes(verb)) history.push(...when(move(verb, id)));
        else expect(() => when(move(verb, id))).toThrow(HooklineError);
      }
      const board = foldBoard(history);
      expect(board.chain?.status).toBe(chainStatus(tasksOf(board).map(({ status }) => status)));
      expect(types(history).filter((type) => type === 'chain:started').length).toBe(
        Number(types(history).some((type) => type === 'task:started' || type === 'task:taken')),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });
});
