import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { EXECUTION_STATUSES, HooklineError, TASK_VERBS } from '#contracts';
import type { Action, ExecutionStatus, TaskVerb } from '#contracts';
import type { ExecutionState } from '#engine';
import { sized } from '../../../test/harness/full-run.js';
import { chainStatus, foldBoard, isChainFact, isTaskFact, tasksOf } from './board.js';
import type { BoardFact, Transition } from './board.js';
import { requestTransition, settleTransition } from './guards.js';
import type { GuardContext } from './guards.js';
import { addTasks } from './task-changes.js';

const NOW = '2030-01-01T00:00:00.000Z';

/** A chain of tasks a and b, with one guard, named after its type, on each of `guarded`. */
function line(...guarded: string[]) {
  const rules: GuardContext = {
    now: NOW,
    rejectionLimit: 2,
    waitsFor: [],
    guardsOf: ({ type }) => (guarded.includes(type) ? [{ id: type, name: type, actions: [] }] : []),
  };
  const history: BoardFact[] = [];
  const board = () => foldBoard(history);
  const record = (facts: BoardFact[]) => {
    history.push(...facts);
    return facts;
  };
  const add = (id: string) => record(addTasks(board(), [{ id, chainId: 'C' }], NOW));
  const request = (move: Transition) => record(requestTransition(board(), move, {}, rules));
  const ask = (verb: TaskVerb, id = 'a') => request({ of: 'task', subject: `C/${id}`, verb });
  const end = (subject: string, status: ExecutionStatus = 'succeeded') => {
    const pending = board().pending.get(subject);
    const steps = [{ output: { stdout: '1 test failed' } }];
    const execution = { trigger: { hookName: 'tests' }, status, error: 'exit 1', current: 0, steps };
    return pending
      ? record(settleTransition(board(), pending, [execution as unknown as ExecutionState], rules))
      : [];
  };
  add('a');
  add('b');
  return { rules, history, board, add, request, ask, end };
}
const types = (facts: BoardFact[]) => facts.map(({ type }) => type);

it('commits a transition only once its guard has succeeded', () => {
  const { ask, end } = line('task:started');
  expect(ask('start')).toMatchObject([
    { type: 'hook:requested', data: { trigger: { type: 'task:started' } } },
  ]);
  expect(end('C/a', 'running')).toEqual([]);
  expect(types(end('C/a'))).toEqual(['hook:passed', 'task:started', 'chain:started']);
});

it.each(['failed', 'timed-out', 'interrupted', 'cancelled', 'skipped'] as const)(
  'refuses, with the output, when it is %s',
  (status) => {
    const { ask, end } = line('task:started');
    ask('start');
    expect(end('C/a', status)).toMatchObject([
      {
        type: 'hook:refused',
        data: { reason: expect.stringMatching(/^cannot start task C\/a: guard "tests" .*\n1 test failed$/) },
      },
    ]);
  },
);

it('asks for a guard that merges only once the guards before it have passed', () => {
  const { rules, ask, end } = line();
  const merge = { type: 'git', fields: { operation: 'merge' } } as unknown as Action;
  rules.guardsOf = ({ type }) =>
    type === 'task:started'
      ? [
          { id: 'tests', name: 'tests', actions: [] },
          { id: 'merge', name: 'merge', actions: [merge] },
        ]
      : [];
  expect(ask('start')).toMatchObject([{ data: { hooks: [{ id: 'tests' }] } }]);
  expect(types(end('C/a', 'failed'))).toEqual(['hook:refused']);
  ask('start');
  expect(end('C/a')).toMatchObject([{ type: 'hook:requested', data: { hooks: [{ id: 'merge' }] } }]);
  expect(types(end('C/a'))).toContain('task:started');
});

it('lets the same request join, and refuses a rival', () => {
  const { ask } = line('task:started');
  ask('start');
  expect(ask('start')).toEqual([]);
  expect(() => ask('block')).toThrow('a request to start it is waiting for guard "task:started"');
});

it("runs the chain's guard when two approvals together complete it, though neither would have alone", () => {
  const { ask, end } = line('task:approved', 'chain:completed');
  for (const verb of ['start', 'submit', 'approve'] as const) for (const id of ['a', 'b']) ask(verb, id);
  expect(types(end('C/a'))).toEqual(['hook:passed', 'task:approved', 'task:completed']);
  expect(end('C/b')).toMatchObject([
    { type: 'hook:requested', data: { trigger: { type: 'chain:completed' } } },
  ]);
  expect(types(end('C/b')).at(-1)).toBe('chain:completed');
});

