import { posix } from 'node:path';
import { z } from 'zod';
import { field } from '#actions';
import {
  agentAdvice,
  canonicalRole,
  DEFAULT_CONFIG,
  DEFAULT_ROLE,
  findAgent,
  isJsonObject,
  PERMISSIONS,
  PROVIDERS,
  suggestion,
  isVendor,
  RUNNER_TYPES,
} from '#contracts';
import type { Config, LocalAgent, Role, Runner } from '#contracts';
import { age } from '#contracts/retention';
import { sandboxChoice, variableGlob } from '#contracts/sandbox-fields';
import { mcpServer } from '#mcp/server-entry';
import { agentHooks } from './agent-hook-settings.js';
import { checkConditions } from './condition-checks.js';
import { checkPath } from './path-checks.js';
import { autostart, landing } from './plan-settings.js';
import type { Path, SourceFile } from './source-file.js';
import { checkTemplates } from './template-checks.js';

const {
  amount,
  count,
  duration,
  environment,
  flag,
  keyword,
  list,
  mapping,
  name,
  repository,
  text,
  variableName,
  word,
} = field;

const runnerName = word.transform((value) => value.toLowerCase());
const args = z.array(text.nullable()).transform((items) => items.filter((item) => item !== null));

const variableGlobs = list(variableGlob);

const role = mapping({
  runner: runnerName.optional(),
  agent: word.optional(),
  model: word.optional(),
  prompt: text.optional(),
  permissions: keyword(PERMISSIONS).optional(),
  allowTools: list(word).default([]),
  args: args.default([]),
  worktree: flag.optional(),
  timeout: duration(1).default(DEFAULT_ROLE.timeout),
  stallTimeout: duration(1).optional(),
  retry: count(0, 100).optional(),
  fallback: runnerName.optional(),
  inheritEnv: variableGlobs.optional(),
  sandbox: sandboxChoice.optional(),
  allowCommands: list(word).optional(),
}).transform(({ permissions, ...rest }): Role => ({
  ...rest,
  permissions: permissions ?? DEFAULT_ROLE.permissions,
  ...(permissions === 'read' && { isReadOnly: true }),
}));

const runner = mapping({
  type: keyword(RUNNER_TYPES).optional(),
  command: z
    .preprocess(
      (value) => (typeof value === 'string' ? ['/bin/sh', '-c', `${value.trim()} "$@"`, 'sh'] : value),
      args,
    )
    .refine((words) => words.length > 0, 'must name a program')
    .meta({ type: ['array', 'string'] })
    .optional(),
  env: environment.default({}),
  requireGuards: flag.optional(),
});

