import { expect, it } from '@jest/globals';
import type { AgentCall } from '#contracts';
import { load } from '../../../test/harness/definitions.js';
import { needsWorktree } from './default-worktree.js';

const configWith = async (impl?: object, more: object = { landing: { into: 'main' } }) => {
  const runners = { script: { command: 'true' }, other: { type: 'acp', command: 'true' } };
  const written = { defaultRunner: 'claude', roles: { impl }, runners, ...more };
  return (await load({ 'config.yaml': JSON.stringify(written) })).config;
};

it.each<[object | undefined, AgentCall | undefined, boolean]>([
  [{ permissions: 'edit' }, undefined, true],
  [{ permissions: 'all' }, undefined, true],
  [{ allowCommands: ['npm test'] }, undefined, true],
  [{ allowTools: ['Bash'] }, undefined, true],
  [{ args: ['--dangerously-skip-permissions'] }, undefined, true],
  [{ runner: 'script' }, undefined, true],
  [{ fallback: 'other' }, undefined, true],
  [undefined, { permissions: 'edit' }, true],
  [undefined, { runner: 'script' }, true],
  [undefined, { cliOptions: { allowAllTools: true } }, true],
  [undefined, { cliOptions: { allowAllTools: false, allowTool: [], modelId: 'a' } }, false],
  [undefined, undefined, false],
  [{ permissions: 'edit' }, { permissions: 'read' }, false],
  [{ permissions: 'edit', worktree: false }, undefined, false],
])('under landing, the role %j with the call %j needs a worktree: %s', async (role, call, needs) => {
  expect(needsWorktree(await configWith(role), { role: 'impl', call })).toBe(needs);
});

it('gives none without landing, or to an action that says so', async () => {
  const role = { permissions: 'edit' };
  expect(needsWorktree(await configWith(role, {}), { role: 'impl' })).toBe(false);
  expect(needsWorktree(await configWith(role), { role: 'impl', worktree: false })).toBe(false);
});

it("lets only a judge follow an earlier agent into the user's checkout", async () => {
  const config = await configWith({ permissions: 'edit' });
  const earlier = [{ role: 'impl', worktree: false }];
  expect([
    needsWorktree(config, { role: 'impl' }, { status: 'in-progress', earlier }),
    needsWorktree(config, { role: 'impl' }, { status: 'in-review', earlier: [] }),
    needsWorktree(config, { role: 'impl' }, { status: 'in-review', earlier }),
    needsWorktree(config, { role: 'impl', forGuard: true }, { status: 'in-progress', earlier }),
  ]).toEqual([true, true, false, false]);
});
