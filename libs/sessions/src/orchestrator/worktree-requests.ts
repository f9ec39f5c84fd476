import { causedByEvent, wantsWorktree, WORKTREE_REQUESTED } from '#contracts';
import type { Cause, Config, HooklineEvent } from '#contracts';
import { SOURCE } from '#engine/commands';
import { Reacts } from '#engine/reactor';
import type { Reactor } from '#engine/reactor';
import { draft, EventStore } from '#engine/store';
import { CurrentDefinitions } from '#hooks/orchestrator';
import type { SessionStart } from '../session-facts.js';
import { openSessionStarts } from './session-lookups.js';

/** Must be called before a session that wants a worktree is created. */
export async function requestWorktree(
  store: EventStore,
  config: Config,
  { subject = '', data }: Pick<SessionStart, 'subject' | 'data'>,
  cause: Cause | undefined,
): Promise<void> {
  if (data.taskId === undefined || !wantsWorktree(config, data)) return;
  const { events } = await store.read({ type: WORKTREE_REQUESTED, subject, limit: 1 });
  if (events.length > 0) return;
  const origin = { source: SOURCE, time: new Date().toISOString(), cause };
  await store.append({ events: [draft({ type: WORKTREE_REQUESTED, subject, data: {} }, origin)] });
}

/**
 * Requests the worktrees that no route has: for a session that was created before its role wanted one, by an earlier
 * release, or as a retry.
 */
@Reacts({ name: 'the request of worktrees' })
export class WorktreeRequests implements Reactor {
  constructor(
    private readonly store: EventStore,
    private readonly definitions: CurrentDefinitions,
  ) {}

  notice({ type, data }: HooklineEvent): boolean {
    return type === 'hook:configured' || (type === 'session:created' && data.retryOf !== undefined);
  }

  async pass(): Promise<undefined> {
    const { config } = await this.definitions.read();
    for (const start of await openSessionStarts(this.store))
      await requestWorktree(this.store, config, start, causedByEvent(start));
  }
}
