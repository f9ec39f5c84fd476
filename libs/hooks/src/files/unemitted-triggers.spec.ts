import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { loadWorkspace } from './workspace-files.js';

it('warns of a trigger only if nothing in the workspace names it', async () => {
  const root = mkdtempSync(join(tmpdir(), 'hookline-test-'));
  const on = (trigger: string, action = '{ type: command, command: make }') =>
    `- { trigger: '${trigger}', actions: [${action}] }`;
  const hooks = [
    on('deploy:finished'),
    on('task:submit', '{ type: emit_event, eventType: Build:Done }'),
    on('build:done', "{ type: emit_event, eventType: 'step:{{name}}' }"),
    on('step:one', '{ type: command, command: hookline emit ping }'),
    ...['ping', 'build:*', 'order:paid', 'github:push', '*'].map((trigger) => on(trigger)),
  ];
  mkdirSync(join(root, '.hookline'));
  writeFileSync(join(root, '.hookline/hooks.yaml'), hooks.join('\n'));
  writeFileSync(join(root, '.hookline/config.yaml'), "externalEvents: ['order:*']");
  const { diagnostics } = await loadWorkspace(root, undefined, { checksEmitters: true });
  rmSync(root, { recursive: true });
  expect(diagnostics).toMatchObject([
    {
      severity: 'warning',
      line: 1,
      message: expect.stringContaining('nothing in this workspace emits "deploy:finished"'),
    },
  ]);
});
