import { hasCode } from '#contracts';
import type { SessionFields } from '#contracts';
import { listProcesses, stopProcesses, tagScope } from '#engine/worker';
import type { Attempt } from '#engine/worker';

/** The end of the tag of an agent's processes. The cause in the tag starts with the session's stream. */
export function agentLabel({ task, sessionId }: SessionFields): string {
  return `agent:${encodeURIComponent(task ?? sessionId)}`;
}

/** An earlier agent's worker or watcher has usually stopped it, but may be frozen, killed too, or not finished yet. */
export async function stopEarlierAgents(fields: SessionFields, attempt: Attempt): Promise<void> {
  const tags = new Set((await listProcesses()).flatMap(({ tag }) => tag ?? []));
  for (const tag of tags) {
    if (!tag.startsWith(tagScope(attempt.workspace)) || !tag.endsWith(`#${agentLabel(fields)}`)) continue;
    const [, sessionId = ''] = tag.split('/');
    if (sessionId === fields.sessionId || (await hasStopped(sessionId, attempt)))
      await stopProcesses({ hasTag: (each) => each === tag });
  }
}

async function hasStopped(sessionId: string, attempt: Attempt): Promise<boolean> {
  try {
    return (await attempt.api(({ sessions }) => sessions.get(sessionId))).status !== 'running';
  } catch (error) {
    // The session has been pruned, or is of another store.
    if (hasCode(error, 'not-found')) return false;
    throw error;
  }
}
