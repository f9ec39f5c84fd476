import { expect, it } from '@jest/globals';
import { codexHooks } from './cli-settings.js';

it.each([true, false])("turns Codex's hooks on only for a session that has guards: %s", (areRequired) => {
  const settings = codexHooks({ events: ['agent:tool-requested'], command: 'true', areRequired });
  expect('features.hooks' in settings).toBe(areRequired);
});
