import type { WorkflowTemplate } from '#contracts';
import type { ExecutionState } from '#engine';
import type { Owner } from '#sessions';
import type { Session } from '#sessions/api';
import { isChainComplete } from '#tasks';
import type { Board } from '#tasks';
import { currentStage } from './workflow.js';
import type { StageData, WorkflowState } from './workflow.js';

/** A workflow and the chains, execution and session that it depends on: all that is needed to decide its next step. */
export interface WorkflowContext {
  state: WorkflowState;
  /** The workflow's chains, the chains that its gates name, and the chains that either depend on. */
  boards: ReadonlyMap<string, Board>;
  /** The execution of the stage's current hook, once the dispatcher has started it. */
  execution?: ExecutionState;
  /** The session that the stage's current hook has spawned. */
  session?: Session;
  /** Every unfinished session that one of the workflow's stages owns. */
  agents?: { owner: Owner; session: Session }[];
}

/** The chains that the current stage is about: at a `chain_complete` gate those that it waits for, elsewhere all. */
export function chainIdsOf({ state, boards }: WorkflowContext): string[] {
  const { gate } = currentStage(state);
  if (gate.type === 'chain_complete' && gate.chainId !== undefined) return [gate.chainId];
  // A chain is attached before it is created, so after a crash between the two the chain may not exist.
  const own = state.chains.filter(({ id }) => boards.get(id)?.chain?.workflowId === state.id);
  const isOpen = state.run?.phase === 'onExit';
  return own
    .filter(
      (chain) =>
        gate.type !== 'chain_complete' ||
        chain.gate === state.stageIndex ||
        (chain.gate === undefined && !isOpen),
    )
    .map(({ id }) => id);
}

export function chainsNamedByGates({ stages }: WorkflowTemplate): string[] {
  return stages.flatMap(({ gate }) => (gate.type === 'chain_complete' ? (gate.chainId ?? []) : []));
}

export function chainCompletionCount({ boards }: WorkflowContext): number {
  return [...boards.values()].reduce((sum, { completions }) => sum + completions, 0);
}

export function stageData(context: WorkflowContext): StageData {
  const { id, definition, requestId, input, variables, stageIndex, rejection } = context.state;
  const { name, type } = currentStage(context.state);
  const chainIds = chainIdsOf(context);
  const chainId =
    chainIds.find((each) => !isChainComplete(context.boards.get(each)?.chain)) ?? chainIds.at(-1);
  return {
    ...variables,
    ...{ workflowId: id, template: definition.name, requestId, input, reason: rejection?.reason },
    ...{ stageIndex, stageName: name, stageType: type, chainId, chainIds },
  };
}
