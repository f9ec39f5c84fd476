import {
  HooklineError,
  isRunRequest,
  parseTaskName,
  requestedRuns,
  STEP_REQUESTED,
  suggestion,
  taskSubject,
  UNDER_WAY,
} from '#contracts';
import type {
  AttachedHooks,
  Cause,
  InlineHook,
  Fact,
  RunRequest,
  TASK_EVENTS,
  TaskStatus,
  TaskVerb,
} from '#contracts';
import type { GuardFailure } from '#engine';
import type { Chain, Task } from './api/views.js';

/** A chain with its tasks, or one task that has no chain. A board is one stream, so its changes have one order. */
export interface Board {
  chain?: Chain;
  hooks: AttachedHooks;
  /** In the order in which they were added. */
  tasks: ReadonlyMap<string, TaskEntry>;
  lastTask?: string;
  started: boolean;
  completions: number;
  /** What is on the chain's branch and has not landed, oldest first. */
  joins: readonly Join[];
  /** The commits that were taken off the branch, because a task on it was cancelled. */
  dropped: readonly string[];
  pending: ReadonlyMap<string, PendingTransition>;
  requests: number;
  version: number;
}

/** `commit` is the tip of the chain's branch with the task on it, and `isFailing` what verify said of that. */
export type Join = { taskId: string; commit: string; isFailing?: boolean };

export interface TaskEntry {
  task: Task;
  version: number;
  hooks: AttachedHooks;
  /** The status that `unblock` restores. */
  previousStatus?: TaskStatus;
  everCompleted: boolean;
  submittedBy?: string;
  follows?: string;
  /** The causal chain of the hook or agent that added the task. None for a task that a person added. */
  addedBy?: Cause;
  addedByAgent?: string;
  /** When the task last made a transition, which gives a landing task its place in the queue. */
  movedAt: string;
  isCommitted?: boolean;
  /** The target is being moved to the task's commit, so nothing can keep the task from landing now. */
  isLocked?: boolean;
  /** Why guards refused a transition that Hookline itself asked for. Hookline asks again only after the task changes. */
  refusal?: string;
}

export type TaskTransition = {
  of: 'task';
  subject: string;
  /** Only Hookline can `join`, `land` or `revert` a task, since those record what a branch holds. */
  verb: TaskVerb | 'join' | 'land' | 'revert';
  reason?: string;
  /** For `approve`: the commit that was reviewed. For `join` and `land`: the commit that brought the task. */
  commit?: string;
  /** For `land`: the approved commit that landed, if the task may have been worked on since. */
  approved?: string;
  /** For `land`: the branch that holds the commit. */
  target?: string;
  /** For `take`: the task's work was done on a remote worker, so it has no checkout that a person could use. */
  isElsewhere?: true;
  /** For `join`: the chain's branch afterwards. */
  branch?: Omit<Join, 'taskId'>;
  /** For `join` and `land`: what the queue has found. */
  findings?: Task['findings'];
  /** For `reject`: the cause is only a conflict, which counts towards no limit. */
  conflict?: Omit<NonNullable<Task['conflict']>, 'time'>;
  /** For `submit`: the task is meant to change nothing. */
  noChanges?: boolean;
  /** For `submit`: the commit's message. */
  message?: string;
};

export type Transition =
  | TaskTransition
  | { of: 'chain'; subject: string; verb: 'approve' | 'reject'; reason?: string };

export type GuardedTransition = {
  move: Transition;
  /** The number of the transition's first guard request. The caller finds the verdict by it. */
  ticket: number;
  /** The ids of the guards that earlier requests have satisfied. */
  passed: string[];
  sessionId?: string;
  /** Hookline itself asked, so nobody is waiting to hear of a refusal. */
  automatic?: true;
  /** For `approve`: a person asked, and no agent or hook. */
  byPerson?: true;
  committed?: CommitResult;
};

export type CommitResult = Pick<Task, 'commitHash' | 'commitMessage' | 'findings' | 'changedInPlace'> & {
  folder?: string;
};

