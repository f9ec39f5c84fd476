import { asRunRequest, isAgentEvent, stepRequestedBy } from '#contracts';
import type { Action, Fact } from '#contracts';
import type { RunTrigger } from '#hooks';
import { whyOwnerEnded } from '#sessions';
import type { Owner } from '#sessions';
import { isMerge, mergeRefusal } from '#tasks';
import type { Board, GuardedTransition } from '#tasks';
import { currentStage, hasWorkflowEnded } from './workflow.js';
import type { WorkflowState } from './workflow.js';

export interface Rerun {
  trigger: RunTrigger;
  actions: Action[];
  board?: Board;
  owner?: Owner;
  workflow?: WorkflowState;
}

export interface Retry extends Rerun {
  event: Fact;
}

export function retryRefusal(retry: Retry): string | undefined {
  const request = asRunRequest(retry.event)?.data;
  if (request?.guarding) {
    if (isAgentEvent(request.trigger.type))
      return "it is a guard, which runs only for an agent's call that waits for it";
    const { of, verb, subject } = (request.guarding as GuardedTransition).move;
    return `it is a guard, which runs only for a transition that is being asked for; ask again with "hookline ${of} ${verb === 'land' ? 'retry' : verb} ${subject}"`;
  }
  if (stepRequestedBy(retry.event))
    return 'it is one of Hookline\'s own steps, which it tries again by itself; "hookline task retry" has it try a task now';
  return (request && retry.workflow && stepRefusal(retry.workflow, request.number)) ?? staleRefusal(retry);
}

/** Why a hook must not be run by hand or in a replay. A guard may be tried in this way, unless it merges. */
export function runRefusal(run: Rerun & { isGuard: boolean }): string | undefined {
  return run.isGuard && run.actions.some(isMerge)
    ? 'it is a guard that merges, so it runs only for a transition that is being asked for; ask for that transition'
    : staleRefusal(run);
}

function stepRefusal(workflow: WorkflowState, requestNumber: number): string | undefined {
  const { id, status, run } = workflow;
  if (hasWorkflowEnded(workflow))
    return `workflow ${id} is ${status}, and runs no more steps; start another with "hookline workflow start"`;
  if (run?.number === requestNumber) return undefined;
  return `workflow ${id} has moved on from that step, and is in stage ${currentStage(workflow).name}; "hookline workflow show ${id}" says what it waits for`;
}

function staleRefusal({ trigger, actions, board, owner, workflow }: Rerun): string | undefined {
  const merge = board && actions.some(isMerge) ? mergeRefusal(trigger, board) : undefined;
  return merge?.reason ?? (owner && whyOwnerEnded(owner, { board, workflow }));
}