const model = mapping({
  provider: keyword(PROVIDERS),
  model: word.optional(),
  baseUrl: word.optional(),
  apiKey: word
    .refine(
      (value) => /\{\{|\$\{/.test(value),
      'would be kept in the history; write "{{secrets.NAME}}", and list NAME under "secrets"',
    )
    .optional(),
}).refine(({ provider, baseUrl }) => provider !== 'openai-compatible' || baseUrl !== undefined, {
  path: ['baseUrl'],
  error: 'is missing',
});

const insideWorkspace = word.refine(
  (path) => !/^\/|(^|\/)\.\.(\/|$)/.test(path),
  'must be inside the workspace',
);
const setup = z
  .preprocess(
    (value) => (isJsonObject(value) ? value : { command: value }),
    mapping({ command: word, inputs: list(insideWorkspace).optional() }),
  )
  .meta({ type: ['object', 'string'] });
const keptFor = age.refine((milliseconds) => milliseconds >= 1000, 'must be at least 1s').optional();
const { limits, watch } = DEFAULT_CONFIG;

export const config = mapping({
  defaultRunner: runnerName.optional(),
  roles: z.record(word.pipe(name).transform(canonicalRole), role).default({}),
  runners: z.record(runnerName.pipe(name), runner).default({}),
  worktree: mapping({
    root: word
      .refine((path) => !/\{\{|\$|\0/.test(path), 'must be a plain path, with no template or variable')
      .refine((path) => !/^~[^/]/.test(path), 'can start with "~/", but not with another user\'s home')
      .optional(),
    setup: setup.optional(),
    teardown: word.optional(),
    copy: list(insideWorkspace).default([]),
    send: list(insideWorkspace).optional(),
  })
    .transform(({ setup, ...settings }): Config['worktree'] => ({
      ...settings,
      setup: setup?.command,
      inputs: setup?.inputs,
    }))
    .default(DEFAULT_CONFIG.worktree),
  autostart: autostart.optional(),
  landing: landing.optional(),
  retention: mapping({ executions: keptFor, transcripts: keptFor }).optional(),
  agentHooks: agentHooks.optional(),
  mcpServers: z.record(word, mcpServer).default({}),
  models: z.record(word, model).default({}),
  watch: z
    .preprocess(
      (value) => (isJsonObject(value) ? value : { paths: value }),
      mapping({
        paths: list(
          word.refine((path) => !/(^|\/)\.\.(\/|$)/.test(path), 'must be inside the workspace'),
        ).default([]),
        specs: insideWorkspace.transform((path) => posix.normalize(`${path}/.`)).default(watch.specs),
        settle: duration(10).default(watch.settle),
      }),
    )
    .meta({ type: ['object', 'array', 'string'] })
    .default(watch),
  github: mapping({
    baseUrl: word
      .pipe(z.url({ protocol: /^https?$/, error: 'must be a URL such as https://HOST/api/v3' }))
      .optional(),
    repository: word.pipe(repository).optional(),
    issues: mapping({
      label: word.refine((label) => !label.includes(','), 'must be one label, with no comma'),
    }).optional(),
    poll: duration(1000).optional(),
  }).default({}),
  externalEvents: list(word).optional(),
  inheritEnv: variableGlobs.optional(),
  sandbox: sandboxChoice.optional(),
  secrets: list(variableName).default([]),
  limits: mapping({
    repeats: count(1, 1000).default(limits.repeats),
    executions: count(1, 100_000).default(limits.executions),
    rejections: count(1, 1000).default(limits.rejections),
    agentStarts: count(1, 100_000).default(limits.agentStarts),
    agentCost: amount(0.01, 1_000_000).optional(),
    dailyCost: amount(0.01, 1_000_000).optional(),
    mcpCalls: count(1, 1000).default(limits.mcpCalls),
  }).default(limits),
});

export function readConfig(file: SourceFile, agents: LocalAgent[]): Config | undefined {
  const parsed = file.isBroken ? undefined : file.check(config, file.content, []);
  if (!parsed) return undefined;
  const scope = { secrets: parsed.secrets, steps: [], isDataKnown: false };

  const runners: Record<string, Runner> = { ...DEFAULT_CONFIG.runners };
  for (const [key, written] of Object.entries(parsed.runners)) {
    const { command, env, requireGuards, type = isVendor(key) ? key : 'command' } = written;
    if (!command && !isVendor(type)) file.error(['runners', key], '"command" is missing');
    checkTemplates(file, env, ['runners', key, 'env'], scope);
    runners[key] = { type, command: command ?? [type], env, requireGuards };
  }

  const checkRunner = (given: string | undefined, path: Path): void => {
    if (given === undefined || Object.hasOwn(runners, given)) return;
    file.error(path, `unknown runner "${given}"${suggestion(given, Object.keys(runners))}`);
  };
  for (const key of ['paths', 'specs'] as const) checkPath(file, parsed.watch[key], ['watch', key]);
  for (const key of ['root', 'copy', 'send'] as const)
    checkPath(file, parsed.worktree[key], ['worktree', key]);
  checkPath(file, parsed.worktree.inputs, ['worktree', 'setup', 'inputs']);
  checkRunner(parsed.defaultRunner, ['defaultRunner']);
  for (const [key, { runner, fallback, prompt, agent }] of Object.entries(parsed.roles)) {
    checkRunner(runner, ['roles', key, 'runner']);
    checkRunner(fallback, ['roles', key, 'fallback']);
    checkTemplates(file, prompt, ['roles', key, 'prompt'], scope);
    if (agent !== undefined && !findAgent(agents, agent)) {
      file.warn(['roles', key, 'agent'], `its sessions will fail: ${agentAdvice(agents, agent)}`);
    }
  }
  for (const key of ['mcpServers', 'models', 'worktree'] as const)
    checkTemplates(file, parsed[key], [key], scope);
  checkConditions(file, parsed.autostart?.when ?? {}, ['autostart', 'when'], true);
  checkTemplates(file, parsed.landing?.verify, ['landing', 'verify'], scope);
  const worktree = { ...parsed.worktree, base: parsed.landing?.into };
  return file.isBroken ? undefined : { ...parsed, runners, worktree };
}