export type PendingTransition = GuardedTransition & {
  number: number;
  /** The guards that the transition waits for, or else the step that commits the task's work. */
  hooks: { id: string; name: string }[];
  isCommitting: boolean;
  isStale: boolean;
};

type CommonData = {
  reason?: string;
  attached?: AttachedHooks;
  hooks?: InlineHook[];
  /** The task or chain was read from files, so its creation fires no hook. */
  imported?: true;
};

export type ChainData = CommonData & {
  chainId: string;
  requestId?: string;
  workflowId?: string;
  chain: Chain;
};

/** Carries the task as it stood, so a hook or listener needs nothing but the event. */
export type TaskData = Partial<ChainData> & {
  taskId: string;
  task: Task;
  previousStatus?: TaskStatus;
  sessionId?: string;
  /** The task is done for the first time, which restarts the loop limit's count in its causal chain. */
  firstCompletion?: true;
  /** The task is blocked by the rejection that reached this limit. */
  rejectionLimit?: number;
  /** On a creation: the causal chain of the hook or agent that added the task. */
  addedBy?: Cause;
  addedByAgent?: string;
  commitHash?: string;
  /** On a submission: Hookline has committed what was left in the task's worktree. */
  committed?: true;
  /** On `task:joined`: the chain's branch afterwards. */
  chainBranch?: Omit<Join, 'taskId'>;
};

export type TaskFact = Fact<
  | `task:${'created' | 'edited' | 'joined' | 'landed' | 'completed' | 'reverted'}`
  | (typeof TASK_EVENTS)[TaskVerb],
  TaskData
>;
export type ChainFact = Fact<
  `chain:${'created' | 'started' | 'completed' | 'approved' | 'rejected'}`,
  ChainData
>;

export type Verdict =
  | Fact<'hook:passed', GuardedTransition>
  | Fact<'hook:refused', GuardedTransition & { reason: string; guards: GuardFailure[] }>;

export type LockFact = Fact<'@task:locked' | '@task:unlocked', { taskId: string }>;

export type BoardFact =
  | TaskFact
  | ChainFact
  | LockFact
  | RunRequest<{ guarding: GuardedTransition }>
  | Verdict;

export const EMPTY_BOARD: Board = {
  hooks: {},
  tasks: new Map(),
  started: false,
  completions: 0,
  joins: [],
  dropped: [],
  pending: new Map(),
  requests: 0,
  version: 0,
};

export function isTaskFact<F extends BoardFact>(fact: F): fact is Extract<F, TaskFact> {
  return fact.type.startsWith('task:');
}

export function isChainFact<F extends BoardFact>(fact: F): fact is Extract<F, ChainFact> {
  return fact.type.startsWith('chain:');
}

/** The board's maps are copied once, however many facts there are, and `from` stays as it is. */
export function foldBoard(facts: BoardFact[], from: Board = EMPTY_BOARD): Board {
  const board: BoardDraft = { ...from, tasks: new Map(from.tasks), pending: new Map(from.pending) };
  for (const fact of facts) applyFact(board, fact);
  return board;
}

type BoardDraft = Omit<Board, 'tasks' | 'pending'> & {
  tasks: Map<string, TaskEntry>;
  pending: Map<string, PendingTransition>;
};

function applyFact(board: BoardDraft, fact: BoardFact): void {
  board.version += Number(isTaskFact(fact) || isChainFact(fact));
  if (isTaskFact(fact)) {
    applyTaskFact(board, fact);
    applyToChainBranch(board, fact.data);
  } else if (isChainFact(fact)) {
    board.chain = fact.data.chain;
    board.hooks = fact.data.attached ?? board.hooks;
    board.started ||= fact.type === 'chain:started';
    board.completions += Number(fact.type === 'chain:completed');
  } else if (isRunRequest(fact)) {
    const { guarding, number } = fact.data;
    const [hooks, isCommitting] = [requestedRuns(fact), fact.type === STEP_REQUESTED];
    board.pending.set(guarding.move.subject, { ...guarding, number, hooks, isCommitting, isStale: false });
    board.requests = number;
  } else if (fact.type === 'hook:passed' || fact.type === 'hook:refused') {
    applyVerdict(board, fact);
  } else {
    amendTask(board, fact.data.taskId, { isLocked: fact.type === '@task:locked' });
  }
}

