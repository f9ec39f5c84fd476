import { basename, extname } from 'node:path';
import { z } from 'zod';
import { field } from '#actions';
import type { WorkspaceContext } from '#actions';
import { GUARDED_AGENT_EVENTS, isJsonObject, LABEL, LIMITS, nearest, SCHEDULE_DUE } from '#contracts';
import type { Hook, JsonObject } from '#contracts';
import { isOnFiles, pathsNamedBy } from '../watched-paths.js';
import { actionEntries, entries, readActions } from './action-entry.js';
import { checkConditions, conditions } from './condition-checks.js';
import { convertHook, FOREIGN_HOOK_KEYS, withoutBookkeeping } from './converter.js';
import { asUuid, idFrom } from './ids.js';
import { scheduleEntry } from './schedule-entry.js';
import type { Path, SourceFile } from './source-file.js';
import { checkTemplates } from './template-checks.js';
import { canBeGuarded, isLifecycleTrigger, readTrigger, timing, triggerList } from './triggers.js';

const { count, duration, flag, mapping, text, word } = field;

const anything = z.unknown().optional();

const hookName = word.pipe(
  z
    .string()
    .max(LIMITS.hookNameLength, `is over the limit of ${LIMITS.hookNameLength} characters`)
    .regex(LABEL, 'must be one line'),
);

const keyedRule = <Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodType<z.output<z.ZodObject<Shape>> & { key: string }> =>
  z
    .preprocess(
      (value) => (isJsonObject(value) ? value : { [Object.keys(shape)[0] as string]: value }),
      mapping({ key: text.default(''), ...shape }),
    )
    .meta({ type: ['object', 'string', 'integer'] }) as never;

export const hookEntry = mapping({
  name: hookName.optional(),
  id: hookName.optional(),
  description: text.optional(),
  enabled: flag.default(true),
  trigger: anything.meta({ $ref: '#/definitions/trigger' }),
  schedule: scheduleEntry.optional(),
  when: conditions.optional(),
  timing: timing.default('after'),
  debounce: keyedRule({ wait: duration(1) }).optional(),
  concurrency: keyedRule({ limit: count(1, 10_000).default(1) }).optional(),
  rateLimit: mapping({ key: text.default(''), limit: count(1, 100_000), per: duration(1000) }).optional(),
  actions: actionEntries.optional(),
});

const HOOK_KEYS = ['name', 'trigger', 'schedule', 'actions'];

const hooksFile = mapping({ hooks: entries.default([]), $schema: anything });

export interface LocatedHook {
  hook: Hook;
  path: Path;
}

export function hookEntries(file: SourceFile): [entry: unknown, path: Path][] {
  if (file.isBroken) return [];
  const { content } = file;
  if (isOneHook(content)) return [[content, []]];
  // Keys that start with "x-" are a place for YAML anchors.
  const own = isJsonObject(content)
    ? Object.fromEntries(Object.entries(content).filter(([key]) => !key.startsWith('x-')))
    : content;
  const [written, at] = Array.isArray(own)
    ? [own, []]
    : [file.check(hooksFile, own, [])?.hooks ?? [], ['hooks']];
  if (written.length > LIMITS.hooks) {
    file.error([], `the file is over the limit of ${LIMITS.hooks} hooks`);
    return [];
  }
  return written.flatMap((entry: unknown, index) => (entry === null ? [] : [[entry, [...at, index]]]));
}

/** Any of a hook's main keys will do, so that a misspelt `trigger` is reported as that. */
function isOneHook(content: unknown): boolean {
  if (!isJsonObject(content) || 'hooks' in content) return false;
  return Object.keys(content).some((key) => nearest(key, HOOK_KEYS) !== undefined);
}

export function readHooks(file: SourceFile, workspace: WorkspaceContext): LocatedHook[] {
  const unnamed = new Map<string, number>();
  return hookEntries(file).flatMap(([entry, path], index) => {
    const hook = readHook(file, entry, path, workspace, unnamed);
    return hook ? { hook: { ...hook, file: file.name, index, layout: file.layoutAt(path) }, path } : [];
  });
}

