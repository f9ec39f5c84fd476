import { z } from 'zod';
import type { JsonObject } from '#contracts';
import { amount, blankable, count, flag, list, mapping, word } from '#contracts/fields';

export const CLI_OPTIONS = {
  switches: [
    ...[
      'allowAll',
      'allowAllPaths',
      'allowAllTools',
      'allowAllUrls',
      'disallowTempDir',
      'enableAllGithubMcpTools',
    ],
    ...['disableBuiltinMcps', 'noAskUser', 'noCustomInstructions', 'silent', 'noColor'],
    ...['plainDiff', 'screenReader', 'continue', 'shareGist', 'banner', 'noAutoUpdate'],
  ],
  lists: [
    ...[
      'addDir',
      'addGithubMcpTool',
      'addGithubMcpToolset',
      'additionalMcpConfig',
      'disableMcpServer',
      'allowTool',
    ],
    ...['availableTools', 'excludedTools', 'denyTool', 'allowUrl', 'denyUrl'],
  ],
  values: ['agent', 'modelId', 'logDir', 'configDir', 'stream', 'logLevel', 'resume', 'share'],
  /** Options that are accepted and ignored, since no agent CLI has a flag for them. */
  idle: ['temperature', 'maxTokens'],
};

const each = (names: string[], schema: z.ZodType): z.ZodRawShape =>
  Object.fromEntries(names.map((name) => [name, schema]));

export const cliOptions = mapping({
  ...each(CLI_OPTIONS.switches, flag.optional()),
  ...each(CLI_OPTIONS.lists, list(word).optional()),
  ...each(CLI_OPTIONS.values, blankable(z.union([z.boolean(), word]))),
  temperature: amount(0, 2).optional(),
  maxTokens: count(1, 10_000_000).optional(),
}) as z.ZodType<JsonObject>;

/** A stored hook or session may have an option that has since been retired, which Copilot would refuse. */
export function currentCliOptions(options: JsonObject): JsonObject {
  const names = Object.values(CLI_OPTIONS).flat();
  return Object.fromEntries(Object.entries(options).filter(([name]) => names.includes(name)));
}
