import { describe, expect, it } from '@jest/globals';
import { Definitions } from './definitions.js';
import { factsOfLook, moverOf, verdictOn } from './person-changes.js';
import type { Look, Move, Write } from './person-changes.js';

const MOVE: Move = { message: '', isForward: true, isDuringAgent: false, isDuringWork: false, changes: [] };
const BY_GIT: Write = { time: 2, isDuringAgent: false, git: { isSwitched: false } };
const SAVE: Write = { time: 2, isDuringAgent: false, git: { isSwitched: false, handTrace: 'new-content' } };

it.each<[string, Write, string]>([
  ['outside a repository', { time: 2, isDuringAgent: false }, 'take'],
  ['outside a repository, beside an agent', { time: 2, isDuringAgent: true }, 'ask'],
  ['that git cannot have made', SAVE, 'take'],
  ['that git cannot have made, beside an agent', { ...SAVE, isDuringAgent: true }, 'ask'],
  ['that git may have made', BY_GIT, 'ask'],
  ['that a switch made', { time: 2, isDuringAgent: true, git: { isSwitched: true } }, 'keep'],
])('judges a change in the checkout %s', (_, write, verdict) => {
  expect(verdictOn(write)).toBe(verdict);
});

it.each<[string, Partial<Move> & { isSuspect?: true }, string | undefined]>([
  ['commit: Tighten verify', {}, 'target'],
  ['commit (amend): Tighten verify', { isForward: false }, 'target'],
  ['pull --rebase (finish): refs/heads/main onto 1a2b', { isForward: false }, 'target'],
  ['fetch origin main:main: fast-forward', {}, 'target'],
  ['', {}, 'target'],
  ['', { isForward: false }, undefined],
  ['branch: Reset to old', { isForward: false }, undefined],
  ['reset: moving to lax', {}, undefined],
  ['rebase (finish): refs/heads/main onto 1a2b', {}, undefined],
  ['hookline merge lax: Fast-forward', {}, undefined],
  ['hookline landing', { isDuringAgent: true, isDuringWork: true, isSuspect: true }, 'landing'],
  ['commit: Mine', { isDuringAgent: true }, undefined],
  ['commit: Beside a task', { isDuringWork: true }, 'target'],
  ['merge hookline/task/a: Fast-forward', { isSuspect: true }, 'target'],
  ['merge hookline/task/a: Fast-forward', { isSuspect: true, isDuringWork: true }, undefined],
])('judges the move "%s" of the target, with %j', (message, { isSuspect = false, ...move }, mover) => {
  expect(moverOf({ ...MOVE, ...move, message }, isSuspect)).toBe(mover);
});

describe('a look', () => {
  const lookAt = (text: string, more: Partial<Look> = {}): Look => ({
    checkout: new Map([['a', { content: { text }, seen: { digest: text, bornAt: 0 } }]]),
    writes: new Map(),
    moves: [],
    isOnTarget: true,
    ...more,
  });
  const written = (text: string, write: Write) => lookAt(text, { writes: new Map([['a', write]]) });
  const after = (...steps: (Look | 'accept')[]) => {
    const definitions = new Definitions();
    for (const step of [written('first', SAVE), ...steps]) {
      if (step === 'accept')
        definitions.apply({ type: 'hook:files-accepted', data: {}, time: new Date(1).toISOString() });
      else for (const fact of factsOfLook(definitions, step)) definitions.apply(fact);
    }
    return definitions;
  };
  const moved = (message: string, text: string, more?: Partial<Move>): Move[] => [
    { ...MOVE, message, changes: [{ path: 'a', content: { text }, isTasksCommit: false }], ...more },
  ];

  it('records nothing when only the target has moved on', () => {
    const at = (commit: string) => lookAt('first', { target: { branch: 'main', commit } });
    expect(factsOfLook(after(at('one')), at('two'))).toEqual([]);
  });

  it('keeps a save when a part of it is committed', () => {
    const { files } = after(lookAt('first', { moves: moved('commit: Part', 'part') }));
    expect(files.get('a')).toEqual({ text: 'first' });
  });

  it('takes a save that followed a commit', () => {
    const { files } = after({ ...written('saved', SAVE), moves: moved('commit: Earlier', 'committed') });
    expect(files.get('a')).toEqual({ text: 'saved' });
  });

  it.each([
    [true, 'first'],
    [false, 'theirs'],
  ])("takes an agent's edit from a commit only if no hook may have made that: %s", (isDuringWork, text) => {
    const commit = lookAt('theirs', { moves: moved('commit: All', 'theirs', { isDuringWork }) });
    expect(after(written('theirs', { ...SAVE, isDuringAgent: true }), commit).files.get('a')).toEqual({
      text,
    });
  });

  it('takes the file that a person accepted, and not one that has replaced it since', () => {
    const asked = written('theirs', BY_GIT);
    expect(after(asked, 'accept', lookAt('theirs')).files.get('a')).toEqual({ text: 'theirs' });
    expect(after('accept', written('unseen', { ...BY_GIT, time: 0 })).files.get('a')).toEqual({
      text: 'unseen',
    });
    const { files, seen } = after(asked, 'accept', written('other', BY_GIT));
    expect([files.get('a'), seen?.asked]).toEqual([{ text: 'first' }, ['a']]);
  });
});
