import { expect, it } from '@jest/globals';
import { callOf } from './definition.js';

it.each([
  [{ agentId: 'background:Codex' }, { runner: 'codex' }],
  [{ agentName: 'codex', agentType: 'background' as const }, { runner: 'codex' }],
  [
    { agentId: 'local:critic', agentType: 'background' as const },
    { agent: 'critic', runner: undefined },
  ],
])('takes %j to mean %j', (fields, meant) => {
  expect(
    callOf({ model: undefined, agentId: undefined, agentName: undefined, agentType: undefined, ...fields }),
  ).toMatchObject(meant);
});
