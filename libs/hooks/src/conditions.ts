import picomatch from 'picomatch';
import {
  canonicalStatus,
  canonicalType,
  firstCharacters,
  isAgentEvent,
  OPERATIONS,
  valueAt,
} from '#contracts';
import type { Json, JsonObject } from '#contracts';
import { invocationTest, INVOKES } from './command-pattern.js';
import { textGlob } from './text-glob.js';
import { pathGlob } from './watched-paths.js';

type Test = (values: string[]) => boolean;
type Fold = (text: string) => string;

type Matcher = (value: string) => boolean;

const compiled = new WeakMap<string[], Test>();
const compiledForAgents = new WeakMap<string[], Test>();

/** The variables of an agent's event that hold free text, and no path. */
const AGENT_TEXT = /^(command|prompt|toolInput\..+)$/;

export const BOARD_STATUSES = ['task.status', 'chain.status', 'previousStatus'];

const status: Fold = (text) => text.replace(/[^*?{},]+/g, canonicalStatus);

const operation: Fold = (text) =>
  ['git', 'file'].flatMap((area) => OPERATIONS.get(canonicalType(`${area}:${text}`)) ?? [])[0] ??
  text.toLowerCase();

export function failedCondition(when: Record<string, string[]>, variables: JsonObject): string | undefined {
  const [cache, compiler] = isAgentEvent(variables.triggerType)
    ? [compiledForAgents, compileForAgent]
    : [compiled, compile];
  return Object.entries(when).find(([name, patterns]) => {
    const test = cache.get(patterns) ?? compiler(name, patterns);
    cache.set(patterns, test);
    return !test(scalarsOf(valueAt(variables, variableOf(name, variables))));
  })?.[0];
}

export function unmetCondition(when: Record<string, string[]>, variables: JsonObject): string | undefined {
  const name = failedCondition(when, variables);
  if (name === undefined) return undefined;
  const variable = variableOf(name, variables);
  const actual = valueAt(variables, variable);
  const found = actual === undefined ? 'has no value' : `is ${firstCharacters(JSON.stringify(actual), 200)}`;
  const wanted = when[name]?.map((value) => JSON.stringify(value)).join(' or ');
  return `${variable} ${found}, and it wants ${variable === name ? '' : 'one that invokes '}${wanted}`;
}

function variableOf(condition: string, { triggerType }: JsonObject): string {
  return condition === INVOKES && isAgentEvent(triggerType) ? 'command' : condition;
}

/** Holds if some value matches a plain pattern, or none is given, and no value matches a pattern that starts with `!`. */
function compile(
  name: string,
  patterns: string[],
  matcherOf = (pattern: string): Matcher => matcherFor(name, pattern),
): Test {
  const wanted = patterns.filter((pattern) => !pattern.startsWith('!')).map(matcherOf);
  const unwanted = patterns
    .filter((pattern) => pattern.startsWith('!'))
    .map((pattern) => matcherOf(pattern.slice(1)));
  return (values) =>
    (wanted.length === 0 || wanted.some((matches) => values.some(matches))) &&
    !unwanted.some((matches) => values.some(matches));
}

function compileForAgent(name: string, patterns: string[]): Test {
  if (name === INVOKES) return invocationTest(patterns);
  if (AGENT_TEXT.test(name))
    return compile(name, patterns, (pattern) => (pattern === '*' ? matcher(pattern) : textGlob(pattern)));
  const test = compile(name, patterns);
  // Each file of a patch is judged alone, or a guard on `!src/` would miss a patch that also changes a file in src/.
  return name === 'fileName' ? (files) => files.some((file) => test([file])) : test;
}

function matcherFor(name: string, pattern: string): Matcher {
  if (name === 'fileName') return matcher(pathGlob(pattern), true);
  if (name.startsWith('steps.') && pattern !== '*') return textGlob(pattern);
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

function matcher(pattern: string, isGlob = hasWildcard(pattern)): Matcher {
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
