import { expect, it } from '@jest/globals';
import type { Prune } from '#contracts';
import type { EventStore, Term } from '#engine/store';
import type { StoredEvent } from '../retention.js';
import type { Needs } from './needs.js';
import { PruneRun } from './prune-run.js';

const TIME = '2026-01-01T00:00:00.000Z';

it('never removes the last event, whose position would then be given again', async () => {
  let events: StoredEvent[] = [];
  const head = () => events.at(-1)?.position ?? 0;
  const add = (root: string, stream?: string) => {
    const position = head() + 1;
    events.push({ position, id: `${position}`, type: 'a:b', time: TIME, root, stream, version: 1 });
    return { position };
  };
  const steps = ['first', 'second'].map((root) => [{ root, ...add(root, `execution/${root}`) }]);
  let late = 0;
  const rows = (sql: string, [positions]: [number[]] = [[]]) => {
    if (!sql.includes('.prune(')) return steps.shift() ?? [];
    events = events.filter(({ position }) => !positions.includes(position));
    // As a file's change, which the watcher traces to an execution that has ended.
    late ||= add('second').position;
    return [{ prune: true }];
  };
  const store = { head, append: () => [add('record')], database: { rows } };
  const needs = { read: (_: string, roots: string[]) => events.filter(({ root }) => roots.includes(root)) };
  const state = { executionsBefore: '2026-02-01T00:00:00.000Z', executions: 0, events: 0 } as Prune;
  const term = { signal: new AbortController().signal } as Term;

  await new PruneRun(store as unknown as EventStore, term, needs as unknown as Needs, state).run();
  expect(state).toMatchObject({ executions: 2, events: 3 });
  expect(head()).toBeGreaterThan(late);
});
