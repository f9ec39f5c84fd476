import { z } from 'zod';
import { ACTIONS, field } from '#actions';
import type { Provisions } from '#actions';
import { isJsonObject, isSlipOf, suggestion } from '#contracts';
import type { Action } from '#contracts';
import type { Path, SourceFile } from './source-file.js';
import { checkTemplates } from './template-checks.js';
import type { Scope } from './template-checks.js';

const { count, data, duration, flag, mapping, word } = field;

const DEFAULT_TIMEOUT_MS = 600_000;
const DEFAULT_BACKOFF_MS = 1000;

const retry = mapping({ attempts: count(1, 100), backoff: duration(0).default(DEFAULT_BACKOFF_MS) });

/** The keys that every action has. */
const COMMON = {
  type: word,
  id: word
    .pipe(
      z.string().regex(/^[A-Za-z_][\w-]*$/, 'must be letters, digits, "_" and "-", starting with a letter'),
    )
    .optional(),
  timeout: duration(1).default(DEFAULT_TIMEOUT_MS),
  retry: z
    .preprocess((value) => (isJsonObject(value) ? value : { attempts: value }), retry)
    .default({ attempts: 1, backoff: DEFAULT_BACKOFF_MS }),
  blocking: flag.default(true),
};
const common = mapping(COMMON);
const COMMON_KEYS = Object.keys(COMMON);

/** Reads one action. In the form `action: { type, params }`, its own fields stand under `params` or `parameters`. */
export function readAction(
  file: SourceFile,
  entry: unknown,
  path: Path,
  { scope, provisions, mayNest }: { scope: Scope; provisions: Provisions; mayNest: boolean },
): Action | undefined {
  const written = file.check(data, entry, path);
  if (!written) return undefined;
  const pick = (isCommon: boolean): Record<string, unknown> =>
    Object.fromEntries(Object.entries(written).filter(([key]) => COMMON_KEYS.includes(key) === isCommon));

  const misspelt = 'type' in written ? undefined : Object.keys(written).find((key) => isSlipOf(key, 'type'));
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

  const own = pick(false);
  const [only, ...others] = Object.keys(own);
  const isNested = mayNest && others.length === 0 && (only === 'params' || only === 'parameters');
  const [given, at] = isNested ? [own[only], [...path, only]] : [own, path];
  const fields = file.check(definition.fields, given, at, isNested ? [] : COMMON_KEYS);
  if (!fields) return undefined;

  checkTemplates(file, given, at, { ...scope, masksSecrets: definition.isRecorded });
  const warning = definition.warn?.(fields, provisions);
  if (warning) file.warn([...at, warning.field], warning.message);
  return { ...settings, type: definition.type, repeatable: definition.repeatable, fields };
}
