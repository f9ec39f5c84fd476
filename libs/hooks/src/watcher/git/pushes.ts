import type { Git, Note } from '#git';

export interface Push {
  ref: string;
  object: string;
  /** In epoch seconds, where git has logged it. */
  time?: number;
}

const MAX_PUSHES = 1000;
const REMOTE_PATIENCE_MS = 30_000;

/** git has no hook for a push that has succeeded, but it logs one where it moves the remote-tracking branch. Oldest first. */
export async function loggedPushes(remote: string, git: Git): Promise<Required<Push>[]> {
  const log = await git.ask(
    ...['log', '--walk-reflogs', `--remotes=${remote}`, '--grep-reflog=^update by push'],
    ...[`--max-count=${MAX_PUSHES}`, '--date=unix', '--format=%H %gD'],
  );
  const entries = [...(log ?? '').matchAll(/^(\w+) (?:refs\/remotes\/)?(.+)@\{(\d+)\}$/gm)];
  return entries
    .map(([, object = '', ref = '', time]) => ({
      object,
      ref: `refs/heads/${ref.slice(remote.length + 1)}`,
      time: Number(time),
    }))
    .filter(({ ref }) => !['refs/heads/HEAD', 'refs/heads/'].includes(ref))
    .reverse();
}

/**
 * git logs no push of a tag, of a branch that is not fetched, or of any branch with `core.logAllRefUpdates` off, so the
 * remote is asked.
 */
export async function unloggedPushes({ argument: remote, updates }: Note, git: Git): Promise<Push[]> {
  const withoutLog = async (candidates: Push[]): Promise<Push[]> => {
    const found: Push[] = [];
    for (const push of candidates) {
      const tracking = push.ref.replace(/^refs\/heads\//, `refs/remotes/${remote}/`);
      const isBranch = tracking !== push.ref;
      if (
        isBranch
          ? (await git.ask('reflog', 'exists', tracking)) === undefined
          : push.ref.startsWith('refs/tags/')
      )
        found.push(push);
    }
    return found;
  };
  const wanted = await withoutLog(updates);
  const url = wanted.length > 0 && (await git.ask('remote', 'get-url', '--push', '--', remote));
  if (!url) return [];
  const listing = await git
    .until(AbortSignal.timeout(REMOTE_PATIENCE_MS))
    .ask('ls-remote', '--refs', '--', url, ...wanted.map(({ ref }) => ref))
    .catch(() => undefined);
  git.signal.throwIfAborted();
  const there = new Set(listing?.split('\n'));
  // A push that ended meanwhile has made its branch's log.
  return withoutLog(wanted.filter(({ ref, object }) => there.has(`${object}\t${ref}`)));
}
