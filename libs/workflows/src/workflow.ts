import type {
  Fact,
  HookRequest,
  JsonObject,
  Phase,
  Stage,
  WorkflowStatus,
  WorkflowTemplate,
} from '#contracts';
import type { Workflow } from './api/views.js';

/** The variables of a workflow's events: those given at its start, and over them Hookline's own. */
export type StageData = JsonObject & {
  workflowId: string;
  template: string;
  requestId?: string;
  input?: string;
  stageIndex: number;
  stageName: string;
  stageType?: string;
  chainId?: string;
  chainIds: string[];
  reason?: string;
};

export type WorkflowStart = Fact<
  'workflow:started',
  StageData & { definition: WorkflowTemplate; variables: JsonObject }
>;

export type WorkflowChange =
  | Fact<'stage:entered' | 'stage:exited' | `workflow:${'paused' | 'resumed' | 'completed'}`, StageData>
  | Fact<'workflow:cancelled', StageData & { discarded: boolean }>
  | Fact<'workflow:approval-requested', StageData & { prompt?: string }>
  | Fact<'workflow:approved', StageData & { approvedBy?: string }>
  | Fact<'workflow:rejected', StageData & { to: string; completions: number }>
  | Fact<'workflow:chain-attached', StageData & { chainId: string }>
  | Fact<'workflow:stalled', StageData & { reason: string; stall: string }>
  | HookRequest<{ phase: Phase; trigger: Fact<string, StageData> }>;

export type WorkflowFact = WorkflowStart | WorkflowChange;

export interface StageHookRun {
  phase: Phase;
  number: number;
  hookId: string;
}

export interface StageVisit {
  enteredAt: string;
  exitedAt?: string;
  isAsked?: true;
  approval?: { by?: string; at: string };
  /** The stalls for which `workflow:stalled` has been emitted. Read models store this field under this name. */
  told: string[];
}

export interface WorkflowState {
  id: string;
  /** The template as it stood when the workflow started. */
  definition: WorkflowTemplate;
  requestId?: string;
  input?: string;
  variables: JsonObject;
  status: WorkflowStatus;
  stageIndex: number;
  visits: StageVisit[];
  /** `gate` is the stage whose `chain_complete` gate has counted the chain. */
  chains: { id: string; gate?: number }[];
  run?: StageHookRun;
  requests: number;
  /** How many events have changed the workflow. A row that an earlier release stored has none, or too few. */
  version?: number;
  agentRun?: StageHookRun;
  /** The version at which a stage last went on to its checks, its `onExit` or its end, which ends its agents' turn. */
  gateOpenedAt?: number;
  /** The version at which the workflow was last sent back or cancelled. */
  droppedAt?: number;
  /**
   * Set while the workflow is in a stage that it was sent back to. `completions` is how often its chains had
   * completed by then.
   */
  rejection?: { reason?: string; completions: number };
  /** The reasons for which the workflow was sent back from a human gate. */
  remarks?: string[];
  createdAt: string;
  updatedAt: string;
}

type Timed<F> = F & { time: string };

export function startWorkflowState({ data, time }: Timed<WorkflowStart>): WorkflowState {
  const { workflowId: id, definition, requestId, input, variables } = data;
  return {
    ...{ id, definition, requestId, input, variables, status: 'active', createdAt: time, updatedAt: time },
    ...{ stageIndex: 0, visits: [], chains: [], requests: 0, version: 1 },
  };
}

