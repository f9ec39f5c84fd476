import type { Git } from '#git';

/**
 * A checkout has no signing key. This makes again, with the user's signature, the commits of `made` that lead to `head`
 * and that none of `known` holds. Returns each new commit by the one that it replaces.
 */
export async function signCommits(
  main: Git,
  head: string,
  { made, known }: { made: ReadonlySet<string>; known: string[] },
): Promise<Map<string, string>> {
  const signed = new Map<string, string>();
  const walk = ['rev-list', '--reverse', '--topo-order', '--ignore-missing', head, '--not', ...known];
  for (const commit of await main.lines(...walk)) {
    const raw = await main.run('cat-file', 'commit', commit);
    const [header = ''] = raw.split('\n\n', 1);
    const parents = Array.from(header.matchAll(/^parent (\w+)$/gm), ([, parent = '']) => parent);
    const isUnsigned = made.has(commit) && !/^gpgsig/m.test(header);
    if (!isUnsigned && !parents.some((parent) => signed.has(parent))) continue;
    const [, name = '', email = '', date = ''] = /^author (.*) <(.*)> (.*)$/m.exec(header) ?? [];
    const twin = await main
      .withEnv({ GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: `@${date}` })
      .pipe(
        { input: `${raw.slice(header.length + 2)}\n` },
        ...[
          'commit-tree',
          '--gpg-sign',
          ...parents.flatMap((parent) => ['-p', signed.get(parent) ?? parent]),
        ],
        `${commit}^{tree}`,
      );
    signed.set(commit, twin);
  }
  return signed;
}
