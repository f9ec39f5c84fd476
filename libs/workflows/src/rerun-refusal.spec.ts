import { describe, expect, it } from '@jest/globals';
import type { Action, Fact, TaskVerb } from '#contracts';
import { addTasks, foldBoard, reviewChain } from '#tasks';
import type { BoardFact } from '#tasks';
import { transitionTask } from '../../tasks/src/task-decisions.js';
import { retryRefusal, runRefusal } from './rerun-refusal.js';
import type { WorkflowState } from './workflow.js';

const action = (type: string, operation?: string) => ({ type, fields: { operation } }) as unknown as Action;
const [MERGE, COMMAND] = [action('git', 'merge'), action('command')];
const timeAt = (step: number) => new Date(step * 1000).toISOString();

/** Task C/a, moved by each verb in turn, a second apart. */
function after(...verbs: TaskVerb[]) {
  const history: BoardFact[] = addTasks(foldBoard([]), [{ id: 'a', chainId: 'C' }], timeAt(0));
  for (const [index, verb] of verbs.entries()) {
    const circumstances = { now: timeAt(index + 1), rejectionLimit: 3, waitsFor: [] };
    history.push(...transitionTask(foldBoard(history), { of: 'task', subject: 'C/a', verb }, circumstances));
  }
  const rerun = (type: string, actions = [MERGE]) => {
    const event = history.find((fact) => fact.type === type) as Fact;
    return { event, trigger: { ...event, time: timeAt(0) }, actions, board: foldBoard(history) };
  };
  return { history, rerun };
}

function requested(data: object) {
  const trigger = { type: 'any', data: {}, time: timeAt(0) };
  return {
    event: { type: 'hook:requested', data: { ...data, trigger } } as Fact,
    trigger,
    actions: [COMMAND],
  };
}

describe('a guard', () => {
  it.each(['task', 'chain'])('of a %s is never retried, and its transition is named', (of) => {
    expect(retryRefusal(requested({ guarding: { move: { of, verb: 'approve', subject: 'X' } } }))).toContain(
      `ask again with "hookline ${of} approve X"`,
    );
  });

  it('may be tried by hand, unless it merges', () => {
    const { rerun } = after('start', 'submit');
    expect(runRefusal({ ...rerun('task:submitted', [COMMAND]), isGuard: true })).toBeUndefined();
    expect(runRefusal({ ...rerun('task:submitted'), isGuard: true })).toContain('a guard that merges');
  });
});

it("leaves the retry of one of Hookline's own steps to Hookline", () => {
  const retry = requested({ step: { name: 'landing.verify' } });
  const event = { ...retry.event, type: 'action:requested' };
  expect(retryRefusal({ ...retry, event })).toContain('"hookline task retry"');
});

describe("a workflow's step", () => {
  const refusal = (state: object) => {
    const definition = { stages: [{ name: 'build' }] };
    const workflow = { id: 'W', status: 'active', stageIndex: 0, definition, ...state } as WorkflowState;
    return retryRefusal({ ...requested({ number: 2 }), workflow });
  };

  it.each(['active', 'paused'])('is retried while the %s workflow waits for it', (status) => {
    expect(refusal({ status, run: { number: 2 } })).toBeUndefined();
  });

  it.each(['cancelled', 'discarded', 'completed'])('is not retried once the workflow is %s', (status) => {
    expect(refusal({ status })).toContain(`workflow W is ${status}, and runs no more steps`);
  });

  it.each([undefined, { number: 3 }])('is not retried once the workflow has moved on to %j', (run) => {
    expect(refusal({ run })).toContain('has moved on from that step, and is in stage build');
  });
});

describe('a hook that merges', () => {
  it.each<[string, TaskVerb[], string]>([
    ['task:submitted', ['block'], 'is blocked; "hookline task retry C/a"'],
    ['task:submitted', ['cancel'], 'task C/a, which is cancelled'],
    ['task:submitted', ['cancel', 'retry'], 'rejected or reopened since'],
    ['task:submitted', ['reject'], 'rejected or reopened since'],
    ['task:approved', ['approve', 'reopen'], 'rejected or reopened since'],
    ['task:approved', ['approve', 'reopen', 'submit'], 'rejected or reopened since'],
    ['chain:completed', ['approve', 'reopen'], 'merge chain C'],
  ])('for %s is refused after %j', (type, verbs, reason) => {
    const { rerun } = after('start', 'submit', ...verbs);
    expect(retryRefusal(rerun(type))).toContain(reason);
    expect(runRefusal({ ...rerun(type, [action('github', 'merge-pr')]), isGuard: false })).toContain(reason);
    expect(retryRefusal(rerun(type, [COMMAND, action('git', 'commit')]))).toBeUndefined();
  });

  it.each<[string, TaskVerb[]]>([
    ['task:submitted', ['approve']],
    ['task:submitted', ['block', 'unblock']],
    ['task:blocked', ['block']],
    ['task:approved', ['approve', 'reopen', 'submit', 'approve']],
    ['chain:completed', ['approve']],
  ])('for %s is retried after %j', (type, verbs) => {
    expect(retryRefusal(after('start', 'submit', ...verbs).rerun(type))).toBeUndefined();
  });

  it('is refused for a chain that has been rejected', () => {
    const { history, rerun } = after('start', 'submit', 'approve');
    history.push(...reviewChain(foldBoard(history), { of: 'chain', subject: 'C', verb: 'reject' }));
    expect(retryRefusal(rerun('chain:completed'))).toContain('merge chain C');
    expect(retryRefusal(rerun('task:completed'))).toContain('merge chain C');
  });

  it.each<[object, TaskVerb[], string | undefined]>([
    [{ taskId: 'a' }, ['approve', 'reopen'], 'task C/a, which has been rejected or reopened'],
    [{ taskId: 'a' }, ['approve'], undefined],
    [{}, ['cancel'], 'chain C, which is cancelled'],
    [{}, ['block'], 'chain C, which is blocked'],
    [{}, ['approve', 'reopen'], 'chain C, which has been rejected or reopened'],
    [{}, ['approve'], undefined],
  ])('is judged by the present, when run by hand with %j after %j', (data, verbs, reason) => {
    const { board } = after('start', 'submit', ...verbs).rerun('task:created');
    const trigger = { type: 'manual', data: { chainId: 'C', ...data } };
    expect(runRefusal({ trigger, actions: [MERGE], board, isGuard: false })).toEqual(
      reason && expect.stringContaining(reason),
    );
  });

  it('is refused for an event that only names its task, if the rejection came later', () => {
    const { board } = after('start', 'submit', 'reject').rerun('task:created');
    const refusalAt = (step: number) => {
      const event = { type: 'ci:passed', data: { taskId: 'a', chainId: 'C' }, time: timeAt(step) };
      return retryRefusal({ event, trigger: event, actions: [MERGE], board });
    };
    expect([refusalAt(2), refusalAt(4)]).toEqual([expect.stringContaining('rejected'), undefined]);
  });
});
