import { expect, it } from '@jest/globals';
import { DEFAULT_CONFIG } from '#contracts';
import type { Hook, HooklineEvent, JsonObject } from '#contracts';
import { HookIndex } from './hook-index.js';
import { plan } from './planner.js';
import type { Ancestry } from './planner.js';

function verdicts(
  hooks: Partial<Hook>[],
  type: string,
  data: JsonObject = {},
  ancestry: Ancestry = { ancestors: [], total: 0 },
) {
  const defaults = {
    enabled: true,
    triggers: [type],
    when: {},
    timing: 'after' as const,
    actions: [],
    written: {},
    file: 'hooks.yaml',
  };
  const index = new HookIndex(
    hooks.map((hook, at) => ({ id: `h${at}`, name: `h${at}`, index: at, ...defaults, ...hook })),
  );
  return plan({ type, subject: 's', data } as HooklineEvent, { index, config: DEFAULT_CONFIG }, ancestry);
}

it('takes each hook once, in order of file and then of place', () => {
  const hooks = [
    { file: 'hooks/a.yaml' },
    { triggers: ['task:*', 'task:submitted'] },
    { triggers: ['chain:*'] },
    { triggers: ['*'] },
  ];
  expect(verdicts(hooks, 'task:submitted').map(({ hook }) => hook.name)).toEqual(['h1', 'h3', 'h0']);
});

it("matches Hookline's own record by exact triggers only", () => {
  expect(verdicts([{ triggers: ['*', '*:failed'] }, {}], 'execution:failed')).toMatchObject([
    { hook: { name: 'h1' } },
  ]);
});

it('says why a hook does not run', () => {
  expect(verdicts([{ enabled: false }, { when: { a: ['1'], b: ['2'] } }], 't', { a: 1, b: 3 })).toMatchObject(
    [{ verdict: 'disabled' }, { verdict: 'unmatched', condition: 'b' }],
  );
});

it.each([
  [['CHAIN-*'], 'CHAIN-7', true],
  [['CHAIN-*'], 'OTHER-7', false],
  [['a', 'b'], 'b', true],
  [['a'], ['x', 'a'], true],
  [['true'], true, true],
  [['docs/**/*.md'], 'docs/.a/b.md', true],
  [['fix (urgent)'], 'fix (urgent)', true],
  [['*'], 'feature/x', true],
  [['Security*'], 'Security: fix /login', true],
  [['!wip*'], 'wip: src/a.ts\n\nMore', false],
  [['docs/*.md'], 'docs/a/b.md', false],
  [['*'], undefined, false],
  [['!main'], 'main', false],
  [['!main'], undefined, true],
  [['v*', '!*-rc'], 'v1-rc', false],
])('when %j meets %j, it holds: %s', (patterns, value, holds) => {
  expect(verdicts([{ when: { 'a.b': patterns } }], 't', { a: { b: value } })[0]?.verdict).toBe(
    holds ? 'run' : 'unmatched',
  );
});

it("takes a task's status in any spelling", () => {
  const hooks = ['in_review', 'In Review', 'done'].map((status) => ({ when: { 'task.status': [status] } }));
  expect(verdicts(hooks, 't', { task: { status: 'in-review' } }).map(({ verdict }) => verdict)).toEqual([
    'run',
    'run',
    'unmatched',
  ]);
});

it('stops the eleventh run on one subject in one causal chain, and shows the cycle', () => {
  const lap = (subject: string) => [
    { hookId: 'h0', hookName: 'h0', subject },
    { hookId: 'b', hookName: 'b', subject },
  ];
  const after = (laps: number, subject = 's') =>
    verdicts([{}], 't', {}, { ancestors: Array<string>(laps).fill(subject).flatMap(lap), total: 0 });
  expect(after(9)).toMatchObject([{ verdict: 'run' }]);
  expect(after(10, 'another')).toMatchObject([{ verdict: 'run' }]);
  expect(after(10)).toMatchObject([{ verdict: 'limited', cycle: ['h0', 'b', 'h0'] }]);
});

it("sees a task's branch", () => {
  const hooks = ['hookline/tasks/web/*', 'main'].map((branch) => ({ when: { branch: [branch] } }));
  expect(verdicts(hooks, 'task:submitted', { taskId: '1', chainId: 'web' })).toMatchObject([
    { verdict: 'run' },
    { verdict: 'unmatched' },
  ]);
});

it('counts the runs on new files together', () => {
  const ancestors = Array.from({ length: 10 }, (_, lap) => ({
    hookId: 'h0',
    hookName: 'h0',
    subject: `${lap}.md`,
  }));
  expect(verdicts([{}], 'file:created', {}, { ancestors, total: 0 })).toMatchObject([{ verdict: 'limited' }]);
});

it('lets one root cause a thousand executions, and no more', () => {
  expect(verdicts([{}, {}], 't', {}, { ancestors: [], total: 999 })).toMatchObject([
    { verdict: 'run' },
    { verdict: 'limited' },
  ]);
});