it.each(['succeeded', 'cancelled'] as const)(
  'refuses a verdict on a chain that changed before its guard %s',
  (status) => {
    const { ask, request, end } = line('chain:approved');
    for (const verb of ['start', 'submit', 'approve'] as const) for (const id of ['a', 'b']) ask(verb, id);
    request({ of: 'chain', subject: 'C', verb: 'approve' });
    for (const verb of ['reopen', 'submit', 'approve'] as const) ask(verb);
    expect(end('C', status)).toMatchObject([
      { type: 'hook:refused', data: { reason: expect.stringContaining('it changed') } },
    ]);
  },
);

it('reaches no illegal state, and no guarded event without its guard, whatever the order of commands and results', () => {
  const GUARDABLE = [
    'task:started',
    'task:submitted',
    'task:approved',
    'task:completed',
    'chain:completed',
    'chain:approved',
  ];
  const id = fc.constantFrom('a', 'b', 'c');
  const forward = fc.constantFrom<TaskVerb>('start', 'submit', 'approve');
  const step = fc.oneof(
    { weight: 8, arbitrary: fc.record({ ask: forward, id }) },
    { weight: 1, arbitrary: fc.record({ ask: fc.constantFrom(...TASK_VERBS), id }) },
    {
      weight: 6,
      arbitrary: fc.record({
        end: fc.constantFrom('C', 'C/a', 'C/b', 'C/c'),
        status: fc.constant('succeeded' as const),
      }),
    },
    {
      weight: 1,
      arbitrary: fc.record({
        end: fc.constantFrom('C', 'C/a', 'C/b'),
        status: fc.constantFrom(...EXECUTION_STATUSES),
      }),
    },
    { weight: 1, arbitrary: fc.record({ review: fc.constantFrom('approve' as const, 'reject' as const) }) },
    { weight: 1, arbitrary: fc.record({ add: id }) },
  );
  const seen = new Set<string>();

  const property = fc.property(
    fc.subarray(GUARDABLE),
    fc.array(step, { minLength: 150, maxLength: 300 }),
    (guarded, steps) => {
      const { board, add, request, ask, end, history } = line(...guarded);
      const succeeded = new Map<string, string[]>();
      for (const each of steps) {
        const before = board();
        let facts: BoardFact[] = [];
        try {
          if ('ask' in each) facts = ask(each.ask, each.id);
          else if ('add' in each) facts = add(each.add);
          else if ('review' in each) facts = request({ of: 'chain', subject: 'C', verb: each.review });
          else {
            const ran = each.status === 'succeeded' ? (before.pending.get(each.end)?.hooks ?? []) : [];
            succeeded.set(each.end, [...(succeeded.get(each.end) ?? []), ...ran.map(({ name }) => name)]);
            facts = end(each.end, each.status);
          }
        } catch (error) {
          if (!(error instanceof HooklineError)) throw error;
        }

        const [first] = facts;
        const passed = first?.type === 'hook:passed' ? (succeeded.get(first.subject ?? '') ?? []) : [];
        if (first?.type === 'hook:passed' || first?.type === 'hook:refused')
          succeeded.delete(first.subject ?? '');
        for (const type of types(facts)) seen.add(type);
        const happened = types(facts.filter((fact) => isTaskFact(fact) || isChainFact(fact)));
        expect(happened.filter((type) => guarded.includes(type) && !passed.includes(type))).toEqual([]);

        const after = board();
        const isDone = after.chain?.status === 'done';
        expect(after.chain?.status).toBe(chainStatus(tasksOf(after).map(({ status }) => status)));
        expect(happened.includes('chain:completed')).toBe(isDone && before.chain?.status !== 'done');
        expect(after.chain?.review === undefined || isDone).toBe(true);
        expect(
          tasksOf(after).filter(({ rejections, status }) => rejections >= 2 && status !== 'blocked'),
        ).toEqual([]);
      }
      expect(types(history).filter((type) => type === 'chain:started')).toHaveLength(Number(board().started));
    },
  );
  fc.assert(property, { seed: 3, numRuns: sized({ quick: 16, full: 40 }) });
  expect([...seen]).toEqual(
    expect.arrayContaining([...GUARDABLE, 'chain:rejected', 'hook:refused', 'task:reopened']),
  );
});
