import { isUnfinished } from '#contracts';
import type {
  Action,
  AttemptStatus,
  Claim,
  ExecutionStatus,
  Fact,
  Hook,
  JsonObject,
  Outcome,
} from '#contracts';
import type { ActionRun } from './api/views.js';
import type { AttemptLease } from './attempt-lease.js';

export type Trigger = {
  executionId: string;
  hookId: string;
  hookName: string;
  eventId: string;
  eventType: string;
  /** The stream of the transition or stage that waits for the execution's result. */
  awaitedBy?: string;
};

export type Triggered = Trigger & {
  actions: Action[];
  /** The execution before this one in its causal chain; none at the root, or after a task's first completion. */
  parentId?: string;
  /** The actions came with the event: a step, or the hook of a task, chain or stage. */
  carried?: true;
  /** The hook's limits, with their keys filled in. A debounce's wait counts from this record. */
  pace?: Pick<Hook, 'debounce' | 'concurrency' | 'rateLimit'>;
  /** The execution does not count towards `limits.executions`. */
  uncounted?: true;
};

export type AttemptResult = Outcome & {
  action: number;
  attempt: number;
  /** The worker's lease ran out, so the dispatcher made this result. */
  lapsed?: true;
};

export type ExecutionEnd = Trigger & { error?: string; result?: AttemptResult };

/** How a requested step ended: with its result, or with the reason why it could not be run. */
export type StepEnd = { executionId: string; time: string } & ({ output: JsonObject } | { error: string });

export type ExecutionStart =
  | Fact<'@execution:triggered', Triggered>
  | Fact<'execution:skipped', Triggered & { error: string; cycle?: string[] }>;

/** The execution begins, and counts towards its hook's rate limit. `key` names the hook too. */
export type Admitted = Fact<'@execution:admitted', { key: string; per: number }>;

export type ExecutionChange =
  // The hook's rate limit has no room for the execution yet.
  | Fact<'@execution:delayed', Record<string, never>>
  | Admitted
  | Fact<'@action:skipped', { action: number; reason: string }>
  | Fact<'@action:claimed', Omit<Claim, 'job'>>
  | Fact<'@action:finished', { result: AttemptResult; retryAt?: string }>
  | Fact<'@execution:cancel-requested', { reason?: string }>
  | Fact<'@execution:debounced', { supersededBy: string }>
  /** `actions` takes the place of the stopped action and of those after it. */
  | Fact<'@execution:retried', { actions?: Action[] }>
  | Fact<`execution:${AttemptStatus}`, ExecutionEnd>;

export type ExecutionFact = ExecutionStart | ExecutionChange;

export interface Step extends Omit<ActionRun, 'type' | 'id'> {
  action: Action;
  /** Attempts that `retry.attempts` does not count: postponed ones, and those before a person retried the execution. */
  earlierAttempts: number;
  postponements?: number;
  lostWorkers?: number;
  /** Attempts that ended for another reason than a lost worker. */
  failures: number;
}

export interface ExecutionState {
  trigger: Trigger;
  status: ExecutionStatus;
  triggeredAt: string;
  completedAt?: string;
  error?: string;
  steps: Step[];
  current: number;
  /** The latest claim. Read models store this field under this name. */
  hold?: AttemptLease;
  retryAt?: string;
  /** For a debounced execution: the id of the later event that replaced it. */
  supersededBy?: string;
  /** When the hook's rate limit first held the execution back, and when it let the execution begin. */
  delayedAt?: string;
  admittedAt?: string;
  cancelling: boolean;
  /** Set with `cancelling`, unless a person asked. */
  cancelReason?: string;
}

type Timed<F> = F & { time: string };

export function isExecutionStart<F extends { type: string }>(
  fact: F,
): fact is Extract<F, { type: ExecutionStart['type'] }> {
  return fact.type === '@execution:triggered' || fact.type === 'execution:skipped';
}

export function startExecution(fact: Timed<ExecutionStart>): ExecutionState {
  const { executionId, hookId, hookName, eventId, eventType, awaitedBy, actions } = fact.data;
  const queued: ExecutionState = {
    trigger: { executionId, hookId, hookName, eventId, eventType, awaitedBy },
    status: 'queued',
    triggeredAt: fact.time,
    steps: actions.map(queuedStep),
    current: 0,
    cancelling: false,
  };
  return fact.type === 'execution:skipped' ? end(queued, 'skipped', fact.time, fact.data.error) : queued;
}

