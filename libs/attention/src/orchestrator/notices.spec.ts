import { describe, expect, it } from '@jest/globals';
import type { DefinitionFact, Hook } from '#contracts';
import { Definitions } from '#hooks';
import { guardNotice, noticeOf } from './notices.js';

describe('control', () => {
  const notice = (type: string, data: object) => noticeOf({ type, subject: 'X', data });

  it('is told the reason that was given with a request for approval', () => {
    expect(notice('workflow:approval-requested', { stageName: 'plan', reason: 'See it' })).toBe(
      'Workflow X asks for approval in stage plan: See it',
    );
    expect(notice('workflow:approval-requested', { stageName: 'plan', prompt: 'Good?' })).toBeUndefined();
  });

  it.each([
    'session:abandoned',
    'session:held',
    'task:blocked',
    'hook:refused',
    'workflow:stalled',
    'task:submitted',
  ])('is not told of %s', (type) => {
    expect(notice(type, { reason: 'because', automatic: true })).toBeUndefined();
  });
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
