import { parseJsonObject } from '#contracts';
import { serversFile } from './adapter.js';
import type { RunnerAdapter } from './adapter.js';
import { withoutCliOptions } from './cli-options.js';
import { textAt } from './events.js';

/** EX_TEMPFAIL of sysexits.h. */
const AT_USAGE_LIMIT = 75;

/** Hookline cannot enforce permissions on an unknown program, so it only passes them in the environment. */
export const command: RunnerAdapter = {
  launch(options) {
    const { args, permissions, model, cliOptions } = options;
    const [file, servers] = serversFile(options, (server, tools) => ({ ...server, tools, alwaysLoad: true }));
    return {
      args,
      env: {
        HOOKLINE_MCP_CONFIG: file,
        HOOKLINE_PERMISSIONS: permissions,
        ...(model && { HOOKLINE_MODEL: model }),
      },
      files: { [file]: servers },
      warnings: withoutCliOptions('command', cliOptions),
    };
  },

  finish(report, _options, { exitCode, stdout, stderr }) {
    if (exitCode !== AT_USAGE_LIMIT) return;
    const [retryAt] = [stdout, stderr].flatMap(
      (text) => textAt(parseJsonObject(text.trim().split('\n').at(-1) ?? ''), 'retryAt') ?? [],
    );
    report.signs.code = 'usage_limit_reached';
    report.resetsAt = Date.parse(retryAt?.trim() ?? '');
  },
};
