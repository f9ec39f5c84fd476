import { describe, expect, it } from '@jest/globals';
import type { ExecutionState } from '#engine';
import type { Message } from '#sessions/api';
import type { Task } from '#tasks/api';
import type { AttentionItem } from './api/views.js';
import { AttentionLog, dismiss, settledChanges } from './attention-log.js';
import { hookFailures, unreadMessages } from './past-trouble.js';

const at = (minute: number) => new Date(minute * 60_000).toISOString();
const never = () => undefined;

describe('the events', () => {
  const item = (id: string, kind = 'blocked') =>
    ({ id, kind, subject: id, command: 'do it' }) as AttentionItem;

  /** Shows the log one list after another, each at its second, and returns what was recorded when. */
  function watch(...lists: [second: number, items: AttentionItem[], isPartial?: boolean][]): string[] {
    const log = new AttentionLog();
    let pending = new Map<string, number>();
    return lists.flatMap(([second, items, isPartial = false]) => {
      const changes = settledChanges(log, { items, isPartial, now: second * 1000 }, pending);
      ({ pending } = changes);
      for (const fact of changes.facts) log.apply({ ...fact, time: at(0) });
      return changes.facts.map(({ type, data }) => `${second} ${type} ${data.id}`);
    });
  }
  const [a, service] = [[item('a')], [item('watcher', 'service')]];

  it('raise an item once and clear it once', () => {
    expect(watch([0, a], [1, a], [2, a], [3, []], [4, []], [5, []])).toEqual([
      '1 attention:raised a',
      '4 attention:cleared a',
    ]);
  });

  it('pass over a moment in which an item is there, or is not', () => {
    expect(watch([0, a], [1, []], [2, a], [3, []])).toEqual([]);
    expect(watch([0, a], [1, a], [2, []], [3, a], [4, []], [5, a])).toEqual(['1 attention:raised a']);
  });

  it('give a service time to start', () => {
    expect(watch([0, service], [29, service], [30, service])).toEqual(['30 attention:raised watcher']);
  });

  it('clear nothing while the list may be missing items', () => {
    expect(watch([0, a], [1, a], [2, [], true], [60, [], true])).toEqual(['1 attention:raised a']);
  });

  it('dismiss nothing that work waits for', () => {
    expect(() => dismiss(item('a'))).toThrow('"do it" deals with it');
  });
});

describe('a failed hook', () => {
  const run = (minute: number, subject: string, task?: Partial<Task>, status = 'failed') => ({
    subject,
    task: task && ({ id: subject, ...task } as Task),
    execution: {
      trigger: { executionId: `x${minute}`, hookId: 'h', hookName: 'deploy', eventType: 'go' },
      ...{ status, error: 'no', completedAt: at(minute) },
    } as ExecutionState,
  });

  it('is listed for each task, until that task moves on', () => {
    const runs = [
      run(3, 'a', { updatedAt: at(2) }),
      run(2, 'b', { updatedAt: at(1) }),
      run(1, 'c', { updatedAt: at(2) }),
    ];
    expect(hookFailures(runs, never).map(({ subject }) => subject)).toEqual(['a', 'b']);
  });

  it('is listed once for its other subjects', () => {
    expect(hookFailures([run(3, 'order-3'), run(2, 'order-2'), run(1, 'order-1')], never)).toMatchObject([
      {
        text: 'Hook "deploy" failed on order-3: no (and 2 more before it)',
        remedy: { kind: 'retry-execution', id: 'x3' },
      },
    ]);
  });

  it('comes back after a dismissal only for a new failure', () => {
    const runs = [run(3, 'order-3'), run(2, 'order-2')];
    expect(hookFailures(runs, () => at(4))).toEqual([]);
    expect(hookFailures(runs, () => at(2.5))).toMatchObject([
      { text: 'Hook "deploy" failed on order-3: no' },
    ]);
  });

  it('is raised outside the causal chain whose limit stopped it, and offers no retry', () => {
    const [finding] = hookFailures([run(1, 'a', undefined, 'skipped')], never);
    expect(finding).toMatchObject({ stream: undefined, remedy: undefined });
  });
});

it('lists a message to a person, but no notice of what is listed itself', () => {
  const message = (from: string, metadata: object) =>
    ({ messageId: from, target: 'control', content: 'Look', from, metadata, postedAt: at(1) }) as Message;
  const blocked = { eventId: 'e', eventType: 'task:blocked' };
  const messages = [
    message('hookline', blocked),
    message('hookline', { target: 'main' }),
    message('impl', blocked),
  ];
  expect(unreadMessages(messages, never).map(({ text }) => text)).toEqual(['impl writes: Look']);
  const ofGuard = message('hookline', { eventId: 'e', eventType: 'hook:removed' });
  expect(unreadMessages([ofGuard], never)).toHaveLength(1);
});
