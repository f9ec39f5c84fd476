export const TASK_STATUSES = [
  'backlog',
  'todo',
  'in-progress',
  'in-review',
  'landing',
  'done',
  'blocked',
  'cancelled',
  'reverted',
] as const;
export type TaskStatus = (typeof TASK_STATUSES)[number];

export const UNDER_WAY: readonly TaskStatus[] = ['in-progress', 'in-review', 'landing'];

export const FINISHED: readonly TaskStatus[] = ['done', 'cancelled', 'reverted'];

export const TASK_EVENTS = {
  ready: 'task:ready',
  start: 'task:started',
  submit: 'task:submitted',
  approve: 'task:approved',
  reject: 'task:rejected',
  block: 'task:blocked',
  unblock: 'task:unblocked',
  reopen: 'task:reopened',
  cancel: 'task:cancelled',
  retry: 'task:retried',
  take: 'task:taken',
  release: 'task:released',
} as const;
export type TaskVerb = keyof typeof TASK_EVENTS;
export const TASK_VERBS = Object.keys(TASK_EVENTS) as TaskVerb[];
/** The verbs for hooks and agents. Only a person takes a task, or gives it back. */
export const AUTOMATED_VERBS = TASK_VERBS.filter((verb) => verb !== 'take' && verb !== 'release');

export const CHAIN_VERBS = ['start', 'approve', 'reject'] as const;
export type ChainVerb = (typeof CHAIN_VERBS)[number];

export const WORKFLOW_STATUSES = ['active', 'paused', 'completed', 'cancelled', 'discarded'] as const;
export type WorkflowStatus = (typeof WORKFLOW_STATUSES)[number];

export const WORKFLOW_VERBS = [
  'approve',
  'request-approval',
  'advance',
  'reject',
  'pause',
  'resume',
  'cancel',
  'discard',
] as const;
export type WorkflowVerb = (typeof WORKFLOW_VERBS)[number];

export const ATTEMPT_STATUSES = ['succeeded', 'failed', 'timed-out', 'interrupted', 'cancelled'] as const;
export type AttemptStatus = (typeof ATTEMPT_STATUSES)[number];

export const EXECUTION_STATUSES = ['queued', 'running', ...ATTEMPT_STATUSES, 'skipped'] as const;
export type ExecutionStatus = (typeof EXECUTION_STATUSES)[number];

/** `slot` and `order` pass by themselves, and soon. */
export const WAIT_CODES = [
  'slot',
  'order',
  'debounce',
  'rate-limit',
  'retry',
  'no-worker',
  'no-dispatcher',
  'setup',
  'paused',
] as const;

/** docs/attention.md explains each kind. */
export const WAITING_KINDS = [
  'session',
  'execution',
  'guard',
  'hooks',
  'question',
  'usage-limit',
  'budget',
  'approval',
  'landing',
  'pull-request',
  'dependency',
  'chain',
  'workflow',
  'place',
  'resume',
  'start',
  'blocked',
  'taken',
  'unattended',
] as const;

/** The most pressing first. docs/attention.md explains each kind. */
export const ATTENTION_KINDS = [
  'service',
  'definition',
  'runner',
  'question',
  'approval',
  'landing',
  'blocked',
  'refused',
  'unattended',
  'taken',
  'dependency',
  'budget',
  'workflow',
  'chain',
  'failure',
  'listener',
  'message',
] as const;
export type AttentionKind = (typeof ATTENTION_KINDS)[number];

export const FAILURES = ['failed', 'timed-out', 'interrupted'] as const;

export const ATTENTION_MS = 7 * 24 * 3_600_000;

export const PAUSED = 'Hookline is paused; "hookline resume" lets tasks start and land again';
