import { readFileSync } from 'node:fs';
import { expect, it } from '@jest/globals';
import { Ajv } from 'ajv';
import { globSync } from 'tinyglobby';
import { parse } from 'yaml';
import { jsonSchemas } from './json-schemas.js';

const ajv = new Ajv({ schemas: jsonSchemas(), allowUnionTypes: true, strictTypes: false });
const faults = (schema: string, text: string) =>
  ajv.validate(schema, parse(text)) ? '' : JSON.stringify(ajv.errors);

it.each(globSync('examples/**/*.yaml', { dot: true }))('accepts %s', (path) => {
  const schema = path.includes('/workflows/')
    ? 'workflow'
    : path.endsWith('config.yaml')
      ? 'config'
      : path.includes('/tests/')
        ? 'tests'
        : 'hooks';
  expect(faults(`${schema}.json`, readFileSync(path, 'utf8'))).toBe('');
});

const withAction = (action: string) => `hooks: [{ trigger: a:b, actions: [{ ${action} }] }]`;

it.each([
  [
    'hooks.json',
    withAction('type: command, command: make, timeout: 5000, retry: 2, blocking: false, env: { N: 1 }'),
  ],
  [
    'hooks.json',
    withAction('type: file_move, fileMove: { from: a, to: b }, retry: { attempts: 2, backoff: 1s }'),
  ],
  [
    'hooks.json',
    '{ trigger: [task:submit, a:*], when: { taskId: 1, chainId: [a, b] }, timing: before, actions: [] }',
  ],
  [
    'workflow.json',
    'stages: [{ name: a, gate: auto }, { name: b, gate: { type: verification_pass, commands: make } }]',
  ],
  ['config.json', '# nothing'],
  [
    'hooks.json',
    "{ schedule: '@daily', rateLimit: { limit: 1, per: 1h }, actions: [{ type: create_task, taskId: a, priority: 1, when: { a: b } }] }",
  ],
  [
    'tests.json',
    '[{ event: { type: a:b }, steps: { a: { stdout: x } }, runs: [], actions: [{ type: deny }] }]',
  ],
])('%s accepts %s', (schema, text) => {
  expect(faults(schema, text)).toBe('');
});

it.each([
  ['hooks.json', withAction('type: comand, command: make'), 'spawn_agent'],
  ['hooks.json', withAction('type: command, command: make, timout: 1s'), 'timout'],
  ['hooks.json', withAction('type: post_message, target: a'), '"missingProperty":"content"'],
  ['hooks.json', withAction('type: task_transition, transition: finish'), 'submit'],
  ['workflow.json', 'stages: [{ name: a, gate: { type: auto, prompt: b } }]', 'prompt'],
  ['workflow.json', 'stages: [{ name: a, onEnter: [{ type: command }] }]', 'command'],
  ['config.json', 'limits: { rejections: 0 }', 'minimum'],
  ['hooks.json', '[{ actions: [] }]', 'schedule'],
  ['tests.json', '[{ event: { type: a:b }, run: [] }]', '"additionalProperty":"run"'],
])('%s faults %s', (schema, text, word) => {
  expect(faults(schema, text)).toContain(word);
});
