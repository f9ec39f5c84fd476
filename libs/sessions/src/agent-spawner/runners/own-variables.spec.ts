import { expect, it } from '@jest/globals';
import type { Runner } from '#contracts';
import { taskEnvironment } from '#contracts/task-environment';
import { ownVariables } from './own-variables.js';

const KEYS = [
  'ANTHROPIC_API_KEY',
  'ANTHROPIC_ADMIN_KEY',
  'OPENAI_API_KEY',
  'COPILOT_GITHUB_TOKEN',
  'GH_TOKEN',
];
const CLOUDS = ['AWS_SECRET_ACCESS_KEY', 'GOOGLE_APPLICATION_CREDENTIALS'];
const all = Object.fromEntries([...KEYS, ...CLOUDS].map((name) => [name, 'a']));

it.each<[Partial<Runner>, string[]]>([
  [{ type: 'claude' }, ['ANTHROPIC_API_KEY']],
  [{ type: 'claude', env: { CLAUDE_CODE_USE_BEDROCK: '0' } }, ['ANTHROPIC_API_KEY']],
  [{ type: 'claude', env: { CLAUDE_CODE_USE_BEDROCK: '1' } }, ['ANTHROPIC_API_KEY', 'AWS_SECRET_ACCESS_KEY']],
  [{ type: 'gemini' }, []],
  [{ type: 'gemini', env: { GOOGLE_GENAI_USE_VERTEXAI: 'true' } }, ['GOOGLE_APPLICATION_CREDENTIALS']],
  [{ type: 'acp', command: ['/opt/bin/copilot', '--acp'] }, ['COPILOT_GITHUB_TOKEN']],
  [{ command: ['/bin/sh', '-c', 'codex exec "$@"'] }, ['OPENAI_API_KEY']],
  [{ command: ['node', 'agent.mjs'] }, []],
])('lets the runner %j keep %j', (runner, kept) => {
  const globs = ownVariables({ type: 'command', command: [], env: {}, ...runner }, all);
  expect(Object.keys(taskEnvironment(all, globs).env)).toEqual(kept);
});
