import { z } from 'zod';
import { ACTIONS, field } from '#actions';
import type { WorkspaceContext } from '#actions';
import { FAILURES, firstCharacters, isJsonObject, isTypoOf, suggestion } from '#contracts';
import type { Action, Json, JsonObject } from '#contracts';
import { checkConditions, conditions } from './condition-checks.js';
import { checkPath } from './path-checks.js';
import type { Path, SourceFile } from './source-file.js';
import { checkTemplates } from './template-checks.js';
import type { Scope } from './template-checks.js';

const { count, data, duration, flag, mapping, word } = field;

const DEFAULT_TIMEOUT_MS = 600_000;
const DEFAULT_BACKOFF_MS = 1000;
const PATH_FIELDS = ['cwd', 'from', 'to', 'paths'];

const retry = mapping({ attempts: count(1, 100), backoff: duration(0).default(DEFAULT_BACKOFF_MS) });

const COMMON = {
  type: word.meta({ enum: [...ACTIONS.keys()] }),
  id: word
    .pipe(
      z.string().regex(/^[A-Za-z_][\w-]*$/, 'must be letters, digits, "_" and "-", starting with a letter'),
    )
    .optional(),
  timeout: duration(1).optional(),
  retry: z
    .preprocess((value) => (isJsonObject(value) ? value : { attempts: value }), retry)
    .meta({ type: ['object', 'integer'] })
    .default({ attempts: 1, backoff: DEFAULT_BACKOFF_MS }),
  blocking: flag.default(true),
  when: conditions.optional(),
};
export const common = mapping(COMMON);
export const COMMON_KEYS = Object.keys(COMMON);

/** Keeps the place of each entry, empty ones too, so that an error points at the right line. */
export const entries = z.preprocess(
  (value): unknown[] => (Array.isArray(value) ? value : [value]),
  z.array(z.unknown()),
);
export const actionEntries = entries.meta({ $ref: '#/definitions/actions' });

export interface ActionContext {
  workspace: WorkspaceContext;
  isDataKnown: boolean;
}

export function readActions(
  file: SourceFile,
  written: unknown[],
  path: Path,
  { workspace, isDataKnown }: ActionContext,
): Action[] {
  const scope: Scope = { secrets: workspace.config.secrets, steps: [], isDataKnown };
  const earlier: Action[] = [];
  return written.flatMap((item, index) => {
    if (item === null) return [];
    const at = [...path, index];
    const action = readAction(file, item, at, scope, workspace);
    // A faulty action's id still counts, so that later actions that read its output get no second error.
    const id = action?.id ?? (isJsonObject(item) && typeof item.id === 'string' ? item.id : undefined);
    if (id !== undefined && scope.steps.includes(id))
      file.error([...at, 'id'], `another action of this hook has the id "${id}"`);
    if (id !== undefined) scope.steps.push(id);
    if (!action) return [];
    checkFailureConditions(file, action, at, earlier);
    earlier.push(action);
    return action;
  });
}

/** An action cannot answer the failure of a blocking one, which ends the execution. */
function checkFailureConditions(
  file: SourceFile,
  { when = {} }: Action,
  path: Path,
  earlier: Action[],
): void {
  for (const { id } of earlier.filter(({ blocking }) => blocking)) {
    const name = `steps.${id}.status`;
    if (when[name]?.every((status) => FAILURES.some((failure) => failure === status)))
      file.warn(
        [...path, 'when', name],
        `if "${id}" fails, no later action runs; give it "blocking: false"`,
        'key',
      );
  }
}

function readAction(
  file: SourceFile,
  entry: unknown,
  path: Path,
  scope: Scope,
  workspace: WorkspaceContext,
): Action | undefined {
  if (typeof entry === 'string') {
    file.error(
      path,
      `an action is a mapping of keys and values, such as { type: command, command: ${firstCharacters(entry, 60)} }`,
    );
    return undefined;
  }
  const written = file.check(data, entry, path);
  if (!written) return undefined;
  const pick = (isCommon: boolean): JsonObject =>
    Object.fromEntries(Object.entries(written).filter(([key]) => COMMON_KEYS.includes(key) === isCommon));

  const runTogether = Object.keys(written).find((key) => /^\w+:\S/.test(key));
  if (runTogether !== undefined) {
    file.error([...path, runTogether], `put a space after the colon in "${runTogether}"`, 'key');
    return undefined;
  }
  const misspelt = 'type' in written ? undefined : Object.keys(written).find((key) => isTypoOf(key, 'type'));
  if (misspelt !== undefined) {
    file.error([...path, misspelt], `unknown key "${misspelt}"; did you mean "type"?`, 'key');
    return undefined;
  }
  const settings = file.check(common, pick(true), path);
  if (!settings) return undefined;
  const definition = ACTIONS.get(settings.type.toLowerCase().replaceAll('-', '_'));
  if (!definition) {
    file.error(
      [...path, 'type'],
      `unknown action type "${settings.type}"${suggestion(settings.type, [...ACTIONS.keys()])}`,
    );
    return undefined;
  }

  checkConditions(file, settings.when ?? {}, [...path, 'when'], scope.isDataKnown, scope.steps);

  const given = pick(false);
  const fields = file.check(definition.fields, given, path, COMMON_KEYS);
  const { usual = DEFAULT_TIMEOUT_MS, least = 1, most = Infinity } = definition.timeout ?? {};
  const { timeout = usual } = settings;
  if (timeout < least || timeout > most) {
    file.error(
      [...path, 'timeout'],
      `"timeout" of ${definition.type} must be from ${least / 1000}s to ${most / 1000}s`,
    );
  }
  if (typeof written.timeout === 'number' && written.timeout < 1000)
    file.warn(
      [...path, 'timeout'],
      `a bare number is milliseconds; write ${written.timeout}s or ${written.timeout}ms`,
    );
  if (!fields) return undefined;

  for (const key of PATH_FIELDS) checkPath(file, fields[key], [...path, key]);
  const { isRecorded } = ACTIONS.get(definition.runsAs?.(fields) ?? '') ?? definition;
  checkTemplates(file, withoutLiterals(given), path, { ...scope, masksSecrets: isRecorded });
  const warning = definition.warn?.(fields, workspace);
  if (warning) file.warn([...path, warning.field], warning.message);
  return { ...settings, timeout, type: definition.type, repeatable: definition.repeatable, fields };
}

/** The value of a `literal` parameter mapping is no template, whatever braces it holds. */
function withoutLiterals(given: JsonObject): JsonObject {
  if (!Array.isArray(given.parameterMappings)) return given;
  return {
    ...given,
    parameterMappings: given.parameterMappings.map((entry) => (isLiteralMapping(entry) ? null : entry)),
  };
}

export function isLiteralMapping(mapping: Json): boolean {
  return isJsonObject(mapping) && /^\s*literal\s*$/i.test(mapping.source as string);
}
