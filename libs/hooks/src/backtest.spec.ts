import { expect, it } from '@jest/globals';
import type { HooklineEvent } from '#contracts';
import { load } from '../../../test/harness/definitions.js';
import { Backtester } from './backtest.js';

it('shows both the type of an action and that of the event which it would emit', async () => {
  const { hooks } = await load({
    'hooks.yaml': "- { trigger: task:submit, actions: [{ type: emit_event, eventType: 'review:{{kind}}' }] }",
  });
  const backtester = new Backtester(hooks, undefined, [], 10);
  const fact = { type: 'task:submitted', data: { kind: 'wanted' } };
  backtester.take({ ...fact, position: 1, time: '2026-05-01T07:00:00.000Z' } as unknown as HooklineEvent);
  expect(backtester.result.differences).toMatchObject([
    { after: [{ type: 'emit_event', eventType: 'review:wanted' }] },
  ]);
});
