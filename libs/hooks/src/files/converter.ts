import { z } from 'zod';
import { field } from '#actions';
import { canonicalRole, isJsonObject, mapStrings, nearest, SPEC_TOOLS } from '#contracts';
import type { Json, JsonObject } from '#contracts';
import { STANDARD_VARIABLES } from '#templates';
import { actionEntries, COMMON_KEYS, isLiteralMapping } from './action-entry.js';
import { conditions } from './condition-checks.js';
import type { Path, SourceFile } from './source-file.js';
import { timing, triggerList } from './triggers.js';

/**
 * Turns what Gatomia and Choragen write into Hookline's own form, before it is validated. Each value that moves is
 * reported to its file, so that a fault in it is shown where its author wrote it.
 */

const { data, keyword, list, mapping, name, required, text, word } = field;

const BOOKKEEPING_KEYS = ['createdAt', 'modifiedAt', 'executionCount', 'lastExecutedAt'];
export const FOREIGN_HOOK_KEYS = ['action', ...BOOKKEEPING_KEYS];

/** Gatomia still exports options for which Copilot no longer has a flag. */
const RETIRED_CLI_OPTIONS = ['disableParallelToolsExecution'];

const DOLLAR_VARIABLES = STANDARD_VARIABLES.filter(
  (variable) => !['task', 'chain', 'event', 'steps', 'secrets'].includes(variable),
);

export const nestedTrigger = mapping({
  type: triggerList.optional(),
  conditions: conditions.optional(),
  timing: timing.optional(),
  agent: keyword(SPEC_TOOLS).optional(),
  operation: word.optional(),
}).transform(({ type, conditions, timing, agent, operation }, context) => ({
  // Gatomia names a spec's step by its tool and operation, with no type.
  trigger: required(
    type ?? (agent && operation ? ['spec:step-completed'] : undefined),
    agent ? 'operation' : 'type',
    context,
  ),
  when: { ...conditions, ...(operation && { operation: [operation] }) },
  timing,
}));

export const FOREIGN_STAGE_FIELDS = {
  roleId: word.optional(),
  hooks: mapping({ onEnter: actionEntries.optional(), onExit: actionEntries.optional() }).optional(),
};

const rolesFile = z
  .looseObject({
    roles: list(
      z.looseObject({ id: word.pipe(name).transform(canonicalRole), systemPrompt: text.nullish() }),
    ).default([]),
  })
  .nullable();

export function withoutBookkeeping(hook: JsonObject): JsonObject {
  return without(hook, BOOKKEEPING_KEYS);
}

export function convertHook(file: SourceFile, written: JsonObject, path: Path): JsonObject | undefined {
  const { action = null, ...hook } = withoutBookkeeping(written);
  if (action !== null) {
    if (hook.actions) file.error([...path, 'action'], 'give "action" or "actions", not both', 'key');
    const converted = convertAction(file, action, [...path, 'action'], [...path, 'actions', 0]);
    if (converted === undefined) return undefined;
    hook.actions = [converted];
  }
  if (!isJsonObject(hook.trigger) || hook.schedule) return hook;

  const at = [...path, 'trigger'];
  const nested = file.check(nestedTrigger, hook.trigger, at);
  if (!nested) return undefined;
  for (const index of nested.trigger.keys()) file.moved([...at, 'type', index], [...at, index]);
  if (!hook.timing) file.moved([...at, 'timing'], [...path, 'timing']);
  const when = hook.when ?? {};
  for (const variable of Object.keys(nested.when))
    if (isJsonObject(when) && !(variable in when))
      file.moved([...at, 'conditions', variable], [...path, 'when', variable]);
  return {
    ...hook,
    trigger: nested.trigger,
    timing: hook.timing ?? nested.timing,
    when: isJsonObject(when) ? { ...nested.when, ...when } : when,
  };
}

function convertAction(file: SourceFile, action: Json, from: Path, to: Path): Json | undefined {
  file.moved(from, to);
  if (!isJsonObject(action)) return action;
  const [holder, ...others] = Object.keys(without(action, COMMON_KEYS));
  if (others.length > 0 || (holder !== 'params' && holder !== 'parameters')) return action;

  const at = [...from, holder];
  const parameters = file.check(data, action[holder] ?? {}, at);
  if (!parameters) return undefined;
  const { timeout, ...fields } = parameters;
  const misplaced = Object.keys(fields).find((key) => COMMON_KEYS.includes(key));
  if (misplaced !== undefined)
    file.error([...at, misplaced], `unknown key "${misplaced}"; put it beside "type"`, 'key');
  file.moved(at, to);
  for (const key of ['type', ...Object.keys(action)]) file.moved([...from, key], [...to, key]);
  const own = without(fields, COMMON_KEYS);
  if (isJsonObject(own.cliOptions)) own.cliOptions = without(own.cliOptions, RETIRED_CLI_OPTIONS);
  // In a shell command, `$name` keeps its own meaning.
  const isShell = typeof action.type === 'string' && action.type.trim().toLowerCase() === 'command';
  return {
    ...(timeout !== undefined && { timeout }),
    ...without(action, [holder]),
    ...(isShell ? own : withBraces(own)),
  };
}

/** Gatomia writes `$name` for a variable, except in a literal. */
function withBraces(fields: JsonObject): JsonObject {
  const convert = (value: Json): Json =>
    mapStrings(value, (source) =>
      source.replace(/(?<![\\${])\$([A-Za-z]\w*)/g, (whole, variable: string) =>
        DOLLAR_VARIABLES.includes(variable) ? `{{${variable}}}` : whole,
      ),
    );
  const { parameterMappings: mappings } = fields;
  return {
    ...(convert(fields) as JsonObject),
    ...(Array.isArray(mappings) && {
      parameterMappings: mappings.map((entry) => (isLiteralMapping(entry) ? entry : convert(entry))),
    }),
  };
}

export function convertTemplate(content: unknown, known: string[]): unknown {
  if (!isJsonObject(content)) return content;
  const isForeign = (key: string): boolean => !known.includes(key) && (nearest(key, known) ?? key) in content;
  return without(content, Object.keys(content).filter(isForeign));
}

export function convertStage(file: SourceFile, written: unknown, path: Path): unknown {
  if (!isJsonObject(written)) return written;
  const { roleId, hooks, ...stage }: Record<string, unknown> = written;
  const nested = file.check(FOREIGN_STAGE_FIELDS.hooks, hooks ?? undefined, [...path, 'hooks']);
  if (!stage.role) file.moved([...path, 'roleId'], [...path, 'role']);
  for (const point of Object.keys(nested ?? {})) {
    if (stage[point]) file.error([...path, point], `"${point}" is also under "hooks"; keep one`, 'key');
    file.moved([...path, 'hooks', point], [...path, point]);
  }
  return { ...stage, role: stage.role ?? roleId, ...nested };
}

export function convertRoles(file: SourceFile): { id: string; systemPrompt?: string | null }[] {
  return file.check(rolesFile, file.content, [])?.roles ?? [];
}

function without(object: JsonObject, keys: string[]): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
}
