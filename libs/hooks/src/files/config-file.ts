import { z } from 'zod';
import { field } from '#actions';
import { canonicalRole, DEFAULT_CONFIG, DEFAULT_ROLE, suggestion } from '#contracts';
import type { Config } from '#contracts';
import type { Path, SourceFile } from './source-file.js';
import { checkTemplates } from './template-checks.js';

const { count, duration, environment, keyword, list, mapping, name, text, variableName, word } = field;

const runnerName = word.transform((value) => value.toLowerCase());
/** Unlike other lists, arguments may be empty strings. */
const args = z.array(text.nullable()).transform((items) => items.filter((item) => item !== null));

const role = mapping({
  runner: runnerName.optional(),
  prompt: text.optional(),
  args: args.default([]),
  timeout: duration(1).default(DEFAULT_ROLE.timeout),
});

const runner = mapping({
  type: keyword(['command']).default('command'),
  command: z
    .preprocess(
      (value) => (typeof value === 'string' ? ['/bin/sh', '-c', `${value.trim()} "$@"`, 'sh'] : value),
      args,
    )
    .refine((words) => words.length > 0, 'must name a program')
    .meta({ type: ['array', 'string'] }),
  env: environment.default({}),
});

export const config = mapping({
  defaultRunner: runnerName.optional(),
  roles: z.record(word.pipe(name).transform(canonicalRole), role).default({}),
  runners: z.record(runnerName.pipe(name), runner).default({}),
  secrets: list(variableName).default([]),
  limits: mapping({
    repeats: count(1, 1000).default(DEFAULT_CONFIG.limits.repeats),
    executions: count(1, 100_000).default(DEFAULT_CONFIG.limits.executions),
    rejections: count(1, 1000).default(DEFAULT_CONFIG.limits.rejections),
  }).default(DEFAULT_CONFIG.limits),
});

export function readConfig(file: SourceFile): Config | undefined {
  const parsed = file.isBroken ? undefined : file.check(config, file.content, []);
  if (!parsed) return undefined;

  const runners = Object.keys(parsed.runners);
  const checkRunner = (given: string | undefined, path: Path): void => {
    if (given === undefined || runners.includes(given)) return;
    file.error(
      path,
      `unknown runner "${given}"${suggestion(given, runners) || '; define it under "runners"'}`,
    );
  };
  const scope = { secrets: parsed.secrets, steps: [], isDataKnown: false };
  checkRunner(parsed.defaultRunner, ['defaultRunner']);
  for (const [key, { runner, prompt }] of Object.entries(parsed.roles)) {
    checkRunner(runner, ['roles', key, 'runner']);
    checkTemplates(file, prompt, ['roles', key, 'prompt'], scope);
  }
  for (const [key, { env }] of Object.entries(parsed.runners))
    checkTemplates(file, env, ['runners', key, 'env'], scope);
  return file.isBroken ? undefined : parsed;
}
