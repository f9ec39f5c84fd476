import type { Cause } from './events.js';
import type { JsonObject } from './json.js';
import type { SandboxChoice } from './sandbox.js';
import type { AttemptStatus, WAIT_CODES } from './statuses.js';

/** A job is an execution or a session, named by its stream. */

export type AttemptId = { job: string; action: number; attempt: number };

/** `worker` is for people; `nonce` tells one run of a worker from any other. */
export type Claim = AttemptId & { worker: string; nonce: string; remote?: true };

export interface Assignment {
  type: string;
  fields: JsonObject;
  timeout: number;
  /** Earlier attempts at this action that ended for another reason than a lost worker. */
  failures: number;
  event: JsonObject;
  variables: JsonObject;
  secrets: string[];
  inheritEnv?: string[];
  sandbox?: SandboxChoice;
  api: string;
  token: string;
}

/** The variable that counts an action's postponed attempts. No template can name it. */
export const POSTPONEMENTS = 'postponed attempts';

export type Outcome = {
  status: AttemptStatus;
  output?: JsonObject;
  error?: string;
  /** Another attempt would fail in the same way. */
  permanent?: boolean;
  /** The least time before another attempt, in milliseconds. */
  retryAfter?: number;
  /** The action was told to try again later, which does not count as a failed attempt. */
  postponed?: boolean;
};

export type StopReason = 'superseded' | 'cancelled';

/** Renews the worker's leases, and is safe to lose or repeat. */
export interface WorkRequest extends Pick<Claim, 'worker' | 'nonce'> {
  /** Slots by queue, offered to this request alone. */
  free: Record<string, number>;
  /** The attempts that the worker has received, and whose results are neither confirmed nor in `results`. */
  running: AttemptId[];
  results: (AttemptId & { outcome: Outcome })[];
  /** Whether the worker has each of the runners' programs that it has looked for. */
  programs: Record<string, boolean>;
  /** Why the worker's machine has no sandbox, if it has none and should. */
  noSandbox?: string;
  /** A remote worker's machine and folder. Any other worker has the user's own workspace. */
  copy?: string;
  maxBytes: number;
}

export type ActionCommand = AttemptId & { queue: string; assignment: Assignment };

/** Sent once the request's results and the new claims are committed. */
export interface WorkAnswer {
  commands: ActionCommand[];
  more?: true;
  stop: (AttemptId & { reason: StopReason })[];
  api: string;
  programs: string[];
}

export interface WaitReason {
  code: (typeof WAIT_CODES)[number];
  text: string;
}

export interface DispatcherRequests {
  work(request: WorkRequest): WorkAnswer;
  /** Hookline gives a `reason` when it stops a session by itself. */
  cancel(request: { job: string; user?: string; reason?: string }): { refusal?: string };
  retry(request: { job: string; user?: string; latest?: boolean }): { refusal?: string };
  release(request: { job: string; user?: string }): { refusal?: string };
  /** Says that an ended session has left its task unmoved. `cause` names the session's last event. */
  abandon(request: { job: string; taskStatus: string; cause: Cause }): { refusal?: string };
  /** The question's id is that of its event. Asking the session's open question again gives that one's id. */
  ask(request: { job: string; questionId: string; text: string; options?: string[] }): {
    refusal?: string;
    questionId?: string;
  };
  answer(request: { job: string; questionId: string; answer: string; eventId: string; user?: string }): {
    refusal?: string;
  };
  /** The task whose work an attempt may write. None once its lease has ended. */
  lease(request: AttemptId): { task?: string };
  explain(request: { jobs: string[] }): Record<string, WaitReason>;
  overview(request: object): {
    queues: QueueStatus[];
    workers: WorkerStatus[];
    obstacles: StuckJobs[];
    programs: WorkRequest['programs'];
  };
}

export function attemptKey({ job, action, attempt }: AttemptId): string {
  return `${job}/${action}/${attempt}`;
}

export type DispatcherRequest<Name extends keyof DispatcherRequests> = Parameters<
  DispatcherRequests[Name]
>[0];
export type DispatcherAnswer<Name extends keyof DispatcherRequests> = ReturnType<DispatcherRequests[Name]>;

export function dispatcherPattern(name: keyof DispatcherRequests): string {
  return `dispatcher.${name}`;
}

export const DEFAULT_PORT = 7433;

export const DASHBOARD_PATH = '/dashboard/';

export const HEARTBEAT_MS = 1000;

export const WORKER_SLOTS = 'worker-slots';

export const SESSION_QUEUE = 'session';

/** For the merge queue's trials, which any git worker can run. */
export const TRIAL_QUEUE = 'trial';

/** A guard's caller may hold the very slot that the guard would wait for, so each service has a queue for guards. */
export function guardQueue(service: string): string {
  return `guards-${service}`;
}

/** For a `custom` handler that is in no file, which a program may serve through the SDK. */
export function handlerQueue(handler: string): string {
  return `handler:${handler}`;
}

export function isHandlerQueue(queue: string): boolean {
  return queue.startsWith(handlerQueue(''));
}

export const REBUILD_PATTERN = 'event-store.rebuild';
export const PRUNE_PATTERN = 'event-store.prune';

export const TOOLS_PATTERN = 'agent-spawner.tools';
export const TOOLS_TIMEOUT_MS = 20_000;

export interface StuckJobs {
  queue: string;
  count: number;
  reason: string;
  service?: string;
}

export type QueueStatus = { queue: string; workers: number; waiting: number; running: number };

export type WorkerStatus = {
  service: string;
  machine: string;
  pid: number;
  remote: boolean;
  running: { job: string; label: string; subject?: string }[];
};
