import { FINISHED, isUnfinished } from '#contracts';
import type { WaitReason } from '#contracts';
import { waitOnPullRequest } from '../../github/src/wait-on-pull-request.js';
import type { PullRequestView } from '../../github/src/wait-on-pull-request.js';
import { waitInQueue } from '../../landing/src/wait-in-queue.js';
import type { QueueView } from '../../landing/src/wait-in-queue.js';
import type { Session } from '../../sessions/src/api/views.js';
import type { WaitingFor } from '../../tasks/src/api/views.js';
import { subjectOf } from '../../tasks/src/board.js';
import type { Board, TaskEntry } from '../../tasks/src/board.js';
import { describeDependencies } from '../../tasks/src/dependencies.js';
import { startObstacle } from '../../tasks/src/start-obstacle.js';
import type { StartContext, StartObstacle } from '../../tasks/src/start-obstacle.js';
import { ON_RESUME, onJob, onPerson, onRevertedWork } from '../../tasks/src/waits.js';

/** An unfinished execution about a task. `reason` says why it is not running. */
export interface OpenExecution {
  executionId: string;
  hookName: string;
  reason?: WaitReason;
}

/** All that bears on what a task waits for, beside its own board. */
export interface TaskContext {
  /** The task's sessions, oldest first, each with the dispatcher's reason if it is not running. */
  sessions: (Session & { reason?: WaitReason })[];
  /** An agent has worked on the task in its present status before, so `task retry` would start it again. */
  hadAgent?: boolean;
  executions: OpenExecution[];
  /** Hookline has yet to act on an event about the task. `reason` is set if no dispatcher is there to do so. */
  unread?: { reason?: WaitReason };
  /** For a `todo` task. */
  start?: StartContext;
  /** The cycle of dependencies that a `todo` task is in. */
  cycle?: string[];
  /** The limit of `autostart`, if that starts this task. */
  autostart?: number;
  /** For a `landing` task: why it stays out of the queue. */
  hold?: WaitingFor;
  /** For a `landing` task, when `landing` is set. */
  queue?: QueueView;
  /** In place of `queue`, and for a task of any status, when tasks land through pull requests. */
  pullRequest?: PullRequestView;
  isPaused: boolean;
}

/** What a task waits for. Every unfinished task has an answer, so none is idle in silence. */
export function waitingFor(board: Board, entry: TaskEntry, context: TaskContext): WaitingFor | undefined {
  const { status, reason } = entry.task;
  const subject = subjectOf(entry.task);
  if (FINISHED.includes(status)) return undefined;

  const pending = board.pending.get(subject);
  if (pending) {
    const guard = context.executions.find(({ hookName }) =>
      pending.hooks.some(({ name }) => name === hookName),
    );
    const text = `a request to ${pending.move.verb} it is with ${guard ? `guard "${guard.hookName}"` : 'its guards'}`;
    return onJob({ kind: 'guard', text, executionId: guard?.executionId }, (guard ?? context.unread)?.reason);
  }
  const { pullRequest, hold } = context;
  if (hold && !pullRequest?.state.merged) return hold;
  if (pullRequest && entry.refusal === undefined && (status === 'landing' || pullRequest.state.merged))
    return waitOnPullRequest(entry, pullRequest, context.isPaused);
  if (status === 'blocked')
    return onPerson('blocked', `it is blocked${reason ? `: ${reason}` : ''}`, `task retry ${subject}`);
  if (entry.refusal !== undefined)
    return onPerson('guard', entry.refusal, `task ${status === 'todo' ? 'start' : 'retry'} ${subject}`);
  if (status === 'landing') return waitInQueue(board, entry, context);

  const atWork = onSession(subject, context) ?? onHooks(context);
  if (status === 'todo') return onStart(board, entry, context, atWork);
  if (status === 'backlog')
    return (
      atWork ?? { ...onPerson('start', 'it is in the backlog', `task ready ${subject}`), needsPerson: false }
    );
  return atWork ?? unattended(entry, context);
}

