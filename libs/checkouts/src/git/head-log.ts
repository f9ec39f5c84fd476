import { join } from 'node:path';
import { MIB } from '#contracts';
import { readLeftFile } from '#sandbox/host';

export interface HeadLog {
  /** The commit that HEAD last moved to. */
  latest?: string;
  made: Set<string>;
  /** Each branch that was left, or commit if HEAD was detached. */
  left: Set<string>;
}

const MAKES_COMMIT =
  /^(commit|cherry-pick|revert|am)\b|^(merge|pull|rebase)\b(?!.*(Fast-forward$|\((start|abort)\)))/;
const MAX_BYTES = 64 * MIB;

/** Reads the reflog of a checkout's own repository. */
export function headLogOf(top: string): HeadLog {
  const log: HeadLog = { made: new Set(), left: new Set() };
  const entries = readLeftFile(join(top, '.git/logs/HEAD'), MAX_BYTES) ?? '';
  for (const [, commit = '', action = ''] of entries.matchAll(/^[\da-f]+ ([\da-f]+) [^\t\n]*\t?(.*)$/gm)) {
    log.latest = commit;
    if (MAKES_COMMIT.test(action)) log.made.add(commit);
    const [, left] = /^checkout: moving from (\S+) to /.exec(action) ?? [];
    if (left !== undefined) log.left.add(left);
  }
  return log;
}
