import { afterAll, expect, it } from '@jest/globals';
import type { Vendor } from '#contracts';
import { revokeTrust, trust, Workspace } from '#workspace';
import { Repository } from '../../../../test/harness/repository.js';
import { runnerProblem } from './runners.js';

const repo = new Repository().create();
Object.assign(process.env, repo.env);
const workspace = new Workspace(repo.root);
afterAll(() => {
  revokeTrust(workspace);
  repo.destroy();
});

const problemOf = (type: Vendor, printed: string) =>
  runnerProblem({ type, command: ['sh', '-c', `touch asked; echo '${printed}'`], env: {} }, workspace);

it('runs nothing in a workspace that is not trusted', async () => {
  await expect(problemOf('claude', '')).rejects.toThrow('is not trusted');
  expect(repo.has('asked')).toBe(false);
});

it.each([
  [
    'claude',
    '2.1.99 (Claude Code)',
    'claude 2.1.99 lacks flags that Hookline needs; update it to 2.1.259 or later',
  ],
  ['claude', '2.1.259 (Claude Code)', undefined],
  [
    'copilot',
    'GitHub Copilot CLI 1.0.79.',
    'copilot 1.0.79 lacks flags that Hookline needs; update it to 1.0.80 or later',
  ],
  ['copilot', 'GitHub Copilot CLI 1.0.102.', undefined],
  ['codex', 'a wrapper that tells no version', undefined],
] as const)('%s that prints "%s": %s', async (type, printed, problem) => {
  trust(workspace);
  expect(await problemOf(type, printed)).toBe(problem);
});