export function readHook(
  file: SourceFile,
  entry: unknown,
  path: Path,
  workspace: WorkspaceContext,
  unnamed: Map<string, number>,
): Omit<Hook, 'file' | 'index'> | undefined {
  const converted = isJsonObject(entry) ? convertHook(file, entry, path) : entry;
  const given =
    converted === undefined ? undefined : file.check(hookEntry, converted, path, FOREIGN_HOOK_KEYS);
  if (!given) return undefined;

  const { schedule, trigger, timing, when = {}, actions: written = [] } = given;
  const triggerPath = [...path, 'trigger'];
  if (schedule && !([undefined, 'schedule', SCHEDULE_DUE] as unknown[]).includes(trigger)) {
    file.error(triggerPath, 'give "trigger" or "schedule", not both', 'key');
    return undefined;
  }
  const types = schedule ? [SCHEDULE_DUE] : file.check(triggerList, trigger, triggerPath);
  if (!types) return undefined;
  const canonical = types.flatMap((type, index) => readTrigger(file, type, [...triggerPath, index]));

  const unguardable =
    timing === 'before' ? types.find((_, index) => !canBeGuarded(canonical[index] ?? '')) : undefined;
  if (unguardable !== undefined && !file.isBroken) {
    file.error(
      [...path, 'timing'],
      `"before" needs a transition of a task or chain, such as task:submit, or one of ${GUARDED_AGENT_EVENTS.join(', ')}; "${unguardable}" cannot be refused`,
    );
  }

  const isDataKnown = schedule !== undefined || (canonical.length > 0 && canonical.every(isLifecycleTrigger));
  checkConditions(file, when, [...path, 'when'], isDataKnown);

  const { debounce, concurrency, rateLimit } = given;
  for (const [name, rule] of Object.entries({ debounce, concurrency, rateLimit }))
    checkTemplates(file, rule?.key, [...path, name, 'key'], { isDataKnown, secrets: [], steps: [] });
  if (debounce && timing === 'before')
    file.error([...path, 'debounce'], 'a guard cannot be debounced, since its caller is waiting', 'key');
  if (rateLimit && timing === 'before')
    file.error(
      [...path, 'rateLimit'],
      'a guard cannot have a rate limit, since its caller is waiting',
      'key',
    );

  if (
    isOnFiles({ triggers: canonical }) &&
    [...pathsNamedBy({ when }), ...workspace.config.watch.paths].length === 0
  ) {
    file.warn(triggerPath, 'no path is watched; add "when: { fileName: GLOB }", or "watch" in config.yaml');
  }

  if (written.every((action) => action === null))
    file.error([...path, 'actions'], 'a hook needs at least one entry under "actions"');
  const actions = readActions(file, written, [...path, 'actions'], { workspace, isDataKnown });

  if (timing === 'after' && canonical.some(canBeGuarded) && actions.some(({ type }) => type === 'deny'))
    file.warn(triggerPath, 'a "deny" refuses something only in a guard; add "timing: before"');

  const uuid = asUuid(given.id);
  const ownName = given.name ?? (uuid === undefined ? given.id : undefined);
  const name = ownName ?? defaultName(file.name, canonical, unnamed);
  return {
    id: uuid ?? idFrom(ownName ?? `${file.name}\n${name}`),
    name,
    enabled: given.enabled,
    triggers: [...new Set(canonical)],
    schedule,
    when,
    timing,
    actions,
    debounce,
    concurrency,
    rateLimit,
    written: withoutBookkeeping(entry as JsonObject),
  };
}

/** A default name comes from the trigger and not from the position in the file, so that adding a hook renames no other. */
function defaultName(file: string, [trigger = 'manual']: string[], taken: Map<string, number>): string {
  const prefix = file.includes('/hooks/') ? `${basename(file, extname(file))}-` : '';
  const name = `${prefix}on-${trigger.replaceAll('*', 'any').replace(/[:.]/g, '-')}`.slice(
    0,
    LIMITS.hookNameLength - 6,
  );
  const count = (taken.get(name) ?? 0) + 1;
  taken.set(name, count);
  return count === 1 ? name : `${name}-${count}`;
}
