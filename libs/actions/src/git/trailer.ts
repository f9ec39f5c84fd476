import type { Attempt } from '#engine/worker';
import type { Git } from '#git';

/** The trailer names the execution and the action, so it is the same for every attempt. */
export function trailerOf({ key }: Attempt): string {
  return `Hookline-Cause: ${key}`;
}

export function withTrailer(message: string, attempt: Attempt): string {
  return `${message}\n\n${trailerOf(attempt)}`;
}

export async function earlierCommit(git: Git, attempt: Attempt): Promise<string | undefined> {
  if (attempt.number === 1) return undefined;
  const found = await git.ask('log', '-1', '--format=%H', `--grep=^${trailerOf(attempt)}$`, 'HEAD', '--');
  return found || undefined;
}
