import { z } from 'zod';
import { field, ACTIONS } from '#actions';
import { ATTEMPT_STATUSES, EVENT_TYPE, EVENT_TYPE_RULE, SCHEDULE_DUE, suggestion } from '#contracts';
import type { JsonObject } from '#contracts';
import type { TestResult } from '../api/authoring-views.js';
import type { DryRun } from '../dry-run.js';
import { mismatches } from '../test-cases.js';
import type { HookTester, TestCase } from '../test-cases.js';
import { COMMON_KEYS, entries } from './action-entry.js';
import type { Path, SourceFile } from './source-file.js';
import { KNOWN_TRIGGERS, readTrigger } from './triggers.js';

const { data, keyword, list, mapping, word } = field;

const actionType = word
  .transform((type) => type.toLowerCase().replaceAll('-', '_'))
  .pipe(z.enum([...ACTIONS.keys()]))
  .meta({ enum: [...ACTIONS.keys()] });

// YAML, `date` and git also write a time with spaces, and its offset as +0100 or +01.
const time = word
  .transform((value) =>
    value
      .toUpperCase()
      .replace(/ +/, 'T')
      .replace(/ +(?=Z$)/, '')
      .replace(/ *([+-]\d\d):?(\d\d)?$/, (_, hours: string, minutes = '00') => `${hours}:${minutes}`),
  )
  .pipe(z.iso.datetime({ offset: true, error: 'must be a time such as 2026-03-01T09:00:00Z' }));

export const testCase = mapping({
  name: word.optional(),
  event: mapping({
    type: word
      .pipe(z.string().regex(EVENT_TYPE, `must be ${EVENT_TYPE_RULE}`))
      .meta({ examples: KNOWN_TRIGGERS.filter((type) => EVENT_TYPE.test(type)) }),
    subject: word.optional(),
    data: data.optional(),
    time: time.optional(),
    user: word.optional(),
  }),
  steps: z.record(word, z.looseObject({ status: keyword(ATTEMPT_STATUSES).default('succeeded') })).optional(),
  runs: list(word).optional(),
  actions: list(z.looseObject({ type: actionType })).optional(),
});

export function runTestFile(file: SourceFile, tester: HookTester): TestResult[] {
  const written = file.isBroken ? [] : (file.check(entries, file.content, []) ?? []);
  const results = written.flatMap((entry, index) => {
    const path = [index];
    const test = entry === null ? undefined : readCase(file, entry, path, tester);
    if (!test) return [];
    const run = tester.run(test);
    checkFields(file, test.actions ?? [], [...path, 'actions'], run);
    const differences = mismatches(test, run).map(({ path: within, ...difference }) => ({
      line: file.lineOf([...path, ...within]),
      ...difference,
    }));
    const name = test.name ?? test.event.type;
    return { name, file: file.name, line: file.lineOf(path), passed: differences.length === 0, differences };
  });
  return file.isBroken ? [] : results;
}

function readCase(file: SourceFile, entry: unknown, path: Path, tester: HookTester): TestCase | undefined {
  const given = file.check(testCase, entry, path) as TestCase | undefined;
  if (!given) return undefined;
  const { event, steps = {}, runs, actions } = given;
  if (!runs && !actions)
    file.error(path, 'a case needs "runs" or "actions"; "runs: []" expects that no hook runs');

  const [type = event.type] = readTrigger(file, event.type, [...path, 'event', 'type']);
  if (type.includes('*'))
    file.error([...path, 'event', 'type'], `"${event.type}" stands for several types; name one`);
  const names = tester.hooks.map(({ name }) => name);
  for (const [index, name] of (runs ?? []).entries()) {
    if (!names.includes(name))
      file.error([...path, 'runs', index], `no file has a hook "${name}"${suggestion(name, names)}`);
  }
  for (const id of Object.keys(steps)) {
    const ids = tester.actionIds;
    if (!ids.includes(id))
      file.error([...path, 'steps', id], `no action has the id "${id}"${suggestion(id, ids)}`, 'key');
  }
  const test = { ...given, event: { ...event, type } };
  if (type === SCHEDULE_DUE && !tester.scheduleOf(test))
    file.error(
      [...path, 'event'],
      'say whose schedule is due: give "data: { hookName: NAME }" of a hook that has one',
    );
  return test;
}

function checkFields(file: SourceFile, expected: JsonObject[], path: Path, { actions }: DryRun): void {
  for (const [index, fields] of expected.entries()) {
    const definition = ACTIONS.get(fields.type as string);
    const { properties = {} } = definition ? z.toJSONSchema(definition.fields, { io: 'input' }) : {};
    const rendered = actions.flatMap((each) =>
      each.action.type === fields.type ? Object.keys(each.rendered) : [],
    );
    const own = Object.keys(properties);
    const known = [...own, ...COMMON_KEYS, 'error', ...rendered];
    for (const key of Object.keys(fields).filter((each) => !known.includes(each)))
      file.error(
        [...path, index, key],
        `${definition?.type} has no field "${key}"${suggestion(key, own)}`,
        'key',
      );
  }
}