function onSession(subject: string, { sessions }: TaskContext): WaitingFor | undefined {
  const live = sessions.filter(({ status }) => isUnfinished(status));
  const session =
    live.find(({ question }) => question) ??
    live.findLast(({ status }) => status === 'running') ??
    live.at(-1);
  if (!session) return undefined;
  const { sessionId, role, status, question, until, waiting, reason } = session;
  const its = `its ${role} session`;
  if (question)
    return { ...onPerson('question', `${its} asks: ${question.text}`, `answer ${subject} TEXT`), sessionId };
  if (status === 'parked') {
    const text = `${its} is parked at a usage limit${until === undefined ? '' : ` until ${until}`}`;
    return { kind: 'usage-limit', text, needsPerson: false, until, sessionId };
  }
  if (status === 'held') {
    const held = onPerson('budget', `${its} is held, as ${waiting}`, `sessions release ${sessionId}`);
    return { ...held, needsPerson: until === undefined, until, sessionId };
  }
  const text = `${its} ${status === 'running' ? 'is running' : 'is queued'}`;
  return onJob({ kind: 'session', text, sessionId }, reason);
}

function onHooks({ executions, unread }: TaskContext): WaitingFor | undefined {
  const [first] = executions;
  if (first) {
    const { hookName, executionId, reason } = first;
    const text = `hook "${hookName}" is ${reason ? 'queued' : 'running'}`;
    return onJob({ kind: 'execution', text, executionId }, reason);
  }
  return unread && onJob({ kind: 'hooks', text: 'Hookline is working out its next step' }, unread.reason);
}

function onStart(board: Board, { task }: TaskEntry, context: TaskContext, atWork?: WaitingFor): WaitingFor {
  const { start, cycle, autostart, isPaused } = context;
  const subject = subjectOf(task);
  if (cycle) {
    const text = `it is in a cycle of dependencies: ${cycle.join(' → ')}`;
    return onPerson('dependency', text, `task edit ${subject} --parallel`);
  }
  const obstacle = start && startObstacle(board, task, start);
  if (obstacle) return onObstacle(subject, obstacle);
  if (autostart === undefined) {
    const idle = onPerson('start', 'nothing is set to start it', `task start ${subject}`);
    return atWork ?? { ...idle, needsPerson: false };
  }
  if (isPaused) return ON_RESUME;
  return {
    kind: 'place',
    text: `it starts when one of autostart's ${autostart} places is free`,
    needsPerson: false,
  };
}

function onObstacle(subject: string, obstacle: StartObstacle): WaitingFor {
  if (obstacle.kind === 'reverted') return onRevertedWork(obstacle.task);
  const { kind } = obstacle;
  if (obstacle.kind === 'dependency') {
    const cancelled = obstacle.dependencies.find(({ status }) => status === 'cancelled');
    const text = `it waits for ${describeDependencies(obstacle.dependencies)}`;
    if (!cancelled) return { kind, text, needsPerson: false };
    const advice = `"hookline task edit ${subject}" can change its dependencies`;
    return onPerson(kind, `${text}; ${advice}`, `task retry ${cancelled.subject}`);
  }
  if (obstacle.kind === 'chain') {
    const text = `its chain waits for chain ${obstacle.chains.join(', ')}`;
    return obstacle.cancelled === undefined
      ? { kind, text, needsPerson: false }
      : onPerson(
          kind,
          `${text}, and every task of ${obstacle.cancelled} is cancelled`,
          `task cancel ${subject}`,
        );
  }
  const { subject: id, status } = obstacle;
  if (status === 'active')
    return { kind, text: `workflow ${id} has not started its chain`, needsPerson: false };
  const command = status === 'paused' ? `workflow resume ${id}` : `task start ${subject}`;
  return onPerson(kind, `its workflow ${id} is ${status}`, command);
}

function unattended({ task, movedAt }: TaskEntry, { sessions, hadAgent }: TaskContext): WaitingFor {
  const subject = subjectOf(task);
  const last = sessions.findLast(({ createdAt }) => createdAt >= movedAt);
  if (!last) {
    const byHand = task.status === 'in-review' ? 'approve' : 'submit';
    return onPerson(
      'unattended',
      `it is ${task.status}, with no session and no hook at work`,
      `task ${hadAgent ? 'retry' : byHand} ${subject}`,
    );
  }
  const { role, status, error, sessionId } = last;
  const ending =
    status === 'completed'
      ? 'ended without moving it'
      : status === 'failed'
        ? `failed: ${error}`
        : 'was cancelled';
  return { ...onPerson('unattended', `its ${role} session ${ending}`, `task retry ${subject}`), sessionId };
}
