import { isUnfinished } from '#contracts';
import type { Gate, Phase, WorkflowWait } from '#contracts';
import { isComplete, tasksOf } from '../board/board.js';
import type { Board } from '../board/board.js';
import { chainIdsOf, completionsOf } from './scene.js';
import type { Scene } from './scene.js';
import { currentStage, currentVisit } from './workflow.js';

/** What an active workflow does next by itself: run one of its stage's hooks, ask a person, or leave the stage. */
export type Due = Phase | 'ask' | 'leave';

export interface Waiting extends WorkflowWait {
  /** Names a wait that `control` is to be told of, once. */
  stall?: string;
  /** What `advance` does about it. `resume` takes up the failed execution at its failed action. */
  remedy?: Due | 'resume';
  /** Only a person may apply the remedy, since it passes over something. */
  isOverride?: true;
}

export type Standing = { due: Due } | { waiting: Waiting };

const RUNS: Record<Phase, string> = {
  onEnter: 'onEnter',
  agent: 'spawning its agent',
  verification: 'verification',
  onExit: 'onExit',
};

/** The one place that says where a workflow stands. Moving it, showing it and refusing a command all ask here. */
export function standingOf(scene: Scene): Standing {
  const { state } = scene;
  const { hooks, gate } = currentStage(state);
  const phase = state.run?.phase;

  const onRun = phase && waitOnRun(scene, phase);
  if (onRun) return { waiting: onRun };
  if (phase === 'onExit') return { due: 'leave' };
  if (phase === undefined && hooks.onEnter) return { due: 'onEnter' };
  if ((phase === undefined || phase === 'onEnter') && hooks.agent) return { due: 'agent' };

  const open: Due = hooks.onExit ? 'onExit' : 'leave';
  switch (gate.type) {
    case 'auto':
      return afterAgent(scene, open);
    case 'verification_pass':
      return phase === 'verification' ? { due: open } : afterAgent(scene, 'verification');
    case 'human_approval':
      return currentVisit(state).approval ? { due: open } : beforeApproval(scene, gate);
    case 'chain_complete':
      return onChains(scene, open);
  }
}

function waitOnRun({ state, execution }: Scene, phase: Phase): Waiting | undefined {
  const executionId = execution?.trigger.executionId;
  if (!execution || isUnfinished(execution.status)) {
    return { for: 'hooks', reason: `${RUNS[phase]} has not finished`, needsPerson: false, executionId };
  }
  if (execution.status === 'succeeded') return undefined;

  // Checks run again from the first, since the mending of one may have broken another.
  const isAfresh = phase === 'verification' || execution.status === 'skipped';
  const remedy = isAfresh ? 'runs it again' : 'resumes at that action';
  return {
    for: 'retry',
    reason: `${RUNS[phase]} ended as ${execution.status} (${execution.error}); "hookline workflow advance ${state.id}" ${remedy}`,
    needsPerson: true,
    executionId,
    stall: `${executionId} ${execution.completedAt}`,
    remedy: isAfresh ? phase : 'resume',
  };
}

function afterAgent(scene: Scene, next: Due): Standing {
  const { state, session } = scene;
  const waiting = waitOnAgent(scene);
  if (session?.status === 'waiting' && waiting)
    return { waiting: { ...waiting, remedy: next, isOverride: true } };
  if (session?.status !== 'cancelled') return waiting ? { waiting } : { due: next };

  const { sessionId, role } = session;
  const reason = `its ${role} agent was cancelled; "hookline workflow advance ${state.id}" goes on without it`;
  return {
    waiting: {
      for: 'retry',
      reason,
      needsPerson: true,
      sessionId,
      stall: sessionId,
      remedy: next,
      isOverride: true,
    },
  };
}

/** While the stage's agent has not ended, or has failed. */
function waitOnAgent({ state, session }: Scene): Waiting | undefined {
  if (!session) return undefined;
  const { sessionId, role, status, error } = session;
  if (isUnfinished(status)) {
    const reason = `its ${role} agent ${status === 'waiting' ? 'has not started' : `is ${status}`}`;
    return { for: 'agent', reason, needsPerson: status === 'held', sessionId };
  }
  if (status !== 'failed') return undefined;
  const reason = `its ${role} agent failed (${error}); "hookline workflow advance ${state.id}" starts it again`;
  return { for: 'retry', reason, needsPerson: true, sessionId, stall: sessionId, remedy: 'agent' };
}

