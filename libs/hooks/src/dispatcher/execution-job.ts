import { ACTIONS, executorOf } from '#actions';
import {
  asHookRequest,
  causedByExecution,
  guardQueue,
  isInStream,
  isUnfinished,
  PAUSED,
  POSTPONEMENTS,
  streamName,
  triggerOf,
} from '#contracts';
import type { Cause, Claim, Draft, HooklineEvent, Outcome } from '#contracts';
import type { AttemptLease } from '../../../engine/src/attempt-lease.js';
import type { NextAttempt, Job, AttemptInput } from '../../../engine/src/dispatch/job.js';
import {
  awaitsResult,
  cancelExecution,
  canRetry,
  finishAttempt,
  interruptExecution,
  remainingActions,
  skipAction,
} from '../../../engine/src/execution-decisions.js';
import { currentStep, evolveExecution, startExecution, stepOutputs } from '../../../engine/src/execution.js';
import type { ExecutionChange, ExecutionStart, ExecutionState } from '../../../engine/src/execution.js';
import { executionOwner } from '../../../sessions/src/owner.js';
import type { Owner } from '../../../sessions/src/owner.js';
import type { Board } from '../../../tasks/src/board.js';
import { isMerge } from '../../../tasks/src/guards.js';
import { boardNamedIn, mergeRefusal } from '../../../tasks/src/merge-refusal.js';
import type { MergeRefusal } from '../../../tasks/src/merge-refusal.js';
import { conditionVariables } from '../condition-variables.js';
import { unmetCondition } from '../conditions.js';
import type { Definitions } from '../definitions.js';

export class ExecutionJob implements Job {
  readonly stream: string;
  readonly owner?: Owner;
  readonly slot?: Job['slot'];
  readonly debounce?: Job['debounce'];
  rateLimit?: Job['rateLimit'];
  /** Until it has begun or ended, a later event can take its place. */
  isReplaceable = true;
  version = 1;
  private state: ExecutionState;

  constructor(
    start: Draft<ExecutionStart>,
    readonly event: HooklineEvent,
  ) {
    this.stream = streamName('execution', start.data.executionId);
    this.state = startExecution(start);
    this.owner = executionOwner(event, start.data.actions, start.data.carried === true);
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
  private get isGuard(): boolean {
    return asHookRequest(this.event)?.data.guarding !== undefined;
  }

  get subject(): string | undefined {
    return this.event.subject;
  }

  get cause(): Cause {
    return causedByExecution(this.event, this.state.trigger.executionId);
  }

  get label(): string {
    return `hook ${this.state.trigger.hookName}`;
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

  /** The stream of the task or chain whose work it merges. A guard's transition is still being asked for, and so stands. */
  get mergedBoard(): string | undefined {
    const merges = this.state.steps.some(({ action }) => isMerge(action));
    return merges && !this.isGuard ? boardNamedIn(triggerOf(this.event)) : undefined;
  }

  get isAboutToMerge(): boolean {
    const isDue = this.isUnfinished && this.lease?.state !== 'running';
    return isDue && isMerge(currentStep(this.state).action) && this.skipped().length === 0;
  }

  mergeRefusal(board: Board): MergeRefusal | undefined {
    return mergeRefusal(triggerOf(this.event), board);
  }

  /** A merge that a block kept from running is still wanted, so it ends as a failure, which a person is told of. */
  refused({ reason: error, isBlocked }: MergeRefusal): ExecutionChange {
    return {
      type: isBlocked ? 'execution:failed' : 'execution:cancelled',
      data: { ...this.state.trigger, error },
    };
  }

  queueIn(definitions: Definitions): string {
    const elsewhere = this.elsewhere(definitions);
    if (elsewhere) return elsewhere.queue;
    const type = executorOf(currentStep(this.state).action);
    return this.isGuard ? guardQueue(ACTIONS.get(type)?.service ?? type) : type;
  }

  apply(record: Draft<ExecutionChange>): void {
    this.state = evolveExecution(this.state, record);
    this.version++;
    if (record.type === '@execution:admitted') this.rateLimit = undefined;
    if (record.type !== '@execution:delayed' && record.type !== '@action:skipped') this.isReplaceable = false;
  }

  due(definitions: Definitions): NextAttempt | undefined {
    const { current, hold: lease, retryAt } = this.state;
    if (!this.isUnfinished || lease?.state === 'running') return undefined;
    const { action, attempts, error } = currentStep(this.state);
    const isHeld =
      definitions.isPaused && !this.isGuard && ACTIONS.get(action.type)?.startsTask?.(action.fields);
    return {
      offer: { job: this.stream, action: current, attempt: attempts + 1 },
      queue: this.queueIn(definitions),
      notBefore: isHeld || retryAt === undefined ? undefined : Date.parse(retryAt),
      lastError: error,
      waitsFor: isHeld ? { code: 'paused', text: PAUSED } : undefined,
      unserved: this.elsewhere(definitions)?.advice,
    };
  }

  work({ config, files }: Definitions): AttemptInput {
    const { action, failures, postponements } = currentStep(this.state);
    const type = executorOf(action);
    const sources = ACTIONS.get(type)?.sources?.(action.fields, files);
    return {
      type,
      fields: {
        ...action.fields,
        ...ACTIONS.get(action.type)?.settings?.(config),
        ...(sources && { sources }),
      },
      timeout: action.timeout,
      failures,
      event: { ...triggerOf(this.event) },
      variables: { steps: stepOutputs(this.state), ...(postponements && { [POSTPONEMENTS]: postponements }) },
    };
  }

  claimed(claim: Omit<Claim, 'job'>): ExecutionChange {
    return { type: '@action:claimed', data: claim };
  }

  finished({ action, attempt }: AttemptLease, outcome: Outcome, now: string): ExecutionChange {
    return finishAttempt(this.state, { action, attempt, ...outcome }, now);
  }

  /** The records that skip the action that is due, if its `when` does not hold. */
  skipped(): ExecutionChange[] {
    const { when } = currentStep(this.state).action;
    if (!when) return [];
    const variables = { ...conditionVariables({ ...triggerOf(this.event) }), steps: stepOutputs(this.state) };
    const reason = unmetCondition(when, variables);
    return reason === undefined ? [] : skipAction(this.state, reason);
  }

  /** The record that its rate limit holds it back, unless it has one. */
  delayed(): ExecutionChange[] {
    return this.state.delayedAt ? [] : [{ type: '@execution:delayed', data: {} }];
  }

  cancelled(reason?: string): ExecutionChange {
    return cancelExecution(this.state, reason);
  }

  interrupted(error: string): ExecutionChange {
    return interruptExecution(this.state, error);
  }

  superseded(by: HooklineEvent): ExecutionChange {
    return { type: '@execution:debounced', data: { supersededBy: by.id } };
  }

  /** Given `latest`, the actions that are left are taken from the hook as it stands there. */
  retried(latest?: Definitions): ExecutionChange | { refusal: string } {
    if (!canRetry(this.state))
      return { refusal: `its status is ${this.status}, not failed, timed-out, interrupted or cancelled` };
    if (!latest) return { type: '@execution:retried', data: {} };
    const hook = latest.hooks.get(this.state.trigger.hookId);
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

  private elsewhere(definitions: Definitions): { queue: string; advice: string } | undefined {
    const { type, fields } = currentStep(this.state).action;
    return ACTIONS.get(type)?.elsewhere?.(fields, definitions);
  }
}
