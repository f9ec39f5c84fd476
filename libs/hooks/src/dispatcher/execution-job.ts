import { executorOf } from '#actions';
import type { ActionDefinition } from '#actions';
import {
  asRunRequest,
  causedByExecution,
  guardQueue,
  isInStream,
  isUnfinished,
  PAUSED,
  POSTPONEMENTS,
  STEP_REQUESTED,
  streamName,
  triggerOf,
} from '#contracts';
import type { Cause, Claim, Draft, HooklineEvent } from '#contracts';
import {
  awaitsResult,
  cancelExecution,
  canRetry,
  currentStep,
  evolveExecution,
  finishAttempt,
  interruptExecution,
  remainingActions,
  skipAction,
  startExecution,
  stepOutputs,
} from '#engine';
import type { AttemptLease, ExecutionChange, ExecutionStart, ExecutionState } from '#engine';
import type { AttemptInput, Job, JobKind, LeaseOutcome, NextAttempt } from '#engine/dispatch';
import { conditionVariables } from '../condition-variables.js';
import { unmetCondition } from '../conditions.js';
import type { Definitions } from '../definitions.js';

interface ExecutionKind extends JobKind {
  readonly definitions: Definitions;
  readonly actions: ReadonlyMap<string, ActionDefinition>;
}

export class ExecutionJob implements Job {
  readonly stream: string;
  /** The hook belongs to a task, chain or stage, and came with the event. */
  readonly isCarried: boolean;
  readonly slot?: Job['slot'];
  readonly debounce?: Job['debounce'];
  rateLimit?: Job['rateLimit'];
  isReplaceable = true;
  version = 1;
  state: ExecutionState;

  constructor(
    readonly kind: ExecutionKind,
    start: Draft<ExecutionStart>,
    readonly event: HooklineEvent,
  ) {
    this.stream = streamName('execution', start.data.executionId);
    this.state = startExecution(start);
    this.isCarried = start.data.carried === true;
    const { hookId, pace: { debounce, concurrency, rateLimit } = {} } = start.data;
    this.slot = concurrency && { ...concurrency, key: `${hookId} ${concurrency.key}` };
    this.rateLimit = rateLimit && { ...rateLimit, key: `${hookId} ${rateLimit.key}` };
    this.debounce = debounce && {
      key: `${hookId} ${debounce.key}`,
      until: Date.parse(start.time) + debounce.wait,
    };
  }

  /** Even with no subject, one event's hooks run one after another. No subject holds a line break. */
  get lane(): string {
    const { subject, type, id } = this.event;
    if (this.isGuard || subject === undefined) return `\n${id}`;
    // An agent's calls are many, and must not hold up its task's hooks, nor wait behind one that waits for the agent.
    if (isInStream(this.event, 'agent')) return `${subject}\nagent`;
    // A hook of the same subject may be waiting for the session that asks, and must not keep its question from a person.
    return type.startsWith('question:') ? `${subject}\nquestions` : subject;
  }

  /** A guard has no lane, because its caller may be a hook of the same subject that is waiting for it. */
  get isGuard(): boolean {
    return asRunRequest(this.event)?.data.guarding !== undefined;
  }

  get subject(): string | undefined {
    return this.event.subject;
  }

  get cause(): Cause {
    return causedByExecution(this.event, this.state.trigger.executionId);
  }

  get label(): string {
    return `${this.event.type === STEP_REQUESTED ? 'step' : 'hook'} ${this.state.trigger.hookName}`;
  }

  get status(): string {
    return this.state.status;
  }

  get error(): string | undefined {
    return this.state.error;
  }

  get isUnfinished(): boolean {
    return isUnfinished(this.state.status);
  }

  get isCancelling(): boolean {
    return this.state.cancelling;
  }

  get lease(): AttemptLease | undefined {
    return awaitsResult(this.state) ? this.state.hold : undefined;
  }

  get queue(): string {
    const { elsewhere } = this;
    if (elsewhere) return elsewhere.queue;
    const type = executorOf(currentStep(this.state).action);
    return this.isGuard ? guardQueue(this.kind.actions.get(type)?.service ?? type) : type;
  }

  get runsRemotely(): boolean | 'in-worktree' {
    const { action } = currentStep(this.state);
    const { actions, definitions } = this.kind;
    return actions.get(executorOf(action))?.runsRemotely?.(action.fields, definitions.files) ?? false;
  }

