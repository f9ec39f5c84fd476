import { hasCode } from '#contracts';
import type { Hookline } from '#sdk';
import { setting } from '#workspace';
import type { Output } from '../output/output.js';
import { connectAsUser } from './command.js';

/** Whether a request failed because the workspace's own server is stopped, so that a person may open its store. */
export function isServerStopped(error: unknown): boolean {
  return hasCode(error, 'unavailable') && setting('URL') === undefined && setting('CAUSE') === undefined;
}

export async function withServer<Result>(
  work: (hookline: Hookline) => Promise<Result>,
  options: { writes: boolean; output: Output },
): Promise<Result> {
  let hookline: Hookline;
  try {
    hookline = connectAsUser();
    // A server that was killed leaves its address behind. This request needs no service but the orchestrator.
    await hookline.events.list({ limit: 1 });
  } catch (unavailable) {
    if (!isServerStopped(unavailable)) throw unavailable;
    const { withTemporaryServer } = await import('../server/temporary-server.js');
    return withTemporaryServer(work, { ...options, unavailable });
  }
  return work(hookline);
}
