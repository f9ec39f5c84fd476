import { HooklineError } from '#contracts';
import type { AttachedHooks, JsonObject } from '#contracts';
import type { Chain } from './api/views.js';
import { chainStatus, findChain, isChainComplete, subjectOf, tasksOf } from './board.js';
import type { Board, ChainData, ChainFact, Transition } from './board.js';
import { isOnChainBranch } from './chain-branch.js';
import { nextTask } from './dependencies.js';
import type { OtherTasks } from './dependencies.js';

export interface NewChain<Hooks = AttachedHooks> {
  id: string;
  title?: string;
  requestId?: string;
  workflowId?: string;
  dependsOn?: string[];
  metadata?: JsonObject;
  hooks?: Hooks;
}

export function addChain(board: Board, input: NewChain & { imported?: true }, now: string): ChainFact[] {
  const { id, title = id, requestId, workflowId, dependsOn = [], metadata = {}, hooks, imported } = input;
  if (board.chain) throw new HooklineError('already-exists', `chain ${id} already exists`);
  const chain: Chain = {
    id,
    title,
    requestId,
    workflowId,
    dependsOn,
    metadata,
    status: 'backlog',
    createdAt: now,
  };
  return [{ type: 'chain:created', subject: id, data: { ...chainData(chain), attached: hooks, imported } }];
}

export function startOfNextTask(board: Board, id: string, reason?: string, others?: OtherTasks): Transition {
  const { status } = findChain(board, id);
  // When every task has an open dependency, the start of the first is refused, and names it.
  const next = nextTask(board, others) ?? tasksOf(board).find((task) => task.status === 'todo');
  const rest = tasksOf(board).flatMap((task) => (isOnChainBranch(task) ? [] : task.status));
  if (chainStatus(rest) === 'todo' && next)
    return { of: 'task', subject: subjectOf(next), verb: 'start', reason };
  const cause =
    board.tasks.size === 0
      ? `it has no tasks; add one with "hookline task add ${id}/ID"`
      : status === 'backlog'
        ? 'its unfinished tasks are in the backlog; use "hookline task ready"'
        : `it is ${status}; "hookline chain show ${id}" shows its tasks`;
  throw new HooklineError('transition-refused', `cannot start chain ${id}: ${cause}`, {
    chainStatus: status,
  });
}

/** A rejection can be overruled; an approval stands until a task is reopened. */
export function reviewChain(
  board: Board,
  { subject, verb, reason }: Extract<Transition, { of: 'chain' }>,
): ChainFact[] {
  const chain = findChain(board, subject);
  const review = verb === 'approve' ? 'approved' : 'rejected';
  const obstacle =
    chain.status !== 'done'
      ? `it is ${chain.status}, and not all of its tasks are done`
      : chain.review === 'approved' || chain.review === review
        ? `it is already ${chain.review}`
        : undefined;
  if (obstacle !== undefined) {
    throw new HooklineError('transition-refused', `cannot ${verb} chain ${subject}: ${obstacle}`, {
      chainStatus: chain.status,
    });
  }
  return [chainFact(board, `chain:${review}`, { ...chain, review }, reason)];
}

/** Gates and dependent chains have acted on a chain's completion, so it takes new tasks only after it is rejected. */
export function refuseIfComplete({ chain }: Board): void {
  if (!chain || !isChainComplete(chain)) return;
  const advice =
    chain.review === 'approved'
      ? 'add the task to a new chain'
      : `"hookline chain reject ${chain.id}" opens it for more tasks`;
  throw new HooklineError(
    'transition-refused',
    `chain ${chain.id} is ${chain.review ?? 'complete'}; ${advice}`,
  );
}

export function chainData(chain: Chain): ChainData {
  return { chainId: chain.id, requestId: chain.requestId, workflowId: chain.workflowId, chain };
}

export function chainFact(board: Board, type: ChainFact['type'], chain: Chain, reason?: string): ChainFact {
  const hook = board.hooks[type];
  return { type, subject: chain.id, data: { ...chainData(chain), reason, hooks: hook && [hook] } };
}
