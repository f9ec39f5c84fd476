import { validateSync } from 'class-validator';
import { z } from 'zod';
import {
  HooklineError,
  isJsonObject,
  jsonBytes,
  KIB,
  LIMITS,
  nestsDeeperThan,
  suggestion,
  valueAt,
} from '#contracts';
import type { Json, JsonObject } from '#contracts';
import { parametersOf } from '../api/query-parameters.js';

export function checkedQuery<Query extends object>(queryClass: new () => Query, input: object): Query {
  const parameters = parametersOf(queryClass);
  const texts = knownFields(
    { ...input },
    parameters.map(({ name }) => name),
    'the query',
  );
  const query = Object.assign(new queryClass(), texts);
  const faults = validateSync(query).flatMap(({ property, value, constraints = {} }) =>
    value === undefined ? `${property} is missing` : Object.values(constraints),
  );
  if (faults.length > 0) throw invalid(`in the query, ${faults.join('; ')}`);

  for (const { name, convert } of parameters) {
    const text = texts[name];
    if (convert && typeof text === 'string') Object.assign(query, { [name]: convert(text) });
  }
  return query;
}

/** Checks a JSON object with zod. In a strict object, a null is an absent field and an unknown field is a mistake. */
export function checkedJson<Value>(schema: z.ZodType<Value>, input: unknown, where: string): Value {
  if (!isJsonObject(input)) throw invalid(`${where} must be a JSON object`);
  const isStrict = schema instanceof z.ZodObject && schema.def.catchall instanceof z.ZodNever;
  const fields = isStrict ? knownFields(input, Object.keys(schema.shape), where) : input;
  const { data, error } = schema.safeParse(fields);
  if (!error) return data;
  // Once a value has the wrong type, its further faults only mislead.
  const issues = error.issues.filter(
    ({ path }, index) => String(path) !== error.issues[index - 1]?.path.toString(),
  );
  throw invalid(`in ${where}, ${issues.map((issue) => faultOf(issue, fields)).join('; ')}`);
}

/** Depth is checked first, because measuring the size of very deep JSON overflows the stack. */
export function requireEventSize(input: unknown, where: string): void {
  if (nestsDeeperThan(input, LIMITS.eventDepth))
    throw invalid(`${where} nests deeper than the limit of ${LIMITS.eventDepth}`);
  if (isJsonObject(input) && jsonBytes(input) > LIMITS.eventBytes)
    throw new HooklineError('too-large', `${where} is over the limit of ${LIMITS.eventBytes / KIB} KiB`);
}

function knownFields(input: JsonObject, known: string[], where: string): JsonObject {
  const fields: JsonObject = {};
  for (const [key, value] of Object.entries(input)) {
    if (!known.includes(key))
      throw invalid(`${where} has an unknown field "${key}"${suggestion(key, known)}`);
    if (value !== null) fields[key] = value;
  }
  return fields;
}

const TYPE_NAMES: Partial<Record<string, string>> = {
  int: 'a whole number',
  array: 'a list',
  object: 'an object',
};

function faultOf(issue: z.core.$ZodIssue, input: Json): string {
  const field = issue.path.join('.');
  if (field === '') return issue.message;
  if (valueAt(input, field) === undefined) return `${field} is missing`;
  if (issue.message.startsWith('must ')) return `${field} ${issue.message}`;
  if (issue.code === 'invalid_type')
    return `${field} must be ${TYPE_NAMES[issue.expected] ?? `a ${issue.expected}`}`;
  if (issue.code === 'invalid_value')
    return `${field} must be one of the following values: ${issue.values.join(', ')}`;
  return `${field}: ${issue.message}`;
}

function invalid(message: string): HooklineError {
  return new HooklineError('invalid-request', message);
}
