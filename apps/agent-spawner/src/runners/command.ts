import { parseJsonObject } from '#contracts';
import { textAt, withoutCliOptions } from './adapter.js';
import type { RunnerAdapter } from './adapter.js';

/** EX_TEMPFAIL of sysexits.h. */
const AT_USAGE_LIMIT = 75;

/** Hookline cannot enforce permissions on an unknown program, so it only passes them in the environment. */
export const command: RunnerAdapter = {
  launch: ({ permissions, model, cliOptions, serversFile }) => ({
    args: [],
    env: {
      HOOKLINE_MCP_CONFIG: serversFile,
      HOOKLINE_PERMISSIONS: permissions,
      ...(model && { HOOKLINE_MODEL: model }),
    },
    warnings: withoutCliOptions('command', cliOptions),
  }),

  exited({ exitCode, stdout, stderr }, report) {
    if (exitCode !== AT_USAGE_LIMIT) return;
    const [retryAt] = [stdout, stderr].flatMap(
      (text) => textAt(parseJsonObject(text.trim().split('\n').at(-1) ?? ''), 'retryAt') ?? [],
    );
    report.usageLimit = { resetsAt: Date.parse(retryAt?.trim() ?? '') };
  },
};
