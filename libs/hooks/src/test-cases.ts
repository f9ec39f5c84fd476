import { isJsonObject, SCHEDULE_DUE, streamName, taskNamedIn, triggerOf } from '#contracts';
import type { Hook, HooklineEvent, Json, JsonObject } from '#contracts';
import type { Execution } from '#engine/api';
import type { TestDifference } from './api/authoring-views.js';
import { dryRun } from './dry-run.js';
import type { DryRun } from './dry-run.js';
import { HookIndex } from './hook-index.js';
import { dueFact } from './schedule.js';
import type { ScheduledHook } from './schedule.js';

/** Fixed, so that a case that gives no time never depends on the day. */
const USUAL_TIME = '2026-01-01T00:00:00.000Z';

export type TestCase = {
  name?: string;
  event: { type: string; subject?: string; data?: JsonObject; time?: string; user?: string };
  steps?: JsonObject;
  runs?: string[];
  actions?: JsonObject[];
};

export type Mismatch = Omit<TestDifference, 'line'> & { path: PropertyKey[] };

export class HookTester {
  private readonly index: HookIndex;

  constructor(readonly hooks: Hook[]) {
    this.index = new HookIndex(hooks);
  }

  run(test: TestCase): DryRun {
    const { type, subject, data = {}, time = USUAL_TIME, user } = test.event;
    const envelope = {
      specversion: '1.0',
      id: 'test',
      source: 'hookline/test',
      position: 1,
      time,
      user,
    } as const;
    const cause = { correlationid: envelope.id, chaindepth: 0 };
    const event: HooklineEvent = { ...envelope, ...cause, type, subject: subject ?? taskNamedIn(data), data };
    const scheduled = this.scheduleOf(test);
    if (!scheduled) return dryRun(event, this.index, test.steps ?? {});
    const due = dueFact(scheduled, Date.parse(time));
    const stream = streamName('schedule', scheduled.id);
    return dryRun({ ...event, ...due, stream, data: { ...due.data, ...data } }, this.index, test.steps ?? {});
  }

  scheduleOf({ event: { type, data }, runs }: TestCase): ScheduledHook | undefined {
    if (type !== SCHEDULE_DUE) return undefined;
    const all = this.hooks.filter((hook): hook is ScheduledHook => hook.schedule !== undefined);
    if (data?.hookName !== undefined) return all.find(({ name }) => name === data.hookName);
    return all.length === 1 ? all[0] : all.find(({ name }) => runs?.includes(name));
  }

  caseFrom(event: HooklineEvent, executions: Execution[]): TestCase {
    const { type, subject, data, time, user } = triggerOf(event);
    const source = JSON.stringify(this.hooks.map(({ actions }) => actions));
    const steps = executions.flatMap(({ actions }) =>
      actions.flatMap(({ id, status, error, output, completedAt }) =>
        id && completedAt && (status !== 'succeeded' || source.includes(`steps.${id}.`))
          ? [[id, { status, error, ...output }] as const]
          : [],
      ),
    );
    const test: TestCase = {
      name: subject === undefined ? type : `${type} of ${subject}`,
      event: { type, subject, time, user, data },
    };
    const known = steps.filter(([id]) => this.actionIds.includes(id));
    if (known.length > 0) test.steps = Object.fromEntries(known);
    const { hooks, actions } = this.run(test);
    return { ...test, runs: hooks.map(({ name }) => name), actions: actions.map(writtenFields) };
  }

  get actionIds(): string[] {
    return this.hooks.flatMap(({ actions }) => actions.flatMap(({ id }) => id ?? []));
  }
}

export function mismatches({ runs, actions }: TestCase, run: DryRun): Mismatch[] {
  const names = run.hooks.map(({ name }) => name);
  const missing = (runs ?? []).flatMap((name, index) => {
    const reason = run.reasons.get(name) ?? 'this event is not its trigger';
    return names.includes(name)
      ? []
      : { path: ['runs', index], message: `hook ${name} does not run: ${reason}` };
  });
  const unexpected = names.flatMap((name) =>
    !runs || runs.includes(name) ? [] : { path: ['runs'], message: `hook ${name} runs too` },
  );
  const failures = run.actions.flatMap(({ hookName, action, rendered: { error } }, index) =>
    typeof error === 'string' && actions?.[index]?.error === undefined
      ? { path: ['event'], message: `${action.id ?? action.type} of hook ${hookName} fails: ${error}` }
      : [],
  );
  const found: Mismatch[] = [...missing, ...unexpected, ...failures];
  // When the wrong hooks ran, differences in their actions would only repeat that.
  return found.length > 0 || !actions ? found : actionMismatches(actions, run);
}

function actionMismatches(expected: JsonObject[], { actions, skips }: DryRun): Mismatch[] {
  const types = {
    expected: expected.map(({ type }) => type as string),
    actual: actions.map(({ action }) => action.type),
  };
  if (types.expected.join() !== types.actual.join())
    return [{ path: ['actions'], message: ['other actions run', ...skips].join('; '), ...types }];
  return actions.flatMap(({ hookName, action, rendered }, index) =>
    Object.entries(expected[index] ?? {}).flatMap(([key, wanted]) => {
      const actual = rendered[key];
      // Hookline puts quotes of its own around the values in a command.
      const compared = (value: Json | undefined): Json | undefined =>
        key === 'command' && typeof value === 'string' ? value.replace(/['"]/g, '').trim() : value;
      if (matches(compared(wanted), compared(actual))) return [];
      const message = `"${key}" of ${action.id ?? action.type} in hook ${hookName} differs`;
      return { path: ['actions', index, key], message, expected: wanted, actual };
    }),
  );
}

function matches(wanted: Json | undefined, actual: Json | undefined): boolean {
  if (Array.isArray(actual)) {
    const items = Array.isArray(wanted) ? wanted : [wanted];
    return items.length === actual.length && items.every((item, index) => matches(item, actual[index]));
  }
  if (isJsonObject(wanted))
    return (
      isJsonObject(actual) && Object.entries(wanted).every(([key, value]) => matches(value, actual[key]))
    );
  const asText = (value: Json | undefined): string =>
    typeof value === 'string' ? value : value === undefined || value === null ? '' : JSON.stringify(value);
  return asText(wanted) === asText(actual);
}

function writtenFields({ action, rendered }: DryRun['actions'][number]): JsonObject {
  const isTelling = (key: string): boolean =>
    rendered[key] !== undefined && !['{}', '[]', 'false'].includes(JSON.stringify(rendered[key]));
  const keys = ['type', ...Object.keys(action.fields), 'error'].filter(isTelling);
  return Object.fromEntries(keys.map((key) => [key, rendered[key]]));
}
