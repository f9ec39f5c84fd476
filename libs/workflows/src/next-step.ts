import { commandFor, isUnfinished, questionAdvice } from '#contracts';
import type { Gate, Phase, Remedy, WorkflowVerb } from '#contracts';
import { whyOwnerEnded } from '#sessions';
import { isChainComplete, tasksOf } from '#tasks';
import type { Board } from '#tasks';
import type { WorkflowWait } from './api/views.js';
import { chainIdsOf, chainCompletionCount } from './workflow-context.js';
import type { WorkflowContext } from './workflow-context.js';
import { currentStage, currentVisit } from './workflow.js';

export type AutomaticStep = Phase | 'ask' | 'leave';

export interface Waiting extends Omit<WorkflowWait, 'command'> {
  /** Identifies a wait for which `workflow:stalled` is emitted once. */
  stall?: string;
  /** What `advance` does about it. `resume` takes up the failed execution at its failed action. */
  onAdvance?: AutomaticStep | 'resume';
  /** Only a person may advance, since that passes over something. */
  isOverride?: true;
}

export type NextStep = { due: AutomaticStep } | { waiting: Waiting };

const PLAIN_PROMPT = 'It needs approval.';

const RUNS: Record<Phase, string> = {
  onEnter: 'onEnter',
  agent: 'spawning its agent',
  verification: 'verification',
  onExit: 'onExit',
};

/** Commands, views and the process manager all use this one answer. */
export function nextStepOf(context: WorkflowContext): NextStep {
  const { state } = context;
  const { hooks, gate } = currentStage(state);
  const phase = state.run?.phase;

  const onRun = phase && waitOnRun(context, phase);
  if (onRun) return { waiting: onRun };
  if (phase === 'onExit') return stepAfterOtherAgents(context, 'leave');
  if (phase === undefined && hooks.onEnter) return { due: 'onEnter' };
  if ((phase === undefined || phase === 'onEnter') && hooks.agent) return { due: 'agent' };

  const open: AutomaticStep = hooks.onExit ? 'onExit' : 'leave';
  switch (gate.type) {
    case 'auto':
      return stepAfterAgent(context, open);
    case 'verification_pass':
      return phase === 'verification' ? { due: open } : stepAfterAgent(context, 'verification');
    case 'human_approval':
      return currentVisit(state).approval ? { due: open } : stepAtApprovalGate(context, gate);
    case 'chain_complete':
      return stepAtChainGate(context, open);
  }
}

function waitOnRun({ state, execution }: WorkflowContext, phase: Phase): Waiting | undefined {
  const executionId = execution?.trigger.executionId;
  if (!execution || isUnfinished(execution.status)) {
    return { for: 'hooks', reason: `${RUNS[phase]} has not finished`, needsPerson: false, executionId };
  }
  if (execution.status === 'succeeded') return undefined;

  // Checks run again from the first, since fixing one may have broken another.
  const startsOver = phase === 'verification' || execution.status === 'skipped';
  const effect = startsOver ? 'runs it again' : 'resumes at that action';
  return {
    for: 'retry',
    reason: `${RUNS[phase]} ended as ${execution.status} (${execution.error}); ${quoted(move('advance', state.id))} ${effect}`,
    needsPerson: true,
    remedy: move('advance', state.id),
    executionId,
    stall: `${executionId} ${execution.completedAt}`,
    onAdvance: startsOver ? phase : 'resume',
  };
}

function stepAfterAgent(context: WorkflowContext, next: AutomaticStep): NextStep {
  const { state, session } = context;
  const waiting = waitOnAgent(context);
  if (session?.status === 'waiting' && session.startedAt === undefined && waiting)
    return { waiting: { ...waiting, onAdvance: next, isOverride: true } };
  if (session?.status !== 'cancelled') return waiting ? { waiting } : stepAfterOtherAgents(context, next);

  const { sessionId, role } = session;
  const reason = `its ${role} agent was cancelled; ${quoted(move('advance', state.id))} goes on without it`;
  return {
    waiting: {
      for: 'retry',
      reason,
      needsPerson: true,
      sessionId,
      remedy: move('advance', state.id),
      stall: sessionId,
      onAdvance: next,
      isOverride: true,
    },
  };
}

/** A step would stop the agents that the stage's hooks have spawned, so Hookline takes it by itself only once they have ended. */
function stepAfterOtherAgents({ state, agents = [] }: WorkflowContext, next: AutomaticStep): NextStep {
  const { session } =
    agents.find(({ owner }) => whyOwnerEnded(owner, { workflow: state }) === undefined) ?? {};
  const waiting = waitOnAgent({ state, session });
  if (!waiting) return { due: next };
  const reason = `${waiting.reason}; ${quoted(move('advance', state.id))} stops it and goes on`;
  return { waiting: { ...waiting, reason, onAdvance: next, isOverride: true } };
}

function waitOnAgent({ state, session }: Pick<WorkflowContext, 'state' | 'session'>): Waiting | undefined {
  if (!session) return undefined;
  const { sessionId, role, status, error, question, startedAt } = session;
  if (question)
    return {
      for: 'agent',
      reason: `its ${role} agent waits ${questionAdvice(question)}`,
      needsPerson: true,
      sessionId,
    };
  if (isUnfinished(status)) {
    const isNew = status === 'waiting' && startedAt === undefined;
    const reason = `its ${role} agent ${isNew ? 'has not started' : `is ${status}`}`;
    return { for: 'agent', reason, needsPerson: status === 'held', sessionId };
  }
  if (status !== 'failed') return undefined;
  const reason = `its ${role} agent failed (${error}); ${quoted(move('advance', state.id))} starts it again`;
  return {
    for: 'retry',
    reason,
    needsPerson: true,
    remedy: move('advance', state.id),
    sessionId,
    stall: sessionId,
    onAdvance: 'agent',
  };
}

