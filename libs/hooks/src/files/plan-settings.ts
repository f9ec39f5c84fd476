import { z } from 'zod';
import { field } from '#actions';
import { isJsonObject, LANDING_STRATEGIES } from '#contracts';
import type { Landing } from '#contracts';
import { conditions } from './condition-checks.js';

const { count, duration, flag, keyword, list, mapping, word } = field;

const VERIFY_TIMEOUT_MS = 30 * 60_000;

/** What git allows in a branch's name, less a leading "-", which would be taken for an option. */
const BRANCH = /^(?![-/.])(?!.*(\.\.|\/[./]|@\{|\.lock(\/|$)|[/.]$))[^\p{Cc} ~^:?*[\\]+$/u;

export const autostart = z
  .preprocess(
    (value) => (isJsonObject(value) ? value : { limit: value }),
    mapping({ limit: count(0, 1000), when: conditions.default({}) }),
  )
  .meta({ type: ['object', 'integer'] });

const verifyCommand = z
  .preprocess(
    (value) => (isJsonObject(value) ? value : { command: value }),
    mapping({
      command: word,
      timeout: duration(1).default(VERIFY_TIMEOUT_MS),
      retry: count(0, 10).default(0),
    }),
  )
  .meta({ type: ['object', 'string'] });

const protectedPath = word
  .refine((pattern) => /[^!./]/.test(pattern), 'must name a path, such as migrations/')
  .refine((pattern) => !/(^!?|\/)\.\.(\/|$)/.test(pattern), 'must be inside the workspace')
  .refine(
    (pattern) => !/\\\w|\{.*,.*\}|^#/.test(pattern),
    'must be a pattern as in .gitignore, such as db/*.sql',
  );

const resolution = word.overwrite((text) => (/^(both|none)$/i.test(text) ? text.toLowerCase() : text));

export const landing = mapping({
  into: word.pipe(z.string().regex(BRANCH, "must be a branch's name")).default('main'),
  verify: list(verifyCommand)
    .refine((commands) => commands.length < 2 || !commands.some(isNone), 'cannot have "none" beside commands')
    .default([]),
  protect: list(protectedPath).optional(),
  resolve: z.record(z.string().trim().min(1), resolution).optional(),
  strategy: keyword(LANDING_STRATEGIES).default('merge'),
  batch: count(1, 100).default(4),
  push: flag.default(false),
  per: keyword(['task', 'chain']).optional(),
  via: keyword(['local', 'pull-request']).optional(),
}).transform((settings): Landing =>
  settings.verify.some(isNone) ? { ...settings, verify: [], allowsUntested: true } : settings,
);

function isNone({ command }: { command: string }): boolean {
  return command.toLowerCase() === 'none';
}
