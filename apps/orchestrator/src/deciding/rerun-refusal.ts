import { asHookRequest, isAgentEvent, LANDING_ACTION, taskNamedIn } from '#contracts';
import type { Action, Chain, Fact, Task, TaskStatus } from '#contracts';
import { currentStage, isComplete, isMerge, isOver, subjectOf } from '#lifecycle';
import type { Board, GuardedTransition, WorkflowState } from '#lifecycle';

/** Actions that a person asks to have run for an earlier event: by a retry, a replay or `hooks run`. */
export interface Rerun {
  /** The event as its hooks see it. */
  trigger: Fact & { time: string };
  /** Those that are left to run. */
  actions: Action[];
  /** The board of the task or chain that the trigger names, as it is now. */
  board?: Board;
}

export interface Retry extends Rerun {
  /** The event that the execution answers. */
  event: Fact;
  /** The workflow of which the execution is a step, as it is now. */
  workflow?: WorkflowState;
}

const PROGRESS: TaskStatus[] = ['backlog', 'todo', 'in-progress', 'in-review', 'landing', 'done'];

/** Why an execution must not be retried, and what to do instead. */
export function retryRefusal(retry: Retry): string | undefined {
  const request = asHookRequest(retry.event)?.data;
  if (request?.guarding) {
    if (isAgentEvent(request.trigger.type))
      return "it is a guard, which runs only for an agent's call that waits for it";
    const { of, verb, subject } = (request.guarding as GuardedTransition).move;
    return `it is a guard, which runs only for a transition that is being asked for; ask again with "hookline ${of} ${verb === 'land' ? 'retry' : verb} ${subject}"`;
  }
  if (retry.actions.some(({ type }) => type === LANDING_ACTION))
    return 'it is a step of the merge queue, which tries again by itself; "hookline task retry" has it try a task now';
  return request && retry.workflow ? stepRefusal(retry.workflow, request.number) : mergeRefusal(retry);
}

/** Why a hook must not be run by hand or in a replay. A guard may be tried in this way, unless it merges. */
export function runRefusal(run: Rerun & { isGuard: boolean }): string | undefined {
  return run.isGuard && run.actions.some(isMerge)
    ? 'it is a guard that merges, so it runs only for a transition that is being asked for; ask for that transition'
    : mergeRefusal(run);
}

function stepRefusal(workflow: WorkflowState, requestNumber: number): string | undefined {
  const { id, status, run } = workflow;
  if (isOver(workflow))
    return `workflow ${id} is ${status}, and runs no more steps; start another with "hookline workflow start"`;
  if (run?.number === requestNumber) return undefined;
  return `workflow ${id} has moved on from that step, and is in stage ${currentStage(workflow).name}; "hookline workflow show ${id}" says what it waits for`;
}

function mergeRefusal({ trigger, actions, board }: Rerun): string | undefined {
  if (!board || !actions.some(isMerge)) return undefined;
  const { taskId, chain } = trigger.data as { taskId?: string; chain?: Chain };
  if (taskNamedIn(trigger.data) === undefined) {
    return board.chain && isComplete(chain) && !isComplete(board.chain)
      ? `it would merge chain ${board.chain.id}, which has been rejected or reopened since; its hooks run again when it completes`
      : undefined;
  }

  const task = board.tasks.get(taskId ?? '')?.task;
  if (!task) return undefined;
  const subject = subjectOf(task);
  const { status: before } = (trigger.data.task ?? {}) as Partial<Task>;
  if (task.status === 'cancelled' && before !== 'cancelled')
    return `it would merge task ${subject}, which is cancelled`;
  if (task.status === 'blocked') {
    return before === 'blocked'
      ? undefined
      : `it would merge task ${subject}, which is blocked; "hookline task unblock ${subject}" lifts that`;
  }
  // An event that carries no task, such as a session's, is compared by its time.
  const isSentBack = before
    ? PROGRESS.indexOf(task.status) < PROGRESS.indexOf(before)
    : task.status === 'in-progress' && task.rejections > 0 && task.updatedAt > trigger.time;
  return isSentBack
    ? `it would merge task ${subject}, which has been rejected or reopened since; submit it again, and its hooks run again`
    : undefined;
}