function stepAtApprovalGate(
  context: WorkflowContext,
  gate: Extract<Gate, { type: 'human_approval' }>,
): NextStep {
  const { state, session } = context;
  if (currentVisit(state).isAsked)
    return {
      waiting: {
        for: 'approval',
        reason: gateQuestion(state.id, gate),
        ...(gate.options.length === 0 && { question: gate.prompt ?? PLAIN_PROMPT }),
        needsPerson: true,
        remedy: move('approve', state.id),
      },
    };

  const onAgent = waitOnAgent(context);
  if (!gate.agentTriggered) {
    if (onAgent?.for !== 'agent') return onAgent ? { waiting: onAgent } : { due: 'ask' };
    return {
      waiting: { ...onAgent, reason: `${onAgent.reason}; then it needs approval, which can be given now` },
    };
  }
  const remedy = move('request-approval', state.id);
  const request = quoted(remedy);
  if (onAgent)
    return { waiting: { ...onAgent, reason: `${onAgent.reason}; the gate asks only after ${request}` } };
  const reason = `${session ? `its ${session.role} agent ended without` : 'nobody has made'} a request for approval; make it with ${request}`;
  return {
    waiting: {
      for: 'approval',
      reason,
      needsPerson: true,
      remedy,
      stall: 'unasked',
      onAdvance: session && 'agent',
    },
  };
}

export function gateQuestion(
  id: string,
  { prompt, options }: Extract<Gate, { type: 'human_approval' }>,
): string {
  const answers = options.map(
    ({ label, action }) => `${label}: ${quoted(move(action === 'advance' ? 'approve' : action, id))}`,
  );
  return `${prompt ?? PLAIN_PROMPT} ${answers.join('; ') || `Approve with ${quoted(move('approve', id))}`}`;
}

function stepAtChainGate(context: WorkflowContext, open: AutomaticStep): NextStep {
  const { state, boards } = context;
  const ids = chainIdsOf(context);
  const incomplete = ids.filter((id) => !isChainComplete(boards.get(id)?.chain));
  // Without new work, a workflow that was sent back to this gate would pass it at once.
  const needsRework =
    state.rejection !== undefined && chainCompletionCount(context) <= state.rejection.completions;
  const areAllComplete = ids.length > 0 && incomplete.length === 0;
  if (areAllComplete && !needsRework) return { due: open };

  const onAgent = waitOnAgent(context);
  const withDependencies = incomplete.flatMap((id) => [id, ...(boards.get(id)?.chain?.dependsOn ?? [])]);
  const isMoving = withDependencies.some((id) => isUnderWay(boards.get(id)));
  if (onAgent?.for === 'retry' && !isMoving) return { waiting: onAgent };

  const addChain: Remedy = { kind: 'add-chain', id: state.id };
  const add = quoted(addChain);
  const reason = areAllComplete
    ? `it was sent back, and its chains are as they were; reject one and add tasks, use ${add}, or go on with ${quoted(move('advance', state.id))}`
    : ids.length === 0
      ? `it has no chain to wait for yet; add one with ${add}`
      : incomplete.map((id) => describeChain(id, boards)).join('; ');
  const needsPerson = !isMoving && !onAgent;
  const unstarted = withDependencies.findLast(
    (id) => boards.get(id)?.started === false && boards.get(id)?.tasks.size,
  );
  const otherwise: Remedy = areAllComplete
    ? move('advance', state.id)
    : { kind: 'show-workflow', id: state.id };
  const remedy: Remedy =
    ids.length === 0
      ? addChain
      : unstarted === undefined
        ? otherwise
        : { kind: 'start-chain', id: unstarted };
  return {
    waiting: {
      for: 'chains',
      reason: onAgent?.for === 'agent' ? `${reason}; ${onAgent.reason}` : reason,
      needsPerson,
      remedy: needsPerson ? remedy : undefined,
      sessionId: onAgent?.sessionId,
      stall: needsPerson ? 'chains' : undefined,
      ...(areAllComplete && { onAdvance: open, isOverride: true }),
    },
  };
}

function move(verb: WorkflowVerb, id: string): Remedy {
  return { kind: 'move-workflow', verb, id };
}

function quoted(remedy: Remedy): string {
  return `"${commandFor(remedy)}"`;
}

function isUnderWay(board: Board | undefined): boolean {
  return board?.started === true && !['done', 'blocked', 'cancelled'].includes(board.chain?.status ?? '');
}

function describeChain(id: string, boards: WorkflowContext['boards']): string {
  const board = boards.get(id);
  if (!board?.chain) return `chain ${id} does not exist yet`;
  const { status, review, dependsOn } = board.chain;
  const tasks = tasksOf(board);
  if (tasks.length === 0) return `chain ${id} has no tasks`;
  if (review === 'rejected') return `chain ${id} was rejected, and needs new tasks`;
  if (board.started) {
    return `chain ${id} is ${status}, with ${tasks.filter((task) => task.status === 'done').length} of ${tasks.length} tasks done`;
  }
  const ahead = dependsOn.filter((other) => !isChainComplete(boards.get(other)?.chain));
  return ahead.length > 0
    ? `chain ${id} waits for ${ahead.join(', ')}`
    : `chain ${id} has not started (${quoted({ kind: 'start-chain', id })})`;
}
