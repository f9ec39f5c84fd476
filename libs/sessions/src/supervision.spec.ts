import { describe, expect, it } from '@jest/globals';
import { DEFAULT_CONFIG, DEFAULT_ROLE, LIMITS } from '#contracts';
import type { Fact, HooklineEvent, TaskVerb } from '#contracts';
import { addTasks, foldBoard } from '#tasks';
import type { BoardFact } from '#tasks';
import { transitionTask } from '../../tasks/src/task-decisions.js';
import { abandonSession } from './retry.js';
import type { SessionEnd, SessionFact, SessionStart } from './session-facts.js';
import { supervise } from './supervision.js';
import { taskSessionsOf, whyCannotMove } from './task-sessions.js';

const NOW = '2030-01-01T00:00:00.000Z';

/** A started task with one running session of `impl`. Its roles have this `retry`. */
function startedTask(retry?: number) {
  const role = { ...DEFAULT_ROLE, retry };
  const config = { ...DEFAULT_CONFIG, roles: { impl: role, review: role } };
  const [events, sessionEvents]: [HooklineEvent<BoardFact>[], HooklineEvent<SessionFact>[]] = [[], []];
  const record = <F extends Fact<string, unknown>>(history: HooklineEvent<F>[], ...facts: F[]) => {
    for (const fact of facts) {
      const position = events.length + sessionEvents.length + 1;
      history.push({ ...fact, position, id: `e${position}`, time: NOW } as HooklineEvent<F>);
    }
  };
  const sessions = () => taskSessionsOf(events, sessionEvents);
  const latest = () => sessions().at(-1)?.created.data as SessionStart['data'];

  const move = (verb: TaskVerb, sessionId?: string) => {
    const context = { now: NOW, rejectionLimit: 2, waitsFor: [] };
    record(
      events,
      ...transitionTask(foldBoard(events), { of: 'task', subject: 'a', verb, sessionId }, context),
    );
  };
  const spawn = (role: string, more: Partial<SessionStart['data']> = {}) => {
    const identity = { sessionId: `s${sessions().length + 1}`, role, taskId: 'a' };
    const claim = { action: 0, attempt: 1, worker: 'w', nonce: 'n' };
    record<SessionFact>(
      sessionEvents,
      { type: 'session:created', data: { ...identity, context: {}, variables: {}, ...more } },
      { type: 'session:started', data: { ...identity, runner: 'claude', claim } },
    );
  };
  const end = (type: SessionEnd['type'], data: Partial<SessionEnd['data']> = {}) => {
    const { sessionId, role } = latest();
    record<SessionFact>(sessionEvents, { type, data: { sessionId, role, ...data } });
  };
  /** Takes the supervisor's steps until there are no more, and names them. */
  const settle = (): string[] => {
    const [step] = supervise({ events, sessions: sessions() }, config);
    if (!step) return [];
    if (step.do === 'abandon')
      record<SessionFact>(
        sessionEvents,
        ...abandonSession(step.session.state, step.session.created.data, role, step.taskStatus),
      );
    if (step.do === 'block') move('block');
    if (step.do === 'stop') end('session:cancelled', { sessionId: step.session.created.data.sessionId });
    if (step.do === 'restart') {
      const { session, retries, lostWorkers } = step;
      const { role, sessionId: retryOf } = session.created.data;
      spawn(role, { retryOf, retries, lostWorkers });
    }
    return [step.do === 'restart' ? `restart ${latest().role}` : step.do, ...settle()];
  };
  const after = (...ending: Parameters<typeof end>) => {
    end(...ending);
    return settle();
  };

  record(events, ...addTasks(foldBoard([]), [{ id: 'a' }], NOW));
  move('start');
  spawn('impl');
  return { move, spawn, settle, after, refusals: () => sessions().map(whyCannotMove) };
}

const RETRIED = ['abandon', 'restart impl'];

describe('a session that leaves its task unmoved', () => {
  it.each(['session:failed', 'session:completed'] as const)(
    'with %s is retried, until the task is blocked; "retry" resets the count',
    (ending) => {
      const { after, move, settle } = startedTask(1);
      expect([after(ending), after(ending)]).toEqual([RETRIED, ['abandon', 'block']]);
      move('retry');
      expect([settle(), after(ending)]).toEqual([['restart impl'], RETRIED]);
    },
  );

  it('is only recorded when its role has no retry setting', () => {
    expect(startedTask().after('session:failed')).toEqual(['abandon']);
  });

  it('with no retry setting is retried when its worker died, but not for ever', () => {
    const { after } = startedTask();
    const steps = Array.from({ length: LIMITS.lostWorkers }, () =>
      after('session:failed', { lost: 'worker' }),
    );
    expect(steps).toEqual([...Array<string[]>(LIMITS.lostWorkers - 1).fill(RETRIED), ['abandon']]);
  });

  it('is not retried when a person cancelled it, or it came from a backup', () => {
    expect(startedTask(2).after('session:cancelled')).toEqual([]);
    expect(startedTask(2).after('session:failed', { lost: 'backup' })).toEqual(['abandon']);
  });

  it('is not retried for failing after its submit', () => {
    const { move, after } = startedTask(2);
    move('submit', 's1');
    expect(after('session:failed')).toEqual([]);
  });

  it('is not retried if it served a call', () => {
    const { spawn, after } = startedTask(2);
    spawn('impl', { call: {} });
    expect(after('session:failed')).toEqual([]);
  });
});

describe('a block', () => {
  it.each([undefined, 1])('with retry %s stops the session, and an unblock starts one', (retry) => {
    const { move, settle, refusals } = startedTask(retry);
    move('block');
    move('unblock');
    expect(refusals()).toEqual(['its task was blocked']);
    expect(settle()).toEqual(['stop', 'restart impl']);
  });

  it('is followed by no second session when a hook on the unblock has spawned one', () => {
    const { move, spawn, settle, refusals } = startedTask(1);
    move('block');
    settle();
    move('unblock');
    spawn('impl');
    expect([settle(), refusals()]).toEqual([[], ['session s2 has replaced it', undefined]]);
  });

  it.each([
    [undefined, []],
    [1, ['restart impl']],
  ])('by the agent itself does not stop it, and with retry %s an unblock gives %j', (retry, steps) => {
    const { move, settle, after } = startedTask(retry);
    move('block', 's1');
    expect([settle(), after('session:completed')]).toEqual([[], []]);
    move('unblock');
    expect(settle()).toEqual(steps);
  });

  it('at the limit of rejections is followed by the author, and not the reviewer', () => {
    const { move, spawn, settle, after } = startedTask(1);
    for (const [author, reviewer] of [
      ['s1', 's2'],
      ['s3', 's4'],
    ]) {
      if (author !== 's1') spawn('impl');
      move('submit', author);
      after('session:completed');
      spawn('review');
      move('reject', reviewer);
      after('session:completed');
    }
    move('unblock');
    expect(settle()).toEqual(['restart impl']);
  });
});

it('stops a reviewer once a person has decided, and refuses its verdict on the next submit', () => {
  const { move, spawn, settle, after, refusals } = startedTask(1);
  move('submit', 's1');
  after('session:completed');
  spawn('review');
  move('reject');
  move('submit');
  expect(refusals()[1]).toBe('its task was rejected');
  expect(settle()).toEqual(['stop']);
});
