import { beforeAll, expect, it } from '@jest/globals';
import { formatDiagnostic } from '#contracts';
import type { HooklineEvent } from '#contracts';
import type { Execution } from '#engine/api';
import { load } from '../../../../test/harness/definitions.js';
import { HookTester } from '../test-cases.js';
import { SourceFile } from './source-file.js';
import { runTestFile, testCase } from './test-file.js';

const HOOKS = `
- name: audit
  schedule: { cron: '0 2 * * *', timezone: America/Chicago }
  actions:
    - { type: command, id: audit, command: npm audit, blocking: false }
    - { type: create_task, when: { steps.audit.status: failed }, taskId: 'audit-{{scheduledDate}}', body: '{{steps.audit.stdout}}', priority: 2 }
- { name: weekly, schedule: '@weekly', actions: [{ type: command, command: make }] }
- { name: lint, trigger: task:submit, timing: before, actions: [{ type: command, id: lint, command: 'lint {{taskId}} {taskId}' }] }
- name: announce
  trigger: task:submit
  when: { chainId: web }
  actions:
    - { type: emit_event, eventType: review:wanted, payload: { task: '{{taskId}}', n: 1 } }
    - { type: http, url: '{{secrets.URL}}', body: { text: '{{taskId}} is in' } }
    - { type: git, operation: commit, messageTemplate: 'Do {{taskId}}', paths: src }
- name: no-force
  trigger: agent:tool-requested
  timing: before
  when: { tool: shell, command: '*git push*--force*' }
  actions: [{ type: deny, reason: 'Never force-push, {{agent}}.' }, { type: command, command: never }]
- { name: tell, trigger: agent:tool-requested, when: { denied: true }, actions: [{ type: post_message, target: control, content: '{{reason}}' }] }
`;
const SUBMIT = 'event: { type: task:submit, data: { taskId: 001, chainId: web } }';

let tester: HookTester;
beforeAll(async () => {
  const { hooks, said } = await load({ 'hooks.yaml': HOOKS, 'config.yaml': 'secrets: [URL]' });
  expect(said).toEqual([expect.stringContaining("{taskId} is the shell's")]);
  tester = new HookTester(hooks);
});

function run(text: string) {
  const file = new SourceFile('t.yaml', Buffer.from(text));
  return { results: runTestFile(file, tester), said: file.diagnostics.map(formatDiagnostic) };
}

it.each([
  `${SUBMIT}
runs: [announce, lint]
actions:
  - { type: command, command: 'lint 001 {taskId}' }
  - { type: emit_event, eventType: review:wanted, payload: { task: 001 } }
  - { type: http, url: 'https://<secrets.URL>', method: POST, body: { text: 001 is in } }
  - { type: git, messageTemplate: Do 001, paths: src }`,
  `${SUBMIT}\nsteps: { lint: { status: failed } }\nruns: [lint]`,
  'event: { type: schedule:due }\nruns: [audit]\nactions: [{ type: command }]',
  `event: { type: schedule:due, time: '2026-05-02T02:00:00Z', data: { hookName: audit } }
steps: { audit: { status: failed, stdout: 3 high } }
actions: [{ type: command }, { type: create_task, taskId: audit-2026-05-01, body: 3 high, priority: 2 }]`,
  `event: { type: agent:tool-requested, data: { agent: codex, tool: shell, command: "cd a/b\\ngit push o/x --force" } }
runs: [no-force, tell]
actions: [{ type: deny, reason: 'Never force-push, codex.' }, { type: post_message, content: 'Never force-push, codex.' }]`,
  'event: { type: agent:tool-requested, data: { tool: shell, command: git push } }\nruns: []\nactions: []',
])('passes %s', (text) => {
  expect(run(text)).toMatchObject({ said: [], results: [{ passed: true, differences: [] }] });
});