export function evolveExecution(state: ExecutionState, fact: Timed<ExecutionChange>): ExecutionState {
  switch (fact.type) {
    case '@execution:delayed':
      return { ...state, delayedAt: fact.time };
    case '@execution:admitted':
      return { ...state, admittedAt: fact.time };
    case '@action:skipped': {
      const { action, reason } = fact.data;
      return {
        ...state,
        steps: changeStep(state, action, { status: 'skipped', skipReason: reason, ...NO_RESULT }),
        current: Math.min(action + 1, state.steps.length - 1),
        // The skip may rest on an attempt that lost its worker, so a late result of that attempt no longer counts.
        hold: state.hold && { ...state.hold, state: 'settled' },
        retryAt: undefined,
      };
    }
    case '@action:claimed': {
      const { action, attempt } = fact.data;
      const steps = changeStep(state, action, {
        status: 'running',
        attempts: attempt,
        startedAt: fact.time,
        ...NO_RESULT,
      });
      return {
        ...state,
        status: 'running',
        steps,
        hold: { ...fact.data, state: 'running' },
        retryAt: undefined,
      };
    }
    case '@action:finished': {
      const { result, retryAt } = fact.data;
      if (result.postponed && retryAt !== undefined) return { ...postpone(resume(state), result), retryAt };
      const current = retryAt === undefined ? result.action + 1 : result.action;
      return { ...withResult(resume(state), result, fact.time), current, retryAt };
    }
    case '@execution:cancel-requested':
      return { ...state, cancelling: true, cancelReason: fact.data.reason };
    case '@execution:debounced':
      return { ...end(state, 'skipped', fact.time), ...fact.data };
    case '@execution:retried': {
      const stopped = currentStep(state);
      const [action = stopped.action, ...later] =
        fact.data.actions ?? state.steps.slice(state.current).map((step) => step.action);
      const steps: Step[] = [
        ...state.steps.slice(0, state.current),
        { ...stopped, action, status: 'queued', earlierAttempts: stopped.attempts, lostWorkers: undefined },
        ...later.map(queuedStep),
      ];
      return { ...resume({ ...state, steps }), status: 'queued', hold: undefined, cancelling: false };
    }
    case 'execution:succeeded':
    case 'execution:failed':
    case 'execution:timed-out':
    case 'execution:interrupted':
    case 'execution:cancelled': {
      const { result, error } = fact.data;
      const status = fact.type.slice('execution:'.length) as AttemptStatus;
      return end(result ? withResult(state, result, fact.time) : state, status, fact.time, error);
    }
  }
}

export function foldExecution(history: Timed<ExecutionFact>[]): ExecutionState | undefined {
  return history.reduce<ExecutionState | undefined>(
    (state, fact) => (isExecutionStart(fact) ? startExecution(fact) : state && evolveExecution(state, fact)),
    undefined,
  );
}

export function currentStep(state: ExecutionState): Step {
  return stepAt(state, state.current);
}

export function stepAt({ steps, trigger }: ExecutionState, index: number): Step {
  const step = steps[index];
  if (!step) throw new Error(`execution ${trigger.executionId} has no action ${index}`);
  return step;
}

export function stepOutputs({ steps, current }: ExecutionState): JsonObject {
  return Object.fromEntries(
    steps
      .slice(0, current)
      .flatMap(({ action, status, error, output }) =>
        action.id ? [[action.id, { status, error, ...output }]] : [],
      ),
  );
}

export function rateLimitDelay({ delayedAt, admittedAt }: ExecutionState): number | undefined {
  return delayedAt && admittedAt ? Date.parse(admittedAt) - Date.parse(delayedAt) : undefined;
}

function queuedStep(action: Action): Step {
  return { action, status: 'queued', attempts: 0, earlierAttempts: 0, failures: 0 };
}

const NO_RESULT = { output: undefined, error: undefined, completedAt: undefined };

function changeStep(state: ExecutionState, index: number, change: Partial<Step>): Step[] {
  return state.steps.with(index, { ...stepAt(state, index), ...change });
}

function withResult(state: ExecutionState, result: AttemptResult, time: string): ExecutionState {
  const { action, status, output, error, lapsed } = result;
  const step = stepAt(state, action);
  const failures = step.failures + Number(status !== 'succeeded' && status !== 'interrupted');
  const lostWorkers = lapsed && (step.lostWorkers ?? 0) + 1;
  return {
    ...state,
    steps: changeStep(state, action, { status, output, error, failures, lostWorkers, completedAt: time }),
    // An execution that is cancelled just as an action succeeds resumes after that action.
    current: status === 'succeeded' ? Math.min(action + 1, state.steps.length - 1) : action,
    hold: state.hold && { ...state.hold, state: lapsed ? 'lapsed' : 'settled' },
  };
}

function postpone(state: ExecutionState, { action, error }: AttemptResult): ExecutionState {
  const { earlierAttempts, postponements = 0 } = stepAt(state, action);
  const counts = { earlierAttempts: earlierAttempts + 1, postponements: postponements + 1 };
  return {
    ...state,
    steps: changeStep(state, action, { status: 'queued', error, ...counts }),
    hold: state.hold && { ...state.hold, state: 'settled' },
  };
}

function end(state: ExecutionState, status: ExecutionStatus, time: string, error?: string): ExecutionState {
  const steps = state.steps.map((step): Step =>
    step.status === 'queued' ? { ...step, status: 'skipped' } : step,
  );
  return { ...state, status, steps, completedAt: time, error, retryAt: undefined };
}

function resume(state: ExecutionState): ExecutionState {
  if (isUnfinished(state.status)) return state;
  const steps = state.steps.map((step): Step =>
    step.status === 'skipped' && step.skipReason === undefined ? { ...step, status: 'queued' } : step,
  );
  return { ...state, status: 'running', steps, completedAt: undefined, error: undefined };
}
