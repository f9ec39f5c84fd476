import { HooklineError, isUnfinished, parseTaskName } from '#contracts';
import type { Action, InlineHook, Fact, Step, TaskVerb } from '#contracts';
import { currentStep, explainFailure, failureOf, MAX_FAILURES } from '#engine';
import type { ExecutionState, GuardFailure } from '#engine';
import { findTask, isChainFact, isTaskFact, subjectOf } from './board.js';
import type {
  Board,
  BoardFact,
  ChainFact,
  CommitResult,
  TaskFact,
  GuardedTransition,
  Transition,
  PendingTransition,
  TaskTransition,
} from './board.js';
import { reviewChain } from './chain-decisions.js';
import { nextTask } from './dependencies.js';
import type { OtherTasks } from './dependencies.js';
import { TRANSITION_EVENTS, transitionTask } from './task-decisions.js';
import type { TransitionContext } from './task-decisions.js';

/** Every transition is decided in this file, so none can bypass its guards. */

export interface GuardContext extends TransitionContext {
  guardsOf: (fact: Fact) => InlineHook[];
  commitStepOf?: (board: Board, move: TaskTransition) => Step | undefined;
}

type GuardedFact = TaskFact | ChainFact;

export function taskTransition(
  board: Board,
  name: string,
  verb: TaskVerb,
  reason?: string,
  others?: OtherTasks,
): TaskTransition | undefined {
  const meansNext = board.chain !== undefined && parseTaskName(name).taskId === 'next';
  const task = meansNext ? nextTask(board, others) : findTask(board, name).task;
  return task && { of: 'task', subject: subjectOf(task), verb, reason };
}

export function requestTransition(
  board: Board,
  move: Transition,
  asker: Pick<GuardedTransition, 'sessionId' | 'automatic' | 'byPerson'>,
  rules: GuardContext,
): BoardFact[] {
  refuseOwnApproval(board, move, asker.sessionId);
  const pending = board.pending.get(move.subject);
  if (pending && isSameRequest(pending.move, move)) return [];
  if (pending) {
    throw new HooklineError(
      'conflict',
      `cannot ${describeTransition(move)}: a request to ${pending.move.verb} it is waiting for ${guardNames(pending.hooks)}; try again when that has ended, or stop it with "hookline executions cancel"`,
    );
  }
  const { facts, request } = decideWithGuards(
    board,
    { ...asker, move, ticket: board.requests + 1, passed: [] },
    rules,
  );
  return request ? [request] : facts;
}

export function settleTransition(
  board: Board,
  pending: PendingTransition,
  executions: (ExecutionState | undefined)[],
  rules: GuardContext,
): BoardFact[] {
  const ended = executions.flatMap((each) => (each && !isUnfinished(each.status) ? each : []));
  if (ended.length < executions.length) return [];

  const { number: _, hooks, isCommitting, isStale, ...guarding } = pending;
  const { move } = guarding;
  const refusal = (reason: string, guards: GuardFailure[] = []): BoardFact[] => [
    { type: 'hook:refused', subject: move.subject, data: { ...guarding, reason, guards } },
  ];
  // Hookline cancels the guards of a stale request, so such a cancellation is not reported as a guard's failure.
  const failures = ended
    .filter(({ status }) => status !== 'succeeded' && !(isStale && status === 'cancelled'))
    .slice(0, MAX_FAILURES)
    .map(failureOf);
  if (failures.length > 0)
    return refusal(
      `cannot ${describeTransition(move)}: ${failures.map(explainFailure).join('\n')}`,
      failures,
    );
  if (isStale)
    return refusal(
      `cannot ${describeTransition(move)}: it changed while ${guardNames(hooks)} ran; ask again`,
    );

  try {
    // The transition is decided again: other tasks may have finished meanwhile, so that it now completes the chain, which
    // has guards too.
    const passed: GuardedTransition = {
      ...guarding,
      passed: [...guarding.passed, ...hooks.map(({ id }) => id)],
      committed: isCommitting && ended[0] ? commitResultOf(ended[0]) : guarding.committed,
    };
    const { facts, request } = decideWithGuards(board, passed, rules);
    return request ? [request] : [{ type: 'hook:passed', subject: move.subject, data: passed }, ...facts];
  } catch (error) {
    if (error instanceof HooklineError) return refusal(error.message);
    throw error;
  }
}

