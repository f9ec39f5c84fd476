import { IsIn, IsOptional, Matches } from 'class-validator';
import { LIMITS } from '#contracts';
import { FORMATS } from './formats.js';
import type { Format } from './formats.js';

/** The decorators of query classes. Each has class-validator check a parameter's text, and records what it takes. */

export interface QueryParameter {
  name: string;
  required?: boolean;
  description?: string;
  choices?: readonly string[];
  convert?: (text: string) => unknown;
}

const PARAMETERS = new WeakMap<object, QueryParameter[]>();

export function parametersOf(queryClass: object | null): QueryParameter[] {
  if (queryClass === null) return [];
  return PARAMETERS.get(queryClass) ?? parametersOf(Object.getPrototypeOf(queryClass) as object | null);
}

function parameter(check: PropertyDecorator, details: Omit<QueryParameter, 'name'>): PropertyDecorator {
  return (prototype, name) => {
    check(prototype, name);
    if (!details.required) IsOptional()(prototype, name);
    const { constructor } = prototype;
    PARAMETERS.set(constructor, [...parametersOf(constructor), { name: String(name), ...details }]);
  };
}

export function Matching(
  { pattern, rule }: Format,
  details: Pick<QueryParameter, 'required' | 'convert'> = {},
): PropertyDecorator {
  const check = Matches(pattern, { message: `$property must be ${rule}` });
  return parameter(check, { description: rule, ...details });
}

export function OneOf(choices: readonly string[], convert?: QueryParameter['convert']): PropertyDecorator {
  return parameter(IsIn(choices), { choices, convert });
}

export function SomeOf(words: readonly string[]): PropertyDecorator {
  const word = `(${words.join('|')})`;
  return Matching({
    pattern: new RegExp(`^${word}(,${word})*$`),
    rule: `one of the following values, or several joined by ",": ${words.join(', ')}`,
  });
}

export function Flag(): PropertyDecorator {
  return OneOf(['true', 'false'], (text) => text === 'true');
}

const PAGE_SIZE = { pattern: /^([1-9]\d{0,2}|1000)$/, rule: `a whole number from 1 to ${LIMITS.pageItems}` };

export class PageQuery {
  @Matching(PAGE_SIZE, { convert: Number }) limit?: number;
  @Matching(FORMATS.page) after?: string;
  @OneOf(['asc', 'desc']) order?: 'asc' | 'desc';
}
