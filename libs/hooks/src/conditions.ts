import picomatch from 'picomatch';
import { valueAt } from '#contracts';
import type { Json, JsonObject } from '#contracts';

type Test = (values: string[]) => boolean;

const compiled = new WeakMap<string[], Test>();

/** The first variable of a `when` that does not hold. */
export function failedCondition(when: Record<string, string[]>, variables: JsonObject): string | undefined {
  return Object.entries(when).find(([name, patterns]) => {
    const test = compiled.get(patterns) ?? compile(patterns);
    compiled.set(patterns, test);
    return !test(scalarsOf(valueAt(variables, name)));
  })?.[0];
}

/** Some value matches a pattern, if any is given, and none matches a pattern that starts with `!`. */
function compile(patterns: string[]): Test {
  const wanted = patterns.filter((pattern) => !pattern.startsWith('!')).map(matcher);
  const unwanted = patterns
    .filter((pattern) => pattern.startsWith('!'))
    .map((pattern) => matcher(pattern.slice(1)));
  return (values) =>
    (wanted.length === 0 || wanted.some((matches) => values.some(matches))) &&
    !unwanted.some((matches) => values.some(matches));
}

/** Only `*`, `?` and `{` make a glob; any other value, brackets and all, is compared as it is. */
function matcher(pattern: string): (value: string) => boolean {
  if (pattern === '*') return (value) => value !== '';
  if (!/[*?{]/.test(pattern)) return (value) => value === pattern;
  const matches = picomatch(pattern, { dot: true, nonegate: true, noextglob: true, windows: false });
  return (value) => matches(value);
}

function scalarsOf(value: Json | undefined): string[] {
  if (Array.isArray(value)) return value.flatMap(scalarsOf);
  return value === undefined || typeof value === 'object' ? [] : [String(value)];
}
