import { hasCode } from '#contracts';
import type { Hookline } from '#sdk';
import { setting } from '#workspace';
import type { Output } from '../output/output.js';
import { connectAsUser } from './command.js';

/** Whether a request failed because the workspace's own server is stopped, so that a person may open its store. */
export function isServerStopped(error: unknown): boolean {
  return hasCode(error, 'unavailable') && setting('URL') === undefined && setting('CAUSE') === undefined;
}

/** The workspace's server, or the error that says that it is stopped. */
async function reach(): Promise<{ hookline?: Hookline; unavailable?: unknown }> {
  try {
    const hookline = connectAsUser();
    // A server that was killed leaves its address behind. This request needs no service but the orchestrator.
    await hookline.events.list({ limit: 1 });
    return { hookline };
  } catch (unavailable) {
    if (!isServerStopped(unavailable)) throw unavailable;
    return { unavailable };
  }
}

export async function runningServer(): Promise<Hookline | undefined> {
  return (await reach()).hookline;
}

export async function withServer<Result>(
  work: (hookline: Hookline) => Promise<Result>,
  options: { writes: boolean; output: Output },
): Promise<Result> {
  const { hookline, unavailable } = await reach();
  if (hookline) return work(hookline);
  const { withTemporaryServer } = await import('../server/temporary-server.js');
  return withTemporaryServer(work, { ...options, unavailable });
}