function beforeApproval(scene: Scene, gate: Extract<Gate, { type: 'human_approval' }>): Standing {
  const { state, session } = scene;
  if (currentVisit(state).isAsked)
    return { waiting: { for: 'approval', reason: question(state.id, gate), needsPerson: true } };

  const onAgent = waitOnAgent(scene);
  if (!gate.agentTriggered) {
    if (onAgent?.for !== 'agent') return onAgent ? { waiting: onAgent } : { due: 'ask' };
    return {
      waiting: { ...onAgent, reason: `${onAgent.reason}; then it needs approval, which can be given now` },
    };
  }
  const request = `"hookline workflow request-approval ${state.id}"`;
  if (onAgent)
    return { waiting: { ...onAgent, reason: `${onAgent.reason}; the gate asks only after ${request}` } };
  const reason = `${session ? `its ${session.role} agent ended without` : 'nobody has made'} a request for approval; make it with ${request}`;
  return {
    waiting: { for: 'approval', reason, needsPerson: true, stall: 'unasked', remedy: session && 'agent' },
  };
}

/** A gate's question, with the command for each answer. */
export function question(id: string, { prompt, options }: Extract<Gate, { type: 'human_approval' }>): string {
  const answers = options.map(
    ({ label, action }) => `${label}: "hookline workflow ${action === 'advance' ? 'approve' : action} ${id}"`,
  );
  return `${prompt ?? 'It needs approval.'} ${answers.join('; ') || `Approve with "hookline workflow approve ${id}"`}`;
}

function onChains(scene: Scene, open: Due): Standing {
  const { state, boards } = scene;
  const ids = chainIdsOf(scene);
  const incomplete = ids.filter((id) => !isComplete(boards.get(id)?.chain));
  // Without new work, a workflow that was sent back to this gate would pass it at once.
  const needsRework = state.rejection !== undefined && completionsOf(scene) <= state.rejection.completions;
  const areAllComplete = ids.length > 0 && incomplete.length === 0;
  if (areAllComplete && !needsRework) return { due: open };

  const onAgent = waitOnAgent(scene);
  const withDependencies = incomplete.flatMap((id) => [id, ...(boards.get(id)?.chain?.dependsOn ?? [])]);
  const isMoving = withDependencies.some((id) => isUnderWay(boards.get(id)));
  if (onAgent?.for === 'retry' && !isMoving) return { waiting: onAgent };

  const add = `"hookline chain add ID --workflow ${state.id}"`;
  const reason = areAllComplete
    ? `it was sent back, and its chains are as they were; reject one and add tasks, use ${add}, or go on with "hookline workflow advance ${state.id}"`
    : ids.length === 0
      ? `it has no chain to wait for yet; add one with ${add}`
      : incomplete.map((id) => describeChain(id, boards)).join('; ');
  const needsPerson = !isMoving && !onAgent;
  return {
    waiting: {
      for: 'chains',
      reason: onAgent?.for === 'agent' ? `${reason}; ${onAgent.reason}` : reason,
      needsPerson,
      sessionId: onAgent?.sessionId,
      stall: needsPerson ? 'chains' : undefined,
      ...(areAllComplete && { remedy: open, isOverride: true }),
    },
  };
}

function isUnderWay(board: Board | undefined): boolean {
  return board?.started === true && board.chain?.status !== 'done' && board.chain?.status !== 'blocked';
}

function describeChain(id: string, boards: Scene['boards']): string {
  const board = boards.get(id);
  if (!board?.chain) return `chain ${id} does not exist yet`;
  const { status, review, dependsOn } = board.chain;
  const tasks = tasksOf(board);
  if (tasks.length === 0) return `chain ${id} has no tasks`;
  if (review === 'rejected') return `chain ${id} was rejected, and needs new tasks`;
  if (board.started) {
    return `chain ${id} is ${status}, with ${tasks.filter((task) => task.status === 'done').length} of ${tasks.length} tasks done`;
  }
  const ahead = dependsOn.filter((other) => !isComplete(boards.get(other)?.chain));
  return ahead.length > 0
    ? `chain ${id} waits for ${ahead.join(', ')}`
    : `chain ${id} has not started ("hookline chain start ${id}")`;
}
