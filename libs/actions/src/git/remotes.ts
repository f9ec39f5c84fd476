import { suggestion } from '#contracts';
import { fixedForRemote, tipOf } from '#git';
import type { Git } from '#git';

/** The remote must be one of the repository's, never a URL. */
export async function remoteFor(
  git: Git,
  asked: string | undefined,
  branch: string | undefined,
  use: 'push' | 'upstream',
): Promise<string> {
  const own =
    branch && (await git.run('for-each-ref', `--format=%(${use}:remotename)`, `refs/heads/${branch}`));
  const name = asked ?? (own && own !== '.' ? own : 'origin');
  const known = await git.lines('remote');
  if (known.includes(name)) return name;
  throw new Error(
    `there is no remote "${name}"${suggestion(name, known) || '; add one with "git remote add"'}`,
  );
}

/** Pushes to the remote's branch of the same name, never by force. Default `commit`: the branch's tip. */
export async function pushBranch(
  git: Git,
  branch: string,
  asked: string | undefined,
  commit?: string,
): Promise<string> {
  const remote = await remoteFor(git, asked, branch, 'push');
  const source = commit === (await tipOf(git, branch)) ? undefined : commit;
  const tracks = (await git.ask('config', `branch.${branch}.remote`)) !== undefined;
  await pushRef(git, remote, `refs/heads/${branch}`, { source, options: tracks ? [] : ['--set-upstream'] });
  return remote;
}

/** Names both ends of the refspec, so that no `remote.NAME.push` setting sends the commit elsewhere. */
export async function pushRef(
  git: Git,
  remote: string,
  ref: string,
  { options = [], source = ref }: { options?: string[]; source?: string } = {},
): Promise<void> {
  await git.with(fixedForRemote(remote)).run('push', '--quiet', ...options, '--', remote, `${source}:${ref}`);
}

export async function fetchBranch(
  git: Git,
  local: string,
  asked: { remote?: string; name?: string },
): Promise<{ source: string; commit: string }> {
  const remote = await remoteFor(git, asked.remote, local, 'upstream');
  const tracked = (await git.ask('config', `branch.${local}.merge`))?.replace(/^refs\/heads\//, '');
  const name = asked.name ?? tracked ?? local;
  // Not FETCH_HEAD, which an editor's own fetch may overwrite at any moment.
  const ref = `refs/remotes/${remote}/${name}`;
  await git
    .with(fixedForRemote(remote))
    .run(
      'fetch',
      '--quiet',
      '--refmap=',
      '--no-write-fetch-head',
      '--',
      remote,
      `+refs/heads/${name}:${ref}`,
    );
  return { source: `${remote}/${name}`, commit: await git.run('rev-parse', '--verify', ref) };
}
