import { idInStream, isInStream, isOnBoard, parseTaskName, streamName, streamOfTask } from '#contracts';
import type { Action, Fact, HooklineEvent, WorkflowStatus } from '#contracts';
import { isChainFact, isMerge, isTaskFact } from '#tasks';
import type { Board, BoardFact } from '#tasks';

/**
 * The work that a session or an execution serves, and with which it stops. `version` is the place, in the workflow's
 * stream, of the event that it answers.
 */
export type Owner =
  | { of: 'task' | 'chain'; subject: string }
  | { of: 'stage' | 'workflow'; subject: string; version: number };

/** `droppedAt` and `gateOpenedAt` are the versions at which the workflow last ended the turn of its agents. */
type OwningWorkflow = { id: string; status: WorkflowStatus; droppedAt?: number; gateOpenedAt?: number };

/** Work that answers a cancellation is not stopped by that cancellation. */
export function ownerOf(event: HooklineEvent): Owner | undefined {
  const { type, subject = '', streamversion: version = 0 } = event;
  if (isInStream(event, 'workflow')) {
    const of = type === 'hook:requested' || type === 'stage:entered' ? 'stage' : 'workflow';
    return { of, subject: idInStream(event), version };
  }
  if (!isOnBoard(event)) return undefined;
  const fact = event as Fact as BoardFact;
  if (isTaskFact(fact)) return fact.data.task.status === 'cancelled' ? undefined : { of: 'task', subject };
  return isChainFact(fact) ? { of: 'chain', subject } : undefined;
}

/** No gate waits for work that follows only by way of further events, so that work outlasts a stage. */
export function indirectOwner(owner: Owner | undefined): Owner | undefined {
  return owner && 'version' in owner ? { ...owner, of: 'workflow' } : undefined;
}

/** A workspace's hook runs whatever has happened since, unless it would merge for a workflow. */
export function executionOwner(
  event: HooklineEvent,
  actions: Action[],
  isCarried: boolean,
): Owner | undefined {
  if (isCarried) return ownerOf(event);
  return actions.some(isMerge) ? indirectOwner(ownerOf(event)) : undefined;
}

export function streamOfOwner({ of, subject }: Owner): string {
  return of === 'task' ? streamOfTask(subject) : streamName(of === 'chain' ? of : 'workflow', subject);
}

export function whyOwnerEnded(
  owner: Owner,
  { board, workflow }: { board?: Board; workflow?: OwningWorkflow },
): string | undefined {
  if (!('version' in owner)) {
    const now =
      owner.of === 'task' ? board?.tasks.get(parseTaskName(owner.subject).taskId)?.task : board?.chain;
    return now?.status === 'cancelled' ? `its ${owner.of} was cancelled` : undefined;
  }
  if (!workflow) return undefined;
  const { id, status, droppedAt = 0, gateOpenedAt = 0 } = workflow;
  if (owner.version < droppedAt)
    return `workflow ${id} was ${status === 'cancelled' || status === 'discarded' ? status : 'sent back'}`;
  return owner.of === 'stage' && owner.version < gateOpenedAt ? `workflow ${id} has moved on` : undefined;
}
