import { isInStream, isOnBoard, taskNamedIn } from '#contracts';
import type { Cause } from '#contracts';
import type { EventStore } from '#engine/store';
import { indirectOwner, ownerOf } from '../owner.js';
import type { Owner } from '../owner.js';
import { isAuthor } from '../session-facts.js';
import type { SessionStart } from '../session-facts.js';

export async function findOwner(
  store: EventStore,
  cause: Cause | undefined,
  start: SessionStart['data'],
): Promise<Owner | undefined> {
  const { owner, isDirect } = await nearestOwner(store, cause?.causationid);
  if (!isAuthor(start)) return isDirect ? owner : indirectOwner(owner);
  // A task's agent belongs to its task, unless a workflow itself has spawned it.
  return isDirect && owner && ('version' in owner || owner.subject === taskNamedIn(start))
    ? owner
    : undefined;
}

async function nearestOwner(
  store: EventStore,
  id: string | undefined,
  isDirect = true,
): Promise<{ owner?: Owner; isDirect: boolean }> {
  const event = id === undefined ? undefined : (await store.byIds([id])).get(id);
  if (!event) return { isDirect };
  if (isInStream(event, 'workflow') || isOnBoard(event)) return { owner: ownerOf(event), isDirect };
  if (isInStream(event, 'session') && event.type === 'session:created')
    return { owner: event.data.owner as Owner | undefined, isDirect };
  return nearestOwner(store, event.causationid, false);
}
