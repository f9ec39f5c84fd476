import type { Git } from '#git';
import type { Attempt } from '#worker';

/** It names the execution and the action, whichever attempt writes it. */
export function trailerOf({ key }: Attempt): string {
  return `Hookline-Cause: ${key}`;
}

export function withTrailer(message: string, attempt: Attempt): string {
  return `${message}\n\n${trailerOf(attempt)}`;
}

/** The commit that an earlier attempt made. */
export async function earlierCommit(git: Git, attempt: Attempt): Promise<string | undefined> {
  if (attempt.number === 1) return undefined;
  const found = await git.ask('log', '-1', '--format=%H', `--grep=^${trailerOf(attempt)}$`, 'HEAD', '--');
  return found || undefined;
}
