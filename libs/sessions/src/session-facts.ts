import type { AgentRequest, Claim, Fact, JsonObject } from '#contracts';
import type { Owner } from './owner.js';

/** The events of a session's stream. A session has one run, or several: it goes on after a limit, a question or a restart. */

export type SessionIdentity = {
  sessionId: string;
  role: string;
  taskId?: string;
  chainId?: string;
  workflowId?: string;
};

type Of<Type extends string, Data = unknown> = Fact<Type, SessionIdentity & Data>;

/** What a run leaves for the next one, of the same session or of its successor. */
export type RunNotes = {
  reason?: string;
  /** What the agent must act on, which is an answer or the cause of a retry. It outlasts runs that are cut short. */
  instruction?: string;
  history: string[];
  conversation?: { runner: string; id: string; usage?: JsonObject };
};

export type SessionStart = Of<
  'session:created',
  AgentRequest & {
    context: JsonObject;
    prompt?: string;
    /** The variables of the hook that spawned the session, for the role's prompt template. */
    variables: JsonObject;
    /** A guard waits for the session, which therefore takes no slot. */
    forGuard?: true;
    /** The action that spawned the session waits for its end. */
    awaited?: true;
    owner?: Owner;
    /** The session whose work this one takes over. The fields below come with it. */
    retryOf?: string;
    /** The position of the task's latest event when Hookline decided to start this session. */
    taskPosition?: number;
    /** How many of the role's retries are used. */
    retries?: number;
    /** How many sessions in a row before this one lost their worker. */
    lostWorkers?: number;
    notes?: RunNotes;
  }
>;

/** `output.usage` is the share of this run alone. */
export type RunResult = { output?: JsonObject; error?: string };

/** Why a session goes on after a run. */
export type Suspension = 'usage-limit' | 'question' | 'restart' | 'budget' | 'retry';

export type RunStart = Of<
  'session:started' | 'session:resumed',
  { runner: string; claim: Omit<Claim, 'job'>; budgetUsd?: number }
>;

export type SessionEnd = Of<
  'session:completed' | 'session:failed' | 'session:cancelled',
  /** `lost` says that the session's worker died, or that the session was unfinished in a backup that was restored. */
  RunResult & { lost?: 'worker' | 'backup' }
>;

export type QuestionAsked = Of<'question:asked', { questionId: string; text: string; options?: string[] }>;
export type QuestionAnswered = Of<'question:answered', { questionId: string; text: string; answer: string }>;

/** `inARow` counts the limits in a row with no good run between them. */
export type RunnerLimited = Of<'@runner:limited', { runner: string; until: string; inARow: number }>;

export type SessionChange =
  | RunStart
  | SessionEnd
  | QuestionAsked
  | QuestionAnswered
  | RunnerLimited
  | Of<'@runner:restored', { runner: string }>
  | Of<'@session:run-ended', RunResult & { cause: Suspension }>
  /** The agent has moved its task on, so its work is done. */
  | Of<'@session:task-moved'>
  /** Until `stopAt` the agent may end by itself. */
  | Of<'@session:cancel-requested', { reason?: string; stopAt?: string }>
  /** Only `limits.dailyCost` holds a session `until` a time. */
  | Of<'session:held', { reason: string; until?: string }>
  /** A release resets the day's spending if `daily` is set, and otherwise the root event's. */
  | Of<'session:released', { daily?: true }>
  | Of<'session:parked', { runner: string; reason: string; until: string }>
  /** The session is no longer parked or held, and waits for a slot. */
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

/** Whether a session works on a task in its role. One that serves a call or a guard does not, and replaces no other. */
export function isAuthor({ taskId, call, forGuard }: SessionStart['data']): boolean {
  return taskId !== undefined && !call && !forGuard;
}
