import picomatch from 'picomatch';
import { canonicalStatus, canonicalType, OPERATIONS, valueAt } from '#contracts';
import type { Json, JsonObject } from '#contracts';
import { pathGlob } from './watched-paths.js';

type Test = (values: string[]) => boolean;
type Fold = (text: string) => string;

const compiled = new WeakMap<string[], Test>();

/** The variables that hold one of a task's statuses. */
export const BOARD_STATUSES = ['task.status', 'chain.status', 'previousStatus'];

const status: Fold = (text) => text.replace(/[^*?{},]+/g, canonicalStatus);

/** `committed` is `commit`, and `Changed` is `change`. */
const operation: Fold = (text) =>
  ['git', 'file'].flatMap((area) => OPERATIONS.get(canonicalType(`${area}:${text}`)) ?? [])[0] ??
  text.toLowerCase();

/** The first variable of a `when` that does not hold. */
export function failedCondition(when: Record<string, string[]>, variables: JsonObject): string | undefined {
  return Object.entries(when).find(([name, patterns]) => {
    const test = compiled.get(patterns) ?? compile(name, patterns);
    compiled.set(patterns, test);
    return !test(scalarsOf(valueAt(variables, name)));
  })?.[0];
}

/** Some value matches a pattern, if any is given, and none matches a pattern that starts with `!`. */
function compile(name: string, patterns: string[]): Test {
  const wanted = patterns
    .filter((pattern) => !pattern.startsWith('!'))
    .map((pattern) => matcherFor(name, pattern));
  const unwanted = patterns
    .filter((pattern) => pattern.startsWith('!'))
    .map((pattern) => matcherFor(name, pattern.slice(1)));
  return (values) =>
    (wanted.length === 0 || wanted.some((matches) => values.some(matches))) &&
    !unwanted.some((matches) => values.some(matches));
}

/** A few standard variables have several spellings of one value. */
function matcherFor(name: string, pattern: string): (value: string) => boolean {
  if (name === 'fileName') return matcher(pathGlob(pattern), true);
  const fold = [...BOARD_STATUSES, 'oldStatus', 'newStatus'].includes(name)
    ? status
    : name === 'operation'
      ? operation
      : undefined;
  if (!fold) return matcher(pattern);
  const matches = matcher(fold(pattern));
  return (value) => matches(fold(value));
}

/** Only `*`, `?` and `{` make a glob; any other value, brackets and all, is compared as it is. */
export function hasWildcard(pattern: string): boolean {
  return /[*?{]/.test(pattern);
}

function matcher(pattern: string, isGlob = hasWildcard(pattern)): (value: string) => boolean {
  if (pattern === '*') return (value) => value !== '';
  if (!isGlob) return (value) => value === pattern;
  const matches = picomatch(pattern, { dot: true, nonegate: true, noextglob: true, windows: false });
  // To a pattern that is no path, a slash is one more character: `Security*` matches `Security: fix /login`.
  return pattern.includes('/')
    ? (value) => matches(value)
    : (value) => matches(value.replaceAll('/', '\u2215'));
}

function scalarsOf(value: Json | undefined): string[] {
  if (Array.isArray(value)) return value.flatMap(scalarsOf);
  return value === undefined || typeof value === 'object' ? [] : [String(value)];
}
