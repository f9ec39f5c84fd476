import type { z } from 'zod';
import { suggestion } from '#contracts';

const TYPE_WORDS: Partial<Record<string, string>> = {
  string: 'text',
  object: 'a mapping of keys and values',
  record: 'a mapping of keys and values',
  array: 'a list',
};

/** Keys that each belong at one level of a file, and so are more likely misplaced than misspelt. */
const ONE_LEVEL_KEYS = [
  'trigger',
  'when',
  'timing',
  'actions',
  'stages',
  'gate',
  'onEnter',
  'onExit',
  'roles',
  'runners',
];

const SYNONYMS = new Map([
  ['on', 'trigger'],
  ['event', 'trigger'],
  ['if', 'when'],
  ['steps', 'actions'],
]);

/** Except for an unknown key, the message is worded to follow the field's name. */
export function describeIssue(issue: z.core.$ZodRawIssue, alsoKnown: string[] = []): string | undefined {
  if (issue.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    const known = [...Object.keys((issue.inst as z.ZodObject).shape), ...alsoKnown];
    const others = issue.keys.length > 1 ? ` (also ${issue.keys.slice(1, 6).join(', ')})` : '';
    const isAstray = ONE_LEVEL_KEYS.includes(key) && !known.includes(key);
    const advice = isAstray
      ? `; check its indentation, as the keys here are: ${known.join(', ')}`
      : suggestion(known.find((each) => each === SYNONYMS.get(key)) ?? key, known);
    return `unknown key "${key}"${others}${advice}`;
  }
  if (issue.input === undefined) return 'is missing';
  if (issue.code === 'invalid_type') return `must be ${TYPE_WORDS[issue.expected] ?? issue.expected}`;
  if (issue.code === 'invalid_key') return issue.issues[0]?.message;
  if (issue.code === 'invalid_value' && typeof issue.input === 'string') {
    return `cannot be "${issue.input}"${suggestion(issue.input, issue.values.map(String))}`;
  }
  return undefined;
}