function decideWithGuards(
  board: Board,
  guarding: GuardedTransition,
  rules: GuardContext,
): { facts: BoardFact[]; request?: BoardFact } {
  const { move, passed, sessionId, byPerson, committed } = guarding;
  const facts =
    move.of === 'task'
      ? transitionTask(board, { ...move, sessionId, byPerson, committed }, rules)
      : reviewChain(board, move);
  const requestAbout = ({
    type,
    subject,
    data,
  }: GuardedFact): { number: number; trigger: Fact; guarding: GuardedTransition } => ({
    number: board.requests + 1,
    trigger: { type, subject, data: { ...data, hooks: undefined } },
    guarding,
  });

  // A task's worktree is committed after the guards of its submit, which may change files, and before those of its approval.
  const [first] = facts;
  const commit = move.of === 'task' && !committed && rules.commitStepOf?.(board, move);
  const commitRequest: BoardFact | undefined =
    commit && first
      ? { type: 'action:requested', subject: first.subject, data: { ...requestAbout(first), step: commit } }
      : undefined;
  if (commitRequest && move.verb === 'approve') return { facts, request: commitRequest };

  for (const fact of guardedFacts(move, facts)) {
    const guards = rules.guardsOf({ ...fact, data: { ...fact.data, hooks: undefined } });
    const hooks = untilNextMerge(guards.filter(({ id }) => !passed.includes(id)));
    if (hooks.length === 0) continue;
    return {
      facts,
      request: { type: 'hook:requested', subject: fact.subject, data: { ...requestAbout(fact), hooks } },
    };
  }
  return { facts, request: commitRequest };
}

function guardedFacts(move: Transition, facts: GuardedFact[]): GuardedFact[] {
  const [first] = facts;
  if (move.of === 'chain' || !first || !isTaskFact(first)) return facts;
  // Nothing can refuse work that has landed, so the guards of task:completed run when the task joins the merge queue.
  if (['join', 'land', 'revert'].includes(move.verb)) return facts.filter(isChainFact);
  if (move.verb === 'approve' && first.data.task.status === 'landing')
    return [first, { ...first, type: 'task:completed' }];
  if (move.verb === 'retry' && first.data.previousStatus === 'blocked')
    return [first, { ...first, type: 'task:unblocked' }];
  // A rejection that reaches the limit emits task:blocked, but must still pass the guards of task:rejected.
  return [{ ...first, type: TRANSITION_EVENTS[move.verb] }, ...facts];
}

function commitResultOf(execution: ExecutionState): CommitResult {
  const { commitHash, commitMessage, findings, changedInPlace, folder } = (currentStep(execution).output ??
    {}) as CommitResult;
  return { commitHash, commitMessage, findings, changedInPlace, folder };
}

function isSameRequest(first: Transition, second: Transition): boolean {
  const [a, b] = [first, second] as [TaskTransition, TaskTransition];
  return (['verb', 'reason', 'commit', 'noChanges', 'message'] as const).every((key) => a[key] === b[key]);
}

/** Every guard of a request runs, even after one fails. A merge cannot be taken back, so it starts a request of its own. */
function untilNextMerge(guards: InlineHook[]): InlineHook[] {
  const end = guards.findIndex(({ actions }, index) => index > 0 && actions.some(isMerge));
  return end < 0 ? guards : guards.slice(0, end);
}

export function isMerge({ type, fields: { operation } }: Action): boolean {
  return (type === 'git' && operation === 'merge') || (type === 'github' && operation === 'merge-pr');
}

function refuseOwnApproval(board: Board, move: Transition, sessionId: string | undefined): void {
  if (move.verb !== 'approve' || sessionId === undefined) return;
  const entries = move.of === 'task' ? [findTask(board, move.subject)] : [...board.tasks.values()];
  if (entries.some(({ submittedBy }) => submittedBy === sessionId)) {
    throw new HooklineError(
      'forbidden',
      `cannot ${describeTransition(move)}: this session submitted that work, so another must approve it`,
    );
  }
}

function describeTransition({ of, verb, subject }: Transition): string {
  return `${verb} ${of} ${subject}`;
}

function guardNames(hooks: { name: string }[]): string {
  return `${hooks.length === 1 ? 'guard' : 'guards'} ${hooks.map(({ name }) => `"${name}"`).join(', ')}`;
}
