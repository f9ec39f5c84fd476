import { describe, expect, it } from '@jest/globals';
import type { Action, AttemptStatus } from '#contracts';
import {
  awaitsResult,
  cancelExecution,
  canRetry,
  finishAttempt,
  remainingActions,
} from './execution-decisions.js';
import { currentStep, evolveExecution, startExecution, stepOutputs } from './execution.js';
import type { AttemptResult, ExecutionChange } from './execution.js';

const time = '2030-01-01T00:00:00.000Z';

function executionOf(...changes: Partial<Action>[]) {
  const defaults = {
    type: 'command',
    timeout: 1,
    retry: { attempts: 1, backoff: 0 },
    blocking: true,
    repeatable: false,
    fields: {},
  };
  const actions = changes.map((change) => ({ ...defaults, ...change }));
  const data = { executionId: 'x', hookId: 'h', hookName: 'hook', eventId: 'e', eventType: 't', actions };
  const run = {
    state: startExecution({ type: '@execution:triggered', data, time }),
    apply(fact: ExecutionChange) {
      run.state = evolveExecution(run.state, { ...fact, time });
      return run;
    },
    claim: () =>
      run.apply({
        type: '@action:claimed',
        data: {
          action: run.state.current,
          attempt: currentStep(run.state).attempts + 1,
          worker: 'w',
          nonce: 'n',
        },
      }),
    report(status: AttemptStatus, more: Partial<AttemptResult> = {}) {
      const { action = 0, attempt = 0 } = run.state.hold ?? {};
      return run.apply(finishAttempt(run.state, { action, attempt, status, ...more }, time));
    },
    attempt: (status: AttemptStatus, more?: Partial<AttemptResult>) => run.claim().report(status, more),
    statuses: () => [run.state.status, ...run.state.steps.map(({ status }) => status)],
  };
  return run;
}

describe('an execution', () => {
  it('stops at a failed action, and names it', () => {
    const run = executionOf({}, { id: 'build' }, {})
      .attempt('succeeded')
      .attempt('failed', { error: 'exit 1' });
    expect(run.statuses()).toEqual(['failed', 'succeeded', 'failed', 'skipped']);
    expect(run.state.error).toBe('build: exit 1');
  });

  it('waits as long as it is told to, up to a day, and beyond that fails and says so', () => {
    const told = (hours: number) =>
      executionOf({}).attempt('failed', { error: '429', postponed: true, retryAfter: hours * 3_600_000 })
        .state;
    expect(told(5).retryAt).toBe('2030-01-01T05:00:00.000Z');
    expect(told(48)).toMatchObject({
      status: 'failed',
      error: 'command: 429; it was told to wait 48 hours, and the limit is 24',
    });
  });

  it("resumes with a hook's latest actions, if those that ran are still in their places", () => {
    const run = executionOf({ id: 'build' }, { id: 'typo' }).attempt('succeeded').attempt('failed');
    const actionsOf = (...ids: string[]) =>
      executionOf(...ids.map((id) => ({ id }))).state.steps.map(({ action }) => action);
    expect(remainingActions(run.state, actionsOf('lint', 'build', 'mended'))).toBeUndefined();
    expect(remainingActions(run.state, actionsOf('build'))).toBeUndefined();

    const actions = remainingActions(run.state, actionsOf('build', 'mended', 'added'));
    run.apply({ type: '@execution:retried', data: { actions } }).attempt('succeeded').attempt('succeeded');
    expect(run.state.status).toBe('succeeded');
    expect(run.state.steps.map(({ action, attempts }) => [action.id, attempts])).toEqual([
      ['build', 1],
      ['mended', 2],
      ['added', 1],
    ]);
  });

  it('goes on past an action that is not blocking, whose failure later actions can read', () => {
    const run = executionOf({ id: 'lint', blocking: false }, {}).attempt('failed', {
      error: 'no',
      output: { exitCode: 1 },
    });
    expect(stepOutputs(run.state)).toEqual({ lint: { status: 'failed', error: 'no', exitCode: 1 } });
    expect(run.attempt('succeeded').statuses()).toEqual(['succeeded', 'failed', 'succeeded']);
  });

  it('doubles its backoff until the attempts are used up', () => {
    const run = executionOf({ retry: { attempts: 3, backoff: 2000 } });
    expect(run.attempt('failed').state.retryAt).toBe('2030-01-01T00:00:02.000Z');
    expect(run.attempt('timed-out').state.retryAt).toBe('2030-01-01T00:00:04.000Z');
    expect(run.attempt('timed-out').state).toMatchObject({ status: 'timed-out', steps: [{ attempts: 3 }] });
  });

  it('does not retry what would fail in the same way', () => {
    expect(
      executionOf({ retry: { attempts: 3, backoff: 0 } }).attempt('failed', { permanent: true }).state.status,
    ).toBe('failed');
  });

  it.each([
    ['running', { repeatable: true }],
    ['running', { retry: { attempts: 2, backoff: 0 } }],
    ['interrupted', {}],
  ])('is %s after its worker dies in %j', (status, action) => {
    expect(executionOf(action).attempt('interrupted', { lapsed: true }).state.status).toBe(status);
  });

  it('is resumed by the late result of an interrupted attempt', () => {
    const run = executionOf({}, {}).attempt('interrupted', { lapsed: true });
    expect(awaitsResult(run.state)).toBe(true);
    expect(run.report('succeeded').statuses()).toEqual(['running', 'succeeded', 'queued']);
    expect(run.state).toMatchObject({ current: 1, completedAt: undefined, error: undefined });
    expect(awaitsResult(run.state)).toBe(false);
  });

  it('is cancelled at once when nothing runs, and otherwise once its action has stopped', () => {
    const idle = executionOf({});
    expect(idle.apply(cancelExecution(idle.state)).statuses()).toEqual(['cancelled', 'skipped']);
    const busy = executionOf({ retry: { attempts: 5, backoff: 0 } }).claim();
    expect(busy.apply(cancelExecution(busy.state)).state.status).toBe('running');
    expect(busy.report('cancelled').statuses()).toEqual(['cancelled', 'cancelled']);
  });

  it('resumes, when retried, at the first action that has not succeeded', () => {
    const run = executionOf({}, { retry: { attempts: 2, backoff: 0 } }).claim();
    run.apply(cancelExecution(run.state)).report('succeeded');
    expect(run.apply({ type: '@execution:retried', data: {} }).statuses()).toEqual([
      'queued',
      'succeeded',
      'queued',
    ]);

    run.attempt('failed').attempt('failed').apply({ type: '@execution:retried', data: {} });
    expect(run.attempt('failed').attempt('succeeded').state).toMatchObject({
      status: 'succeeded',
      steps: [{ attempts: 1 }, { attempts: 4 }],
    });
    expect(canRetry(run.state)).toBe(false);
  });
});
