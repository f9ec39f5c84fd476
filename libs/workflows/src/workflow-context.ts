import type { WorkflowTemplate } from '#contracts';
import type { ExecutionState } from '#engine';
import type { Owner } from '#sessions';
import type { Session } from '#sessions/api';
import { isChainComplete } from '#tasks';
import type { Board } from '#tasks';
import { currentStage } from './workflow.js';
import type { StageData, WorkflowState } from './workflow.js';

export interface WorkflowContext {
  state: WorkflowState;
  boards: ReadonlyMap<string, Board>;
  execution?: ExecutionState;
  session?: Session;
  agents?: { owner: Owner; session: Session }[];
}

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
