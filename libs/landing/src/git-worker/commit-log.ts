import type { Git } from '#git';

export interface LoggedCommit {
  hash: string;
  parent?: string;
  message: string;
  /** By path, the object before and after. */
  changes: Map<string, { from: string; to: string }>;
}

export async function readCommits(git: Git, ...selection: string[]): Promise<LoggedCommit[]> {
  const form = ['-z', '--raw', '--no-abbrev', '--no-renames', '--no-relative', '--diff-merges=first-parent'];
  const fields = (await git.run('log', ...form, '--format=%H %P%n%B', ...selection, '--'))
    .split('\0')
    .values();
  const commits: LoggedCommit[] = [];
  for (const field of fields) {
    const [, from, to] = /^\n?:\d+ \d+ (\w+) (\w+) /.exec(field) ?? [];
    const [, hash, parent, message = ''] = /^(\w+) (\w+)?.*\n([^]*)/.exec(field) ?? [];
    if (from && to) commits.at(-1)?.changes.set(fields.next().value ?? '', { from, to });
    else if (hash) commits.push({ hash, parent, message, changes: new Map() });
  }
  return commits;
}
