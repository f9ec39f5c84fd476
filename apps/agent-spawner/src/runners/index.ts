import type { Runner } from '#contracts';
import { withoutCliOptions } from './adapter.js';
import type { RunnerAdapter } from './adapter.js';
import { claude } from './claude.js';
import { codex } from './codex.js';
import { copilot } from './copilot.js';

/** Hookline cannot enforce permissions on an unknown program, so it only passes them in the environment. */
const command: RunnerAdapter = {
  launch: ({ permissions, model, cliOptions, serversFile }) => ({
    args: [],
    env: {
      HOOKLINE_MCP_CONFIG: serversFile,
      HOOKLINE_PERMISSIONS: permissions,
      ...(model && { HOOKLINE_MODEL: model }),
    },
    warnings: withoutCliOptions('command', cliOptions),
  }),
};

export const ADAPTERS: Record<Runner['type'], RunnerAdapter> = { claude, copilot, codex, command };
