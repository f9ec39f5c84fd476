import type { Git } from '#git';

export interface HeadLog {
  seen: Set<string>;
  made: Set<string>;
  /** Each branch that was checked out, or commit if HEAD was detached. */
  visited: Set<string>;
}

const MAKES_COMMIT =
  /^(commit|cherry-pick|revert|am)\b|^(merge|pull|rebase)\b(?!.*(Fast-forward$|\((start|abort)\)))/;

export async function headLogOf(inside: Git): Promise<HeadLog> {
  const log: HeadLog = { seen: new Set(), made: new Set(), visited: new Set() };
  const entries = (await inside.ask('log', '--walk-reflogs', '--format=%H %gs', 'HEAD', '--')) ?? '';
  for (const [, commit = '', action = ''] of entries.matchAll(/^(\w+) (.*)$/gm)) {
    log.seen.add(commit);
    if (MAKES_COMMIT.test(action)) log.made.add(commit);
    const [, left] = /^checkout: moving from (\S+) to /.exec(action) ?? [];
    if (left !== undefined) log.visited.add(left);
  }
  const current = await inside.branch();
  if (current !== undefined) log.visited.add(current);
  return log;
}
