import { describe, expect, it } from '@jest/globals';
import type { DefinitionFact, Hook } from '#contracts';
import { Definitions } from '#hooks';
import type { DecidedEvent } from '../../../../apps/orchestrator/src/process-manager/decided-event.js';
import { guardNotice, noticeOf } from './notices.js';

describe('control', () => {
  const notice = (type: string, data: object) => noticeOf({ type, subject: 'X', data } as DecidedEvent);
  const session = { role: 'impl', sessionId: 's1', taskId: 'a', chainId: 'C', taskStatus: 'in-progress' };

  it.each<[string, object, string]>([
    ['session:abandoned', session, 's1 ended without moving task C/a, which is still in-progress'],
    ['session:abandoned', { ...session, error: 'exit 1' }, 's1 failed (exit 1) without moving'],
    ['session:held', { ...session, reason: 'its budget is spent' }, '"hookline sessions release s1"'],
    [
      'task:blocked',
      { rejectionLimit: 3, reason: 'no tests' },
      'resets the count. The last reason: no tests',
    ],
    ['hook:refused', { automatic: true, reason: 'red' }, 'Hookline could not go on by itself: red'],
    ['workflow:stalled', { stageName: 'verify', reason: 'red' }, 'X is held in stage verify: red.'],
    [
      'workflow:approval-requested',
      { stageName: 'plan', prompt: 'Good?', reason: 'See it' },
      'Good?\nSee it',
    ],
  ])('is told of %s with %j', (type, data, text) => {
    expect(notice(type, data)).toContain(text);
  });

  it.each(['task:blocked', 'hook:refused', 'task:submitted'])(
    'is not told of a %s that has a caller',
    (type) => {
      expect(notice(type, { reason: 'because' })).toBeUndefined();
    },
  );
});

describe('a change to a guard', () => {
  const GUARD: Hook = {
    ...{ id: 'g', name: 'tests', enabled: true, timing: 'before', triggers: ['task:submitted'] },
    ...{ when: {}, actions: [], file: 'hooks.yaml', index: 0, written: {} },
  };
  const defined = (change: Partial<Hook> = {}): DefinitionFact => ({
    type: 'hook:defined',
    subject: 'g',
    data: { hook: { ...GUARD, ...change }, version: 1 },
  });
  const gone = (type: string) => ({ type, subject: 'g', data: { hookId: 'g' } }) as DefinitionFact;
  const notice = (fact: DefinitionFact, before = [defined()]) => guardNotice(fact, new Definitions(before));

  it('is reported, with what changed', () => {
    expect(notice(gone('hook:disabled'))).toBe('Guard "tests" was disabled.');
    expect(notice(gone('hook:removed'))).toBe('Guard "tests" was removed from hooks.yaml.');
    expect(notice(defined({ timing: 'after', when: { chainId: ['C'] } }))).toBe(
      'Guard "tests" was changed in hooks.yaml: timing, when.',
    );
  });

  it('is not reported when it only moved, is new, was off already, or is no guard', () => {
    expect([
      notice(defined({ index: 3, file: 'other.yaml' })),
      notice(defined(), []),
      notice(gone('hook:removed'), [defined(), gone('hook:disabled')]),
      notice(gone('hook:removed'), [defined({ timing: 'after' })]),
    ]).toEqual([undefined, undefined, undefined, undefined]);
  });
});