  apply(record: Draft<ExecutionChange>): void {
    this.state = evolveExecution(this.state, record);
    this.version++;
    if (record.type === '@execution:admitted') this.rateLimit = undefined;
    if (record.type !== '@execution:delayed' && record.type !== '@action:skipped') this.isReplaceable = false;
  }

  nextAttempt(): NextAttempt | undefined {
    const { current, hold: lease, retryAt } = this.state;
    if (!this.isUnfinished || lease?.state === 'running') return undefined;
    const { action, attempts, error } = currentStep(this.state);
    const isHeld =
      this.kind.definitions.isPaused &&
      !this.isGuard &&
      this.kind.actions.get(action.type)?.startsTask?.(action.fields);
    return {
      offer: { job: this.stream, action: current, attempt: attempts + 1 },
      queue: this.queue,
      notBefore: isHeld || retryAt === undefined ? undefined : Date.parse(retryAt),
      lastError: error,
      waitsFor: isHeld ? { code: 'paused', text: PAUSED } : undefined,
      unserved: this.elsewhere?.advice,
      needsSandbox:
        this.kind.definitions.config.sandbox !== 'off' &&
        this.kind.actions.get(action.type)?.runsTaskCode?.(action.fields),
    };
  }

  attemptInput(): AttemptInput {
    const { config, files } = this.kind.definitions;
    const { action, failures, postponements } = currentStep(this.state);
    const type = executorOf(action);
    const sources = this.kind.actions.get(type)?.sources?.(action.fields, files);
    return {
      type,
      fields: {
        ...action.fields,
        ...this.kind.actions.get(action.type)?.settings?.(config),
        ...(sources && { sources }),
      },
      timeout: action.timeout,
      failures,
      secrets: config.secrets,
      inheritEnv: config.inheritEnv,
      sandbox: config.sandbox,
      event: { ...triggerOf(this.event) },
      variables: { steps: stepOutputs(this.state), ...(postponements && { [POSTPONEMENTS]: postponements }) },
    };
  }

  claimed(claim: Omit<Claim, 'job'>): ExecutionChange {
    return { type: '@action:claimed', data: claim };
  }

  finished({ action, attempt }: AttemptLease, outcome: LeaseOutcome, now: string): ExecutionChange[] {
    return [finishAttempt(this.state, { action, attempt, ...outcome }, now)];
  }

  skipped(): ExecutionChange[] {
    const { when } = currentStep(this.state).action;
    if (!when) return [];
    const variables = { ...conditionVariables({ ...triggerOf(this.event) }), steps: stepOutputs(this.state) };
    const reason = unmetCondition(when, variables);
    return reason === undefined ? [] : skipAction(this.state, reason);
  }

  delayed(): ExecutionChange[] {
    return this.state.delayedAt ? [] : [{ type: '@execution:delayed', data: {} }];
  }

  cancelled(reason?: string): ExecutionChange[] {
    return this.isCancelling ? [] : [cancelExecution(this.state, reason)];
  }

  interrupted(error: string): ExecutionChange {
    return interruptExecution(this.state, error);
  }

  superseded({ event }: ExecutionJob): ExecutionChange[] {
    return [{ type: '@execution:debounced', data: { supersededBy: event.id } }];
  }

  retried(latest = false): ExecutionChange | { refusal: string } {
    if (!canRetry(this.state))
      return { refusal: `its status is ${this.status}, not failed, timed-out, interrupted or cancelled` };
    if (!latest) return { type: '@execution:retried', data: {} };
    const hook = this.kind.definitions.hooks.get(this.state.trigger.hookId);
    if (!hook)
      return {
        refusal: 'its hook was removed, or belongs to a task, chain or stage, so it has no later version',
      };
    const actions = remainingActions(this.state, hook.actions);
    if (actions) return { type: '@execution:retried', data: { actions } };
    return {
      refusal: `its hook's actions no longer line up with those that ran; "hookline replay" runs the hook from its start`,
    };
  }

  private get elsewhere(): { queue: string; advice?: string } | undefined {
    const { type, fields } = currentStep(this.state).action;
    return this.kind.actions.get(type)?.elsewhere?.(fields, this.kind.definitions);
  }
}
