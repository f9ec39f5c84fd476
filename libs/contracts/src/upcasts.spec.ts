import { expect, it } from '@jest/globals';
import { canonicalType, EVENT_TYPE, isPublished, isReserved } from './event-types.js';
import type { HooklineEvent } from './events.js';
import type { JsonObject } from './json.js';
import { firstType, RENAMED_TYPES, storedTypes, upcast } from './upcasts.js';

const stored = (type: string, data: JsonObject, stream?: string) => ({ type, data, stream }) as HooklineEvent;

it('reads a renamed event under its current name, in a stream or not', () => {
  expect(upcast(stored('action:token-created', {}, 'tokens')).type).toBe('@token:created');
  expect(upcast(stored('execution:prune-started', {})).type).toBe('@history:prune-started');
});

it('gives a task with no priority the default, and leaves a current event alone', () => {
  expect(upcast(stored('task:ready', { task: {} }, 'task/a')).data).toEqual({ task: { priority: 0 } });
  const current = stored('task:ready', { task: { priority: 2 } }, 'task/a');
  expect(upcast(current)).toBe(current);
});

it('leaves an emitted event as it was given', () => {
  const emitted = stored('task:ready', { task: 'mine' });
  expect(upcast(emitted)).toBe(emitted);
});

it('keeps a trigger, a filter and the NATS subject of hook:paused working', () => {
  const defined = stored('hook:defined', { hook: { triggers: ['hook:paused', 'a:b'] } }, 'definitions');
  expect(upcast(defined).data).toEqual({ hook: { triggers: ['hook:work-paused', 'a:b'] } });
  expect(canonicalType('hook:paused')).toBe('hook:work-paused');
  expect(storedTypes(['hook:paused'])).toEqual(['hook:work-paused', 'hook:paused']);
  expect(firstType('hook:work-paused')).toBe('hook:paused');
});

it('takes no type from users: only names that were reserved are renamed, to names that nobody could emit', () => {
  for (const [former, current] of RENAMED_TYPES) {
    expect([isReserved(former), isReserved(current)]).toEqual([true, true]);
    expect(EVENT_TYPE.test(current)).toBe(isPublished(current));
  }
  expect(['token:created', 'session:run-ended', 'hookline:paused', 'action'].filter(isReserved)).toEqual([]);
});
