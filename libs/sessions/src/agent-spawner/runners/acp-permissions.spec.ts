import { expect, it } from '@jest/globals';
import type { JsonObject, Permissions } from '#contracts';
import { isAllowed } from './acp-permissions.js';
import type { LaunchOptions } from './adapter.js';

const role = {
  allowTools: ['fetch', 'WebSearch'],
  allowCommands: ['npm test', 'make a && make b'],
  servers: { hookline: {}, docs: { tools: ['find.all'] } },
};
const shell = (command: unknown) =>
  ({ kind: 'execute', title: 'npm test', rawInput: { command } }) as JsonObject;
const at = (kind: string, path: string) => ({ kind, locations: [{ path }] });

it.each<[JsonObject, Permissions]>([
  [at('read', '/work/tree/a.txt'), 'read'],
  [at('search', '.'), 'read'],
  [at('read', '/work/tree-2/a.txt'), 'all'],
  [at('edit', 'src/a.txt'), 'edit'],
  [at('delete', '/work/tree/a.txt'), 'edit'],
  [at('edit', '../a.txt'), 'all'],
  [{ kind: 'edit', content: [{ type: 'diff', path: '/work/a.txt' }] }, 'all'],
  [{ kind: 'edit', title: 'hookline.ts' }, 'edit'],
  [shell('npm test'), 'read'],
  [shell('npm test -- -t "a (b); c"'), 'read'],
  [shell("hookline task reject 1 --reason 'no `tests` for $x'"), 'read'],
  [{ kind: 'execute', title: 'npm test' }, 'read'],
  [shell('npm tests'), 'all'],
  [shell('npm test; touch x'), 'all'],
  [shell('npm test\ntouch x'), 'all'],
  [shell('npm test > x'), 'all'],
  [shell('npm test "$(touch x)"'), 'all'],
  [shell("npm test # it's\ntouch x # '"), 'all'],
  [shell('make a && make b'), 'all'],
  [shell(['sh', '-c', 'touch x']), 'all'],
  [{ kind: 'execute', title: 'hookline/build.sh' }, 'all'],
  [{ title: 'mcp__hookline__ask' }, 'read'],
  [{ title: 'docs-find-all' }, 'read'],
  [{ title: 'Finding', name: 'docs/find.all' }, 'read'],
  [{ title: 'docs-remove' }, 'all'],
  [{ title: 'mcp__other__ask' }, 'all'],
  [{ kind: 'fetch' }, 'read'],
  [{ name: 'WebSearch' }, 'read'],
  [{ kind: 'switch_mode' }, 'all'],
  [{}, 'all'],
])('%j needs the permissions "%s"', (call, least) => {
  const allowing = (['read', 'edit', 'all'] as const).find((permissions) =>
    isAllowed(call, undefined, { ...role, permissions } as unknown as LaunchOptions, '/work/tree'),
  );
  expect(allowing).toBe(least);
});