function applyVerdict(board: BoardDraft, { type, data }: Verdict): void {
  const { of, subject } = data.move;
  board.pending.delete(subject);
  // A guard that a restart cut off gave no answer, so Hookline may ask again.
  const isFinal = type === 'hook:refused' && !data.guards.some(({ status }) => status === 'interrupted');
  if (isFinal && data.automatic && of === 'task')
    amendTask(board, parseTaskName(subject).taskId, { refusal: data.reason });
}

function amendTask(board: BoardDraft, taskId: string, change: Partial<TaskEntry>): void {
  const entry = board.tasks.get(taskId);
  if (entry) board.tasks.set(taskId, { ...entry, ...change });
}

function applyTaskFact(board: BoardDraft, { type, data }: TaskFact): void {
  const {
    task,
    chain,
    previousStatus,
    attached = {},
    imported,
    sessionId,
    addedBy,
    addedByAgent,
    committed,
  } = data;
  const before = board.tasks.get(task.id);
  board.tasks.set(task.id, {
    ...(before ?? {
      hooks: attached,
      follows: board.lastTask,
      addedBy,
      addedByAgent,
      movedAt: task.updatedAt,
    }),
    task,
    version: (before?.version ?? 0) + 1,
    refusal: undefined,
    everCompleted: task.status === 'done' || (before?.everCompleted ?? false),
    ...(type !== 'task:edited' && { previousStatus, movedAt: task.updatedAt, isLocked: false }),
    ...(type === 'task:submitted' && { submittedBy: sessionId, isCommitted: committed }),
  });
  if (!before) board.lastTask = task.id;
  board.chain = chain;
  board.started ||= imported === true && ['in-progress', 'in-review', 'done'].includes(task.status);
  const onChain = chain && board.pending.get(chain.id);
  if (onChain) board.pending.set(chain.id, { ...onChain, isStale: true });
}

function applyToChainBranch(board: BoardDraft, { task: { id, status }, chainBranch }: TaskData): void {
  const { joins, dropped } = board;
  const first = joins.find(({ taskId }) => taskId === id);
  if (chainBranch) {
    board.joins = [...joins, { taskId: id, ...chainBranch }];
  } else if (first && status === 'done') {
    board.joins = joins.filter(({ taskId }) => taskId !== id);
  } else if (first && status === 'cancelled') {
    board.joins = joins.slice(0, joins.indexOf(first));
    board.dropped = [...dropped, ...joins.slice(joins.indexOf(first)).map(({ commit }) => commit)];
  }
}

export function tasksOf(board: Board): Task[] {
  return [...board.tasks.values()].map(({ task }) => task);
}

export function subjectOf({ id, chainId }: Pick<Task, 'id' | 'chainId'>): string {
  return taskSubject(id, chainId);
}

export function findTask(board: Board, name: string): TaskEntry {
  const { taskId } = parseTaskName(name);
  const entry = board.tasks.get(taskId);
  if (!entry)
    throw new HooklineError(
      'not-found',
      `there is no task ${name}${suggestion(taskId, [...board.tasks.keys()]) || '; "hookline task list" shows them'}`,
    );
  return entry;
}

export function findChain(board: Board, id: string): Chain {
  if (!board.chain)
    throw new HooklineError('not-found', `there is no chain ${id}; "hookline chain list" shows them`);
  return board.chain;
}

/** A chain's status ignores its cancelled tasks, unless it has no others. */
export function chainStatus(statuses: TaskStatus[]): TaskStatus {
  const active = (['blocked', ...UNDER_WAY] as const).find((status) => statuses.includes(status));
  if (active) return active;
  const left = statuses.filter((status) => status !== 'cancelled');
  if (left.length === 0) return statuses.length === 0 ? 'backlog' : 'cancelled';
  if (left.every((status) => status === 'done')) return 'done';
  return (['todo', 'reverted'] as const).find((status) => left.includes(status)) ?? 'backlog';
}

export function isChainComplete(chain: Chain | undefined): boolean {
  return chain?.status === 'done' && chain.review !== 'rejected';
}