it.each([
  '2026-05-02T06:30:00+01:00',
  '2026-05-02T06:30:00+0100',
  '2026-05-02 06:30:00 +0100',
  '2026-05-02 06:30:00+01',
  '2026-05-02t05:30:00z',
])('reads the time %s', (time) => {
  const event = { type: 'schedule:due', time };
  expect(Date.parse(testCase.parse({ event }).event.time ?? '')).toBe(Date.UTC(2026, 4, 2, 5, 30));
});

it.each([
  [`${SUBMIT}\nruns: [lint]`, { line: 2, message: 'hook announce runs too' }],
  [
    'event: { type: task:submit, data: { taskId: a, chainId: api } }\nruns:\n  - lint\n  - announce',
    { line: 4, message: 'hook announce does not run: chainId is "api", and it wants "web"' },
  ],
  [
    'event: { type: task:submit }\nruns: [lint]',
    { message: expect.stringMatching(/^lint of hook lint fails: "taskId" has no value/) },
  ],
  [
    'event: { type: task:submit, data: { taskId: a } }\nactions:\n  - type: command\n    command: lint a a',
    { line: 4, expected: 'lint a a', actual: 'lint "a" {taskId}' },
  ],
  [
    'event: { type: schedule:due }\nruns: [audit]\nactions: [{ type: command }, { type: create_task }]',
    {
      line: 3,
      message: expect.stringContaining('is skipped: steps.audit.status is "succeeded"'),
      actual: ['command'],
    },
  ],
  [
    "event: { type: schedule:due, data: { scheduledDate: 'a b' } }\nsteps: { audit: { status: failed } }\nruns: audit",
    { message: expect.stringContaining('"taskId" is "audit-a b", and must be ID or CHAIN/ID') },
  ],
])('fails %s, and says where and why', (text, difference) => {
  expect(run(text)).toMatchObject({ said: [], results: [{ passed: false, differences: [difference] }] });
});

it.each([
  [`- ${SUBMIT}\n  run: []`, /^t.yaml:2:3 unknown key "run"; did you mean "runs"/],
  [`- ${SUBMIT}`, /^t.yaml:1:3 a case needs "runs" or "actions"/],
  [
    `-\n- ${SUBMIT}\n  runs: [lint, anounce]`,
    /^t.yaml:3:16 no file has a hook "anounce"; did you mean "announce"/,
  ],
  ['- runs: []\n  event: { type: task:submited }', /^t.yaml:2:18 unknown trigger "task:submited"/],
  ['- runs: []\n  event: { type: schedule:due }', /^t.yaml:2:10 say whose schedule is due/],
  ['- runs: []', /^t.yaml:1:3 "(event|type)" is missing/],
  [`- ${SUBMIT}\n  actions: [{ type: comand }]`, /^t.yaml:2:21 .*did you mean "command"/],
  [
    `- ${SUBMIT}\n  actions: [{ type: command, comand: a }]`,
    /^t.yaml:2:30 command has no field "comand"; did you mean "command"/,
  ],
  [
    `- ${SUBMIT}\n  runs: []\n  steps: { lnit: { status: failed } }`,
    /^t.yaml:3:12 no action has the id "lnit"/,
  ],
])('refuses %s at its line', (text, message) => {
  expect(run(text)).toEqual({ said: [expect.stringMatching(message)], results: [] });
});

it.each([
  { type: 'task:submitted', data: { taskId: '001', chainId: 'web' } },
  { type: 'task:submitted', data: {} },
  { type: 'schedule:due', data: { hookName: 'audit', scheduledDate: '2026-05-01' } },
])('makes a case that passes of %j', (fact) => {
  const event = { ...fact, time: '2026-05-01T07:00:00.000Z' } as HooklineEvent;
  const actions = [{ id: 'audit', status: 'failed', output: { stdout: 'x' }, completedAt: event.time }];
  const test = tester.caseFrom(event, [{ actions } as unknown as Execution]);
  expect(test.actions?.length).toBeGreaterThan(0);
  expect(run(JSON.stringify([test]))).toMatchObject({ said: [], results: [{ differences: [] }] });
});
