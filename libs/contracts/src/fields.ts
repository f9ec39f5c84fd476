import parseDuration from 'parse-duration';
import { z } from 'zod';
import { isJsonObject } from './json.js';
import type { JsonObject } from './json.js';
import { NAME, NAME_RULE, REPOSITORY } from './names.js';

/** The `meta` of these schemas goes into the JSON Schemas. */

/** Node's timers cannot be set much further ahead than 24 days. */
const LONGEST_MS = 24 * 24 * 3_600_000;
const DURATION = /^(\d+(\.\d+)?\s*(ms|s|m|h|d|secs?|mins?|hrs?|(milli)?seconds?|minutes?|hours?|days?)\s*)+$/;

const isScalar = (value: unknown): value is number | boolean =>
  typeof value === 'number' || typeof value === 'boolean';

export const text = z.preprocess((value) => (isScalar(value) ? String(value) : value), z.string());

export const word = text.pipe(z.string().trim().min(1, 'must not be empty'));

export const flag = z
  .preprocess(
    (value) => (isScalar(value) ? String(value) : typeof value === 'string' ? value.trim() : value),
    z.stringbool({ error: 'must be true or false' }),
  )
  .meta({ type: 'boolean' });

export function count(least: number, most: number): z.ZodType<number> {
  const error = `must be a whole number from ${least} to ${most}`;
  return word
    .transform(Number)
    .pipe(z.int({ error }).min(least, { error }).max(most, { error }))
    .meta({ type: 'integer', minimum: least, maximum: most });
}

export function amount(least: number, most: number): z.ZodType<number> {
  const error = `must be a number from ${least} to ${most}`;
  return word
    .transform(Number)
    .pipe(z.number({ error }).min(least, { error }).max(most, { error }))
    .meta({ type: 'number', minimum: least, maximum: most });
}

/** Gatomia's exports leave a value that is not set as an empty string. */
export function blankable<Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> {
  return z.preprocess(
    (value) => (typeof value === 'string' && value.trim() === '' ? undefined : value),
    schema.optional(),
  );
}

/** In milliseconds. */
export function duration(least: number): z.ZodType<number> {
  const error = `must be a duration from ${least}ms to 24d, such as 30s, 10m or 1h30m; a bare number is milliseconds`;
  const milliseconds = (value: string): number | null =>
    /^\d+$/.test(value)
      ? Number(value)
      : value.length < 100 && DURATION.test(value)
        ? parseDuration(value)
        : null;
  return word
    .transform((value) => milliseconds(value.toLowerCase()))
    .pipe(z.number({ error }).min(least, { error }).max(LONGEST_MS, { error }))
    .transform(Math.round)
    .meta({ description: 'A duration such as 30s, 10m or 1h30m; a bare number is milliseconds.' });
}

export function keyword<const Word extends string>(
  words: readonly Word[],
  synonyms: Record<string, Word> = {},
): z.ZodType<Word> {
  const spellings = new Map<string, string>(Object.entries(synonyms));
  return word
    .transform((value) => spellings.get(value.toLowerCase()) ?? value.toLowerCase())
    .pipe(z.enum(words))
    .meta({ enum: [...new Set([...words, ...spellings.keys()])] });
}

export function list<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  const entry = z.preprocess((value) => (value === '' ? null : value), item.nullable());
  return z
    .preprocess(
      (value): unknown[] => (Array.isArray(value) ? value : value === undefined ? [] : [value]),
      z.array(entry),
    )
    .transform((items) => items.filter((value) => value !== null))
    .meta({ orItem: true });
}

export function mapping<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const given = (value: unknown): unknown =>
    isJsonObject(value)
      ? Object.fromEntries(
          Object.entries(value).filter(([key, item]) => item !== null || !Object.hasOwn(shape, key)),
        )
      : (value ?? {});
  return z.preprocess(given, z.strictObject(shape));
}

export const data = z.record(z.string(), z.unknown()) as unknown as z.ZodType<JsonObject>;

export const variableName = word.pipe(
  z
    .string()
    .regex(/^[A-Za-z_]\w*$/, 'must be an environment variable\'s name: letters, digits and "_"')
    .refine(
      (name) => !name.startsWith('HOOKLINE_'),
      "cannot start with HOOKLINE_, which is for Hookline's own settings",
    ),
);

export const environment = z.record(
  variableName,
  z.preprocess((value) => value ?? '', text),
);

/** A template's value is known only when it runs, so it cannot be checked here. */
export function unlessTemplate(schema: z.ZodType<string, string>): z.ZodType<string> {
  return word.transform((value, context) => {
    if (value.includes('{')) return value;
    const result = schema.safeParse(value);
    for (const { message } of result.error?.issues ?? []) context.addIssue(message);
    return result.data ?? value;
  });
}

export function required<Value>(value: Value | undefined, name: string, context: z.RefinementCtx): Value {
  if (value !== undefined) return value;
  return addFieldIssue(context, name, 'is missing');
}

export function addFieldIssue(context: z.RefinementCtx, name: string, message: string): never {
  context.addIssue({ code: 'custom', path: [name], message });
  return z.NEVER;
}

export const name = z.string().regex(NAME, `must be ${NAME_RULE}`);

export const repository = z.string().regex(REPOSITORY, 'must be OWNER/NAME');
