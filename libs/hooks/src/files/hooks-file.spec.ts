import { expect, it } from '@jest/globals';
import { load } from '../../../../test/harness/definitions.js';

const ACTIONS = 'actions: [{ type: command, command: make }]';
const read = (text: string) => load({ 'hooks.yaml': text });

it.each([
  ["schedule: ' 0 2 * * mon '", { cron: '0 2 * * mon', timezone: 'UTC', missed: 'once' }],
  ["trigger: schedule\nschedule: '@daily'", { cron: '@daily' }],
  ["schedule: { cron: '*/5 * * * * *', timezone: Europe/Berlin, missed: Skip }", { missed: 'skip' }],
])('reads %s', async (text, schedule) => {
  expect(await read(`${text}\n${ACTIONS}`)).toMatchObject({
    said: [],
    hooks: [{ triggers: ['schedule:due'], schedule }],
  });
});

it.each([
  ["schedule: '0 2 * *'", /^hooks.yaml:2:11 "cron" must have five fields/],
  ["schedule: '2026-01-01T02:00:00'", /^hooks.yaml:2:11 "cron" must have five fields/],
  ["schedule:\n  cron: '0 25 * * *'", /^hooks.yaml:3:9 "cron" is not valid \(Invalid value for hour: 25\)/],
  ["schedule: '0 0 30 2 *'", /^hooks.yaml:2:11 "cron" is never due/],
  [
    "schedule:\n  cron: '@daily'\n  timezone: Europe/Berln",
    /^hooks.yaml:4:13 .*did you mean "Europe\/Berlin"/,
  ],
  ["schedule: { cron: '@daily', missed: all }", /^hooks.yaml:2:37 .*once, skip/],
  ["schedule: '@daily'\ntrigger: task:submit", /^hooks.yaml:3:1 give "trigger" or "schedule", not both/],
  ["schedule: '@daily'\ntiming: before", /^hooks.yaml:3:9 "before" needs/],
  ['trigger: a:b\nrateLimit: { limit: 5 }', /^hooks.yaml:3:12 "per" is missing/],
  ['trigger: a:b\nrateLimit: { limit: 0, per: 1h }', /^hooks.yaml:3:21 "limit" must be a whole number/],
  [
    'trigger: task:submit\ntiming: before\nrateLimit: { limit: 1, per: 1h }',
    /^hooks.yaml:4:1 a guard cannot/,
  ],
])('refuses %s at its line', async (text, message) => {
  expect(await read(`${ACTIONS}\n${text}`)).toMatchObject({
    hooks: [],
    said: [expect.stringMatching(message)],
  });
});

it.each([
  ['schedule', "such as schedule: '0 2 * * *'"],
  ['{ type: schedule, conditions: { cron: "0 2 * * *" } }', "such as schedule: '0 2 * * *'"],
])('still loads the trigger %s, with a warning', async (trigger, advice) => {
  const { hooks, said } = await read(`trigger: ${trigger}\n${ACTIONS}`);
  expect([hooks.length, said]).toEqual([1, [expect.stringContaining(advice)]]);
});

it.each([
  [
    'blocking: false',
    'steps.tset.status: failed',
    /:4:\d+ unknown variable "steps.tset"; did you mean "steps.test"/,
  ],
  ['blocking: false', 'steps.test.status: failure', /:4:\d+ warning: "steps.test.status" is never "failure"/],
  ['', 'steps.test.status: failed', /:4:\d+ warning: .*give it "blocking: false"/],
])("says when an action's condition can never hold: %s %s", async (setting, condition, message) => {
  const { said } = await read(`trigger: a:b
actions:
  - { type: command, id: test, command: make, ${setting} }
  - { type: create_task, taskId: mend, when: { ${condition} } }`);
  expect(said).toEqual([expect.stringMatching(message)]);
});

it('refuses a slip of a schedule trigger, as of any built-in type', async () => {
  const { said } = await read(`trigger: schedule:dues\n${ACTIONS}`);
  expect(said).toEqual(['hooks.yaml:1:10 unknown trigger "schedule:dues"; did you mean "schedule:due"?']);
});

it.each([
  ['{ type: [a:b, taks:submit] }', '{ type: deny }', '1:24 unknown trigger "taks:submit"'],
  ['{ type: a:b, timing: before }', '{ type: deny }', '1:31 "before" needs a transition'],
  [
    '{ type: task:submit, conditions: { task.status: dnoe } }',
    '{ type: notify, message: a }',
    '1:58 warning: "task.status" is never',
  ],
  ['a:b', '{ type: command, params: { cwd: a } }', '2:34 "command" is missing'],
  ['a:b', '{ type: command, params: { command: a, timeout: z } }', '2:57 "timeout" must be a duration'],
  ['a:b', '{ type: command, params: { command: a, id: b } }', '2:48 unknown key "id"'],
  ['a:b', '{ type: nope, params: {} }', '2:17 unknown action type'],
])('reports a fault in the converted form %s, %s where it is written', async (trigger, action, fault) => {
  const { said } = await read(`trigger: ${trigger}\naction: ${action}`);
  expect(said).toContainEqual(expect.stringContaining(`hooks.yaml:${fault}`));
});

it('drops an option that Copilot has retired from an export', async () => {
  const cliOptions = '{ disableParallelToolsExecution: true, noColor: true }';
  const { hooks } = await read(
    `trigger: a:b\naction: { type: agent, parameters: { command: go, cliOptions: ${cliOptions} } }`,
  );
  expect(hooks[0]?.actions[0]?.fields.cliOptions).toEqual({ noColor: true });
});
