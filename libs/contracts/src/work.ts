import type { JsonObject } from './json.js';
import type { AttemptEnding } from './statuses.js';
import type { QueueStatus } from './views.js';

/** What the dispatcher and its workers say to each other. A job is an execution or a session, named by its stream. */

/** A queue message. It only names an attempt; the claim decides who runs it. */
export type Offer = { job: string; action: number; attempt: number };

/** One worker's hold on an attempt. The nonce lets it ask again without becoming its own rival. */
export type Claim = Offer & { worker: string; nonce: string };

export interface Assignment {
  type: string;
  fields: JsonObject;
  timeout: number;
  /** Earlier attempts at this action that ended for another reason than a lost worker. */
  failures: number;
  /** The event that the action answers. The worker derives its variables from it. */
  event: JsonObject;
  /** Variables beside the event's own. */
  variables: JsonObject;
  /** The names of the declared secrets. */
  secrets: string[];
  api: string;
  token: string;
}

export type Outcome = {
  status: AttemptEnding;
  output?: JsonObject;
  error?: string;
  /** Another attempt would fail in the same way. */
  permanent?: boolean;
  /** The least time before another attempt, in milliseconds. */
  retryAfter?: number;
  /** It was told to come back later, which uses up no attempt. */
  postponed?: boolean;
};

export interface Heartbeat {
  worker: string;
  queues: string[];
  claims: Claim[];
  /** Whether it has each of the runners' programs that it has looked for. */
  programs: Record<string, boolean>;
}

export type StopReason = 'superseded' | 'cancelled';

export interface DispatcherRequests {
  claim(claim: Claim): { assignment?: Assignment };
  report(report: { claim: Claim; outcome: Outcome }): { accepted: boolean };
  heartbeat(heartbeat: Heartbeat): {
    stop: { nonce: string; reason: StopReason }[];
    api: string;
    programs: string[];
  };
  /** For a worker that is not on the bus, and so asks for what a queue would bring it. */
  offers(request: { queue: string; most: number }): { offers: Offer[] };
  cancel(request: { job: string; user?: string }): { refusal?: string };
  retry(request: { job: string; user?: string }): { refusal?: string };
  release(request: { job: string; user?: string }): { refusal?: string };
  /** Why each of these jobs is not running; one that runs or has ended is left out. */
  explain(request: { jobs: string[] }): Record<string, string>;
  overview(request: object): { queues: QueueStatus[]; attention: string[]; programs: Heartbeat['programs'] };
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

/** The queue, and the action type, that runs an agent session. */
export const SESSION_QUEUE = 'session';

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

export const TOOLS_PATTERN = 'agent-spawner.tools';
/** How long an MCP server is given to start and list its tools. */
export const TOOLS_PATIENCE_MS = 20_000;