export function evolveWorkflow(before: WorkflowState, fact: Timed<WorkflowChange>): WorkflowState {
  const state = { ...before, updatedAt: fact.time, version: (before.version ?? 0) + 1 };
  switch (fact.type) {
    case 'stage:entered': {
      const { stageIndex } = fact.data;
      return {
        ...state,
        stageIndex,
        visits: [...state.visits.slice(0, stageIndex), { enteredAt: fact.time, told: [] }],
      };
    }
    case 'hook:requested': {
      const { phase, number, hooks, trigger } = fact.data;
      const counted = phase === 'onExit' ? openGate(state, trigger.data) : state;
      const run = { phase, number, hookId: hooks[0]?.id ?? '' };
      return {
        ...counted,
        ...(phase === 'agent' && { agentRun: run }),
        ...((phase === 'verification' || phase === 'onExit') && { gateOpenedAt: state.version }),
        run,
        requests: number,
      };
    }
    case 'stage:exited':
      return {
        ...withVisit(openGate(state, fact.data), { exitedAt: fact.time }),
        run: undefined,
        gateOpenedAt: state.version,
        rejection: undefined,
      };
    case 'workflow:approval-requested':
      return withVisit(state, { isAsked: true });
    case 'workflow:approved':
      return withVisit(state, { approval: { by: fact.data.approvedBy, at: fact.time } });
    case 'workflow:stalled':
      // Views show a wait before this event reports it, so a command that answers the wait must still be taken.
      return {
        ...withVisit(state, { told: [...currentVisit(state).told, fact.data.stall] }),
        version: before.version,
      };
    case 'workflow:rejected': {
      const { reason, completions } = fact.data;
      const isRemark = reason !== undefined && currentStage(state).gate.type === 'human_approval';
      return {
        ...dropRun(state),
        rejection: { reason, completions },
        ...(isRemark && { remarks: [...(state.remarks ?? []), reason] }),
      };
    }
    case 'workflow:chain-attached':
      return { ...state, chains: [...state.chains, { id: fact.data.chainId }] };
    case 'workflow:paused':
      return { ...state, status: 'paused' };
    case 'workflow:resumed':
      return { ...state, status: 'active' };
    case 'workflow:completed':
      return { ...state, status: 'completed' };
    case 'workflow:cancelled':
      return { ...dropRun(state), status: fact.data.discarded ? 'discarded' : 'cancelled' };
  }
}

export function foldWorkflow(
  history: Timed<WorkflowFact>[],
  from?: WorkflowState,
): WorkflowState | undefined {
  return history.reduce<WorkflowState | undefined>(
    (state, fact) =>
      fact.type === 'workflow:started' ? startWorkflowState(fact) : state && evolveWorkflow(state, fact),
    from,
  );
}

export function hasWorkflowEnded({ status }: Pick<WorkflowState, 'status'>): boolean {
  return status !== 'active' && status !== 'paused';
}

export function currentStage({ definition, stageIndex }: WorkflowState): Stage {
  return definition.stages[stageIndex] as Stage;
}

export function currentVisit({ visits, stageIndex }: WorkflowState): StageVisit {
  return visits[stageIndex] as StageVisit;
}

export function summariseWorkflow(state: WorkflowState): Workflow {
  const { id, definition, requestId, input, variables, status, stageIndex, createdAt, updatedAt } = state;
  return {
    ...{
      id,
      template: definition.name,
      templateVersion: definition.version,
      requestId,
      input,
      variables,
      status,
    },
    ...{ stageIndex, stageName: currentStage(state).name, chainIds: state.chains.map((chain) => chain.id) },
    ...{ lastRejection: state.rejection?.reason, createdAt, updatedAt },
  };
}

function withVisit(state: WorkflowState, change: Partial<StageVisit>): WorkflowState {
  return { ...state, visits: state.visits.with(state.stageIndex, { ...currentVisit(state), ...change }) };
}

function dropRun(state: WorkflowState): WorkflowState {
  return { ...state, run: undefined, droppedAt: state.version };
}

/** The gate opens once: at the request for `onExit`, or at the exit of a stage that has none. */
function openGate(state: WorkflowState, { chainIds }: StageData): WorkflowState {
  if (currentStage(state).gate.type !== 'chain_complete' || state.run?.phase === 'onExit') return state;
  const chains = state.chains.map(({ id, gate }) => ({
    id,
    gate: gate ?? (chainIds.includes(id) ? state.stageIndex : undefined),
  }));
  return { ...state, chains };
}
