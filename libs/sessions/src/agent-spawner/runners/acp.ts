import type { RunnerAdapter } from './adapter.js';
import { withoutCliOptions } from './cli-options.js';

export const acp: RunnerAdapter = {
  // Some agents take no stdio servers, some no others, and none a selection of a server's tools.
  usesRelay: true,
  forgetsStoppedTurn: true,
  launch: ({ args, cliOptions }) => ({ args, warnings: withoutCliOptions('acp', cliOptions) }),
  async talk(turn) {
    const { AcpDialogue } = await import('./acp-dialogue.js');
    return new AcpDialogue(turn);
  },
};
