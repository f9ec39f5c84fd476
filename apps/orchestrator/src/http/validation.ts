import { applyDecorators, Injectable } from '@nestjs/common';
import type { ArgumentMetadata, PipeTransform, Type } from '@nestjs/common';
import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import {
  ArrayMaxSize,
  IsBoolean,
  IsIn,
  IsObject,
  IsOptional,
  IsString,
  Matches,
  validateSync,
} from 'class-validator';
import { z } from 'zod';
import {
  HooklineError,
  isJsonObject,
  jsonBytes,
  KIB,
  LABEL,
  LABEL_RULE,
  LIMITS,
  NAME,
  NAME_RULE,
  nestsDeeperThan,
  suggestion,
} from '#contracts';

const MOST_NAMES = 100;
const TIME =
  /^(19[7-9]\d|2\d{3})-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T([01]\d|2[0-3])(:[0-5]\d){2}(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$/i;

type Presence = 'required' | 'optional';

/** Each of these both validates a field and documents it. */
function field(presence: Presence, schema: object, ...checks: PropertyDecorator[]): PropertyDecorator {
  return presence === 'required'
    ? applyDecorators(ApiProperty(schema), ...checks)
    : applyDecorators(ApiPropertyOptional(schema), IsOptional(), ...checks);
}

export const Text = (presence: Presence): PropertyDecorator => field(presence, { type: String }, IsString());

export const Matching = (presence: Presence, form: RegExp, rule: string): PropertyDecorator =>
  field(
    presence,
    { type: String, description: rule },
    Matches(form, { message: `$property must be ${rule}` }),
  );

export const Name = (presence: Presence): PropertyDecorator => Matching(presence, NAME, NAME_RULE);

export const Names = (): PropertyDecorator =>
  field(
    'optional',
    { type: [String] },
    ArrayMaxSize(MOST_NAMES, { message: `$property must be a list of up to ${MOST_NAMES} names` }),
    Matches(NAME, { each: true, message: `each of $property must be ${NAME_RULE}` }),
  );

export const Label = (presence: Presence): PropertyDecorator => Matching(presence, LABEL, LABEL_RULE);

export const OneOf = (presence: Presence, words: readonly string[]): PropertyDecorator =>
  field(presence, { type: String, enum: words }, IsIn(words));

/** One word, or several joined by commas. */
export const SomeOf = (words: readonly string[]): PropertyDecorator =>
  Matching(
    'optional',
    new RegExp(`^(${words.join('|')})(,(${words.join('|')}))*$`),
    `one of the following values, or several joined by ",": ${words.join(', ')}`,
  );

export const Time = (): PropertyDecorator =>
  Matching('optional', TIME, 'an RFC 3339 time such as 2030-01-31T09:00:00Z');

export const Flag = (): PropertyDecorator => field('optional', { type: Boolean }, IsBoolean());

export const Data = (): PropertyDecorator =>
  field('optional', { type: 'object', additionalProperties: true }, IsObject());

/** Checks a body or a query against its class. A null is an absent field, and an unknown field is a mistake. */
export function validated<Dto extends object>(type: Type<Dto>, input: unknown = {}, where = 'the body'): Dto {
  if (!isJsonObject(input)) throw new HooklineError('invalid-request', `${where} must be a JSON object`);
  if (nestsDeeperThan(input, LIMITS.eventDepth)) {
    throw new HooklineError(
      'invalid-request',
      `${where} nests deeper than the limit of ${LIMITS.eventDepth}`,
    );
  }
  if (jsonBytes(input) > LIMITS.eventBytes) {
    throw new HooklineError('too-large', `${where} is over the limit of ${LIMITS.eventBytes / KIB} KiB`);
  }

  const dto = new type();
  const known = Object.keys(dto);
  for (const [key, value] of Object.entries(input)) {
    if (!known.includes(key))
      throw new HooklineError(
        'invalid-request',
        `${where} has an unknown field "${key}"${suggestion(key, known)}`,
      );
    if (value !== null) Object.assign(dto, { [key]: value });
  }
  const faults = validateSync(dto).flatMap(({ property, value, constraints = {} }) =>
    value === undefined ? `${property} is missing` : Object.values(constraints),
  );
  if (faults.length > 0) throw new HooklineError('invalid-request', `in ${where}, ${faults.join('; ')}`);
  return dto;
}

/** For a part of a body that has a schema of its own. */
export function parsed<Value>(schema: z.ZodType<Value>, input: unknown, where: string): Value {
  const { data, error } = schema.safeParse(input);
  if (error)
    throw new HooklineError('invalid-request', `in ${where}, ${z.prettifyError(error).replace(/\s+/g, ' ')}`);
  return data;
}

/** The last part of a route such as `/v1/tasks/:id/:verb`. */
export function verbOf<Verb extends string>(noun: string, verbs: readonly Verb[], word: string): Verb {
  const verb = verbs.find((known) => known === word);
  if (!verb)
    throw new HooklineError('not-found', `a ${noun} has no transition "${word}"${suggestion(word, verbs)}`);
  return verb;
}

/** Nest's own pipe would copy every event's data, recursively, before its depth is known. */
@Injectable()
export class ValidationPipe implements PipeTransform {
  transform(value: unknown, { type, metatype, data }: ArgumentMetadata): unknown {
    if (type === 'param' && !LABEL.test(value as string))
      throw new HooklineError('invalid-request', `${data} must be ${LABEL_RULE}`);
    if ((type !== 'body' && type !== 'query') || !metatype || metatype === Object) return value;
    return validated(metatype as Type<object>, value, `the ${type}`);
  }
}
