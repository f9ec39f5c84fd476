import { expect, it } from '@jest/globals';
import type { HooklineEvent } from './events.js';
import type { JsonObject } from './json.js';
import { asRunRequest, requestedRuns } from './requests.js';
import type { RunRequest } from './requests.js';
import { upcast } from './upcasts.js';

const entry = { subject: 't', title: 'T', commit: 'a', queuedAt: '1' };
const queue = { suspects: [], rejected: [], errors: 0 };
const published = { entry, queue, isPublished: true };

const read = (type: string, data: JsonObject, stream = 'pull-request/t') =>
  upcast({ type, data, stream } as HooklineEvent);

it.each<[JsonObject, object]>([
  [{}, { name: 'unapproved' }],
  [{ approval: { entry, queue } }, { name: 'publishing', entry }],
  [{ approval: { ...published, updatedTo: 'tip' } }, { name: 'open', entry, queue, updatedTo: 'tip' }],
  [{ approval: { ...published, merging: 'requested' } }, { name: 'merging', entry, queue }],
  [{ approval: { ...published, merging: 'enqueued' } }, { name: 'enqueued', entry, queue }],
  [{ approval: { ...published, wasClosed: true } }, { name: 'closed', entry }],
  [
    { approval: { entry, queue: { ...queue, rejected: [{ entry, reason: 'red' }] }, foreignBranch: 'b' } },
    { name: 'updating-worktree', entry, reason: 'red', branch: 'b' },
  ],
  [{ approval: { ...published, rejection: 'red' } }, { name: 'rejecting', entry, reason: 'red' }],
  [
    { approval: published, merged: { commit: 'm', approved: 'a' } },
    { name: 'merged', commit: 'm', approved: 'a' },
  ],
  [{ merged: { commit: 'm', isPulled: true } }, { name: 'pulled', commit: 'm' }],
])('gives the pull request %j its phase, once', (state, phase) => {
  const event = read('action:observed', { state });
  expect(event.data).toEqual({ state: { phase } });
  expect(upcast(event)).toEqual(event);
});

it("keeps a pull request's turn, its wait and the failures of its step", () => {
  const [pull, wait, obstacle] = [{ number: 7 }, { text: 'waits' }, { kind: 'error' }];
  const latest = { step: 'merge', movedAt: '1' };
  const state = { pull, approval: { ...published, hasTurn: true, wait }, latest, errors: 2, obstacle };
  const hooks = [{ id: 'old', name: 'landing.merge', actions: [{ type: 'landing' }] }];
  expect(read('hook:requested', { hooks, run: { state } }).data.run).toEqual({
    state: {
      pull,
      phase: { name: 'open', entry, queue },
      hasTurn: true,
      wait,
      attempt: { ...latest, errors: 2, obstacle },
    },
  });
});

it("reads landing's made-up hook as a step with the same execution, and leaves a user's hooks alone", () => {
  const requestFor = (type: string) =>
    read(
      'hook:requested',
      { number: 2, hooks: [{ id: 'old', name: 'landing.commit', actions: [{ type }] }] },
      'task/t',
    );
  const step = requestFor('landing');
  expect(step).toMatchObject({
    type: 'action:requested',
    data: { number: 2, step: { action: { type: 'landing' } } },
  });
  expect(requestedRuns(asRunRequest(step) as RunRequest)).toEqual([{ id: 'old', name: 'landing.commit' }]);
  expect(requestFor('command').type).toBe('hook:requested');
});
