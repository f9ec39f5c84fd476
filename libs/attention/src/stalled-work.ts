import { boardStream, streamName, taskNamedIn } from '#contracts';
import type { AttentionKind } from '#contracts';
import type { QueueView } from '#landing';
import type { SessionState } from '#sessions';
import type { Session } from '#sessions/api';
import type { WaitingFor, WaitingTask } from '#tasks/api';
import type { WorkflowDetail } from '#workflows/api';
import type { Finding } from './finding.js';
import { describeWait } from './wait-wording.js';
import type { Wait } from './waiting-for.js';

/** The kind of item for each kind of wait. Any other wait is listed by its cause: a session, or a missing service. */
const TASK_KINDS: Partial<Record<WaitingFor['kind'], AttentionKind>> = {
  blocked: 'blocked',
  guard: 'refused',
  approval: 'approval',
  landing: 'landing',
  'pull-request': 'landing',
  taken: 'taken',
  unattended: 'unattended',
  dependency: 'dependency',
  chain: 'dependency',
  workflow: 'dependency',
};

export type TaskWithWait = { task: WaitingTask; wait: Wait; lastSession?: Session };

export function taskFinding({ task, wait }: TaskWithWait): Finding | undefined {
  const { subject, id: taskId, chainId, updatedAt: since, waitingFor } = task;
  const { needsPerson, remedy, sessionId, executionId } = waitingFor;
  const kind = TASK_KINDS[waitingFor.kind];
  if (!needsPerson || kind === undefined || !remedy) return undefined;
  return {
    kind,
    key:
      wait.on === 'queue-obstacle' && wait.isShared
        ? keyOfTarget(wait.target)
        : JSON.stringify([subject, task.status]),
    subject,
    text: describeWait(wait, task, `Task ${subject}`).text,
    since,
    remedy,
    taskId,
    chainId,
    sessionId,
    executionId,
    stream: boardStream(taskId, chainId),
  };
}

/** What holds up all work for a target is one item, whether the queue or a session has met it. */
export function targetFindings(sessions: SessionState[], queue?: QueueView): Finding[] {
  const { target = '', state, executionId } = queue ?? {};
  const item = { kind: 'landing', key: keyOfTarget(target) } as const;
  const troubled = sessions.find(({ checkoutTrouble }) => checkoutTrouble?.isLasting);
  if (troubled) {
    const { sessionId } = troubled.session;
    const text = `No checkout can be made, so tasks wait, and try again by themselves: ${troubled.checkoutTrouble?.error}`;
    return [
      {
        ...item,
        subject: target || sessionId,
        text,
        sessionId,
        remedy: { kind: 'release-session', id: sessionId },
      },
    ];
  }
  if (!state?.obstacle || state.obstacle.mayPass) return [];
  const text = `No task will be able to land on ${target}: ${state.obstacle.reason}`;
  return [{ ...item, subject: target, text, executionId, remedy: { kind: 'doctor' } }];
}

function keyOfTarget(target: string): string {
  return JSON.stringify({ target });
}

export function sessionFinding(session: Session): Finding | undefined {
  const { sessionId, role, status, question, waiting, until, taskId, chainId, workflowId } = session;
  const task = taskNamedIn(session);
  const owner = task === undefined ? workflowId && `workflow ${workflowId}` : `task ${task}`;
  const agent = `The ${role} agent${owner ? ` of ${owner}` : ''}`;
  const about = {
    subject: task ?? workflowId ?? sessionId,
    stream: streamName('session', sessionId),
    taskId,
    chainId,
    workflowId,
    sessionId,
  };
  if (question) {
    const { questionId, text, options, askedAt: since } = question;
    return {
      kind: 'question',
      key: questionId,
      text: `${agent} asks: ${text}`,
      since,
      remedy: { kind: 'answer', id: task ?? questionId },
      ...about,
      questionId,
      options,
    };
  }
  if (status !== 'held') return undefined;
  const text = `${agent} is held, as ${waiting}${until === undefined ? '' : `; it goes on by itself at ${until}`}`;
  return {
    kind: 'budget',
    key: sessionId,
    text,
    remedy: { kind: 'release-session', id: sessionId },
    ...about,
  };
}

/** A wait with no remedy is for the stage's agent, whose session is listed itself. */
export function workflowFinding({ id, stageName, updatedAt, waiting }: WorkflowDetail): Finding | undefined {
  if (!waiting?.needsPerson || !waiting.remedy) return undefined;
  const { reason, question, remedy, command, sessionId, executionId } = waiting;
  return {
    kind: waiting.for === 'approval' ? 'approval' : 'workflow',
    key: JSON.stringify([id, stageName, command]),
    subject: id,
    text: `Workflow ${id}, in stage ${stageName}: ${question ?? reason}`,
    since: updatedAt,
    remedy,
    workflowId: id,
    sessionId,
    executionId,
    stream: streamName('workflow', id),
  };
}

/** A chain misses its start when its last dependency is imported as done. */
export function chainFinding(id: string): Finding {
  return {
    kind: 'chain',
    subject: id,
    text: `Chain ${id} waits for no other chain now, and has not started`,
    remedy: { kind: 'start-chain', id },
    chainId: id,
    stream: streamName('chain', id),
  };
}
