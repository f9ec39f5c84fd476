import type { AgentRequest, Blame, Claim, Fact, JsonObject, Outcome, RunnerTrouble } from '#contracts';
import type { Owner } from './owner.js';

/** A session has one run, or several: it goes on after a limit, a question or a restart. */

export type SessionIdentity = {
  sessionId: string;
  role: string;
  taskId?: string;
  chainId?: string;
  workflowId?: string;
};

type Of<Type extends string, Data = unknown> = Fact<Type, SessionIdentity & Data>;

export type RunNotes = {
  reason?: string;
  /** An answer, or the cause of a retry, for the agent to act on. The instruction outlasts runs that are cut short. */
  instruction?: string;
  history: string[];
  conversation?: { runner: string; id: string; usage?: JsonObject };
};

export type SessionStart = Of<
  'session:created',
  AgentRequest & {
    context: JsonObject;
    prompt?: string;
    variables: JsonObject;
    /** A guard waits for the session, which therefore takes no slot. */
    forGuard?: true;
    awaited?: true;
    owner?: Owner;
    /** The session whose work this one takes over. The fields below come with it. */
    retryOf?: string;
    /** The position of the task's latest event when Hookline decided to start this session. */
    taskPosition?: number;
    retries?: number;
    lostWorkers?: number;
    notes?: RunNotes;
  }
>;

/** `output.usage` is the share of this run alone. */
export type RunResult = { output?: JsonObject; error?: string };

export type Suspension =
  | RunnerTrouble
  | 'checkout'
  | 'too-long'
  | 'question'
  | 'restart'
  | 'budget'
  | 'retry';

export type RunStart = Of<
  'session:started' | 'session:resumed',
  { runner: string; model?: string; claim: Omit<Claim, 'job'>; budgetUsd?: number }
>;

export type SessionEnd = Of<
  'session:completed' | 'session:failed' | 'session:cancelled',
  /** `lost` says that the session's worker died, or that the session was unfinished in a backup that was restored. */
  RunResult & { lost?: 'worker' | 'backup' }
>;

export type QuestionAsked = Of<'question:asked', { questionId: string; text: string; options?: string[] }>;
export type QuestionAnswered = Of<'question:answered', { questionId: string; text: string; answer: string }>;

/** A whole runner, or with `model` only its runs that ask for that model. */
export type RunnerScope = { runner: string; model?: string };

export type RunnerLimited = Of<
  '@runner:limited',
  RunnerScope & { cause: RunnerTrouble; error?: string; until: string; inARow: number }
>;

export type SessionChange =
  | RunStart
  | SessionEnd
  | QuestionAsked
  | QuestionAnswered
  | RunnerLimited
  | Of<'@runner:restored', RunnerScope>
  | Of<'@session:run-ended', RunResult & { cause: Suspension }>
  | Of<'@session:task-moved'>
  /** Until `stopAt` the agent may end by itself. */
  | Of<'@session:cancel-requested', { reason?: string; stopAt?: string }>
  /** Only `limits.dailyCost` holds a session `until` a time. */
  | Of<'session:held', { reason: string; until?: string }>
  /** A release resets the day's spending if `daily` is set, and otherwise the root event's. */
  | Of<'session:released', { daily?: true }>
  | Of<
      'session:parked',
      { runner?: string; cause: RunnerTrouble | 'checkout'; reason: string; until: string }
    >
  | Of<'@session:requeued'>
  /** `next` is what Hookline does about the task, unless the task's hooks move it first. */
  | Of<'session:abandoned', { taskStatus: string; error?: string; next?: 'retry' | 'block' }>;

export type SessionFact = SessionStart | SessionChange;

export function identityOf({
  sessionId,
  role,
  taskId,
  chainId,
  workflowId,
}: SessionIdentity): SessionIdentity {
  return { sessionId, role, taskId, chainId, workflowId };
}

/** A session that serves a call or a guard is no author, and replaces no other session. */
export function isAuthor({ taskId, call, forGuard }: SessionStart['data']): boolean {
  return taskId !== undefined && !call && !forGuard;
}

/** The agent-spawner notes in a run's output when its failure is not the task's. */
export function blameOf({ output }: Pick<Outcome, 'output'>): Blame {
  return (output?.blame as Blame | undefined) ?? { on: 'task' };
}

/** The run ended before its agent started. */
export function isWithoutCheckout({ on }: Blame): boolean {
  return on === 'target' || on === 'network';
}
