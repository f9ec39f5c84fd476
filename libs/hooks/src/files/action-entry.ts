import { z } from 'zod';
import { ACTIONS, field } from '#actions';
import type { WorkspaceContext } from '#actions';
import { FAILURES, isJsonObject, isTypoOf, mapStrings, suggestion } from '#contracts';
import type { Action, Json, JsonObject } from '#contracts';
import { STANDARD_VARIABLES } from '#templates';
import { checkConditions, conditions } from './condition-checks.js';
import { checkPath } from './path-checks.js';
import type { Path, SourceFile } from './source-file.js';
import { checkTemplates } from './template-checks.js';
import type { Scope } from './template-checks.js';

const { count, data, duration, flag, mapping, word } = field;

const DEFAULT_TIMEOUT_MS = 600_000;
const DEFAULT_BACKOFF_MS = 1000;
const DOLLAR_VARIABLES = STANDARD_VARIABLES.filter(
  (name) => !['task', 'chain', 'event', 'steps', 'secrets'].includes(name),
);

const PATH_FIELDS = ['cwd', 'from', 'to', 'paths'];

const retry = mapping({ attempts: count(1, 100), backoff: duration(0).default(DEFAULT_BACKOFF_MS) });

/** The keys that every action has. */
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
  mayNest?: boolean;
}

/** Reads a hook's list of actions, which stands at `path`. With `mayNest` it is one action, written without a list. */
export function readActions(
  file: SourceFile,
  written: unknown[],
  path: Path,
  context: ActionContext,
): Action[] {
  const { workspace, isDataKnown, mayNest = false } = context;
  const scope: Scope = { secrets: workspace.config.secrets, steps: [], isDataKnown };
  const earlier: Action[] = [];
  return written.flatMap((item, index) => {
    if (item === null) return [];
    const at = mayNest ? path : [...path, index];
    const action = readAction(file, item, at, { scope, workspace, mayNest });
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

/** Reads one action. In the form `action: { type, params }`, its own fields stand under `params` or `parameters`. */
function readAction(
  file: SourceFile,
  entry: unknown,
  path: Path,
  { scope, workspace, mayNest }: { scope: Scope; workspace: WorkspaceContext; mayNest: boolean },
): Action | undefined {
  if (typeof entry === 'string') {
    file.error(
      path,
      `an action is a mapping of keys and values, such as { type: command, command: ${entry.slice(0, 60)} }`,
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

  const own = pick(false);
  const [only, ...others] = Object.keys(own);
  const isNested = mayNest && others.length === 0 && (only === 'params' || only === 'parameters');
  const [given, at] = isNested ? [withoutDollars(own[only], definition.type), [...path, only]] : [own, path];
  // An export has its timeout among the action's own fields.
  const { timeout: inner, ...rest } = isJsonObject(given) ? given : {};
  const fields = file.check(
    definition.fields,
    isJsonObject(given) ? rest : given,
    at,
    isNested ? [] : COMMON_KEYS,
  );
  const { usual = DEFAULT_TIMEOUT_MS, least = 1, most = Infinity } = definition.timeout ?? {};
  const timeout =
    settings.timeout ?? file.check(COMMON.timeout, inner ?? undefined, [...at, 'timeout']) ?? usual;
  if (timeout < least || timeout > most) {
    file.error(
      [...at, 'timeout'],
      `"timeout" of ${definition.type} must be from ${least / 1000}s to ${most / 1000}s`,
    );
  }
  if (typeof written.timeout === 'number' && written.timeout < 1000)
    file.warn(
      [...path, 'timeout'],
      `a bare number is milliseconds; write ${written.timeout}s or ${written.timeout}ms`,
    );
  if (!fields) return undefined;

  for (const key of PATH_FIELDS) checkPath(file, fields[key], [...at, key]);
  const { isRecorded } = ACTIONS.get(definition.runsAs?.(fields) ?? '') ?? definition;
  checkTemplates(file, withoutLiterals(given), at, { ...scope, masksSecrets: isRecorded });
  const warning = definition.warn?.(fields, workspace);
  if (warning) file.warn([...at, warning.field], warning.message);
  return { ...settings, timeout, type: definition.type, repeatable: definition.repeatable, fields };
}

/** Exports write `$name` for a variable. In a shell command, and in a literal, it keeps its own meaning. */
function withoutDollars(given: Json | undefined, type: string): Json | undefined {
  if (type === 'command' || !isJsonObject(given)) return given;
  const converted = (value: Json): Json =>
    mapStrings(value, (text) =>
      text.replace(/(?<![\\${])\$([A-Za-z]\w*)/g, (whole, name: string) =>
        DOLLAR_VARIABLES.includes(name) ? `{{${name}}}` : whole,
      ),
    );
  const { parameterMappings: mappings } = given;
  return {
    ...(converted(given) as JsonObject),
    ...(Array.isArray(mappings) && {
      parameterMappings: mappings.map((entry) => (isLiteral(entry) ? entry : converted(entry))),
    }),
  };
}

/** The value of a `literal` parameter mapping is no template, whatever braces it holds. */
function withoutLiterals(given: unknown): unknown {
  if (!isJsonObject(given) || !Array.isArray(given.parameterMappings)) return given;
  return {
    ...given,
    parameterMappings: given.parameterMappings.map((entry) => (isLiteral(entry) ? null : entry)),
  };
}

function isLiteral(mapping: Json): boolean {
  return isJsonObject(mapping) && /^\s*literal\s*$/i.test(mapping.source as string);
}
