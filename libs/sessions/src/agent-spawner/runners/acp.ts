import type { RunnerAdapter } from './adapter.js';
import { withoutCliOptions } from './cli-options.js';

/** ACP has no code for a usage limit, so agents pass on their provider's status or words. */
const AT_LIMIT =
  /\b429\b|(rate|usage)[ _]?limit|hit your limit|quota.{0,20}(exceeded|exhausted)|(exceeded|exhausted).{0,40}quota/i;

export const acp: RunnerAdapter = {
  // Some agents take no stdio servers, some no others, and none a selection of a server's tools.
  usesRelay: true,
  forgetsStoppedTurn: true,
  launch: ({ args, cliOptions }) => ({ args, warnings: withoutCliOptions('acp', cliOptions) }),
  async talk(turn) {
    const { AcpDialogue } = await import('./acp-dialogue.js');
    return new AcpDialogue(turn);
  },
  finish(report) {
    if (AT_LIMIT.test(report.error ?? '')) report.usageLimit = {};
  },
};
