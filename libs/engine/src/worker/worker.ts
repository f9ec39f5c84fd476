import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { attemptKey, guardQueue, HEARTBEAT_MS, jsonBytes, KIB, messageOf, SESSION_QUEUE } from '#contracts';
import type { ActionCommand, AttemptId, Outcome, WorkAnswer, WorkRequest } from '#contracts';
import type { Log } from '#engine/service';
import { isSandboxOffHere, sandboxProblem } from '#sandbox/host';
import { hasProgram } from '#workspace';
import type { Workspace } from '#workspace';
import type { Executor } from './attempt.js';
import { fitOutcome } from './fit-outcome.js';
import { perform, Stopped } from './perform.js';

export interface WorkerOptions {
  service: string;
  executors: Executor[];
  slots: Record<string, number>;
  ask: (request: WorkRequest) => Promise<WorkAnswer | undefined>;
  maxMessageBytes: number;
  workspace: Workspace;
  /** Where this machine reaches the API, if not at the address that the dispatcher names. */
  apiUrl?: string;
  log: Log;
  onAttempt?: (labels: { type: string; status: string }, seconds: number) => void;
}

interface Received {
  attempt: AttemptId;
  queue: string;
  stop: AbortController;
  outcome?: Outcome;
}

/** A guard's caller may hold the slot that the guard would wait for, so the limit for guards is very high. */
const GUARD_SLOTS = 1000;
/** The work that waits for a sandbox: agents, and the merge queue's steps. */
const TASK_QUEUES = [SESSION_QUEUE, 'landing'];
const LOOK_AGAIN_MS = 5000;
/** After a shutdown has stopped the actions: the time to kill their processes and to report. */
const FINAL_REPORT_MS = 6000;

export function slotsOf(service: string, executors: Executor[], slots: number): WorkerOptions['slots'] {
  return Object.fromEntries(
    executors.flatMap(({ type, queue = type, service: usual = service }) => [
      [queue, slots],
      [guardQueue(usual), GUARD_SLOTS],
    ]),
  );
}

/**
 * A worker has one request under way at a time, so each request lists all that earlier answers brought, and no attempt
 * is sent to it twice.
 */
export class Worker {
  private readonly identity: Pick<WorkRequest, 'worker' | 'nonce'>;
  private readonly received = new Map<string, Received>();
  private state: 'starting' | 'serving' | 'draining' | 'stopped' = 'starting';
  private hasNews = false;
  private asking?: Promise<void>;
  private onEmpty?: () => void;
  private heartbeats?: NodeJS.Timeout;
  private apiUrl = '';
  private programs: Record<string, boolean> = {};
  private lookedAt = 0;
  private noSandbox?: string;

  constructor(private readonly options: WorkerOptions) {
    this.identity = { worker: `${options.service}@${hostname()}:${process.pid}`, nonce: randomUUID() };
  }

  async start(): Promise<void> {
    await this.lookForSandbox();
    this.state = 'serving';
    // Asking renews the leases, and makes up for a lost signal or answer.
    this.heartbeats = setInterval(() => void this.ask(), HEARTBEAT_MS);
    await this.ask();
    // The first answer names the programs to look for, and the next request reports them.
    await this.asking;
  }

  wake(queue: string): void {
    if ((this.freeSlots()[queue] ?? 0) > 0) void this.ask();
  }

  async drain(graceMs: number): Promise<void> {
    const { log, executors } = this.options;
    this.state = 'draining';
    if (this.received.size > 0)
      log.info({}, `waiting up to ${graceMs / 1000} s for ${this.received.size} running`);
    await this.emptied(graceMs);
    for (const { stop } of this.received.values())
      stop.abort(new Stopped('interrupted', 'its worker was shut down'));
    if (this.received.size > 0) await this.emptied(FINAL_REPORT_MS);
    this.state = 'stopped';
    clearInterval(this.heartbeats);
    for (const executor of executors) await executor.close?.();
  }

  private emptied(withinMs: number): Promise<void> {
    return new Promise((resolve) => {
      this.onEmpty = resolve;
      setTimeout(resolve, withinMs).unref();
      void this.ask();
    });
  }

  private ask(): Promise<void> {
    this.hasNews = true;
    // What finishes in one turn of the event loop shares a request.
    return (this.asking ??= new Promise((resolve) => setImmediate(resolve))
      .then(() => this.exchange())
      .catch((error: unknown) => {
        this.options.log.error({}, `cannot ask for work: ${messageOf(error)}`);
      })
      .finally(() => {
        this.asking = undefined;
        if (this.hasNews) void this.ask();
        else if (this.received.size === 0) this.onEmpty?.();
      }));
  }

  /** Without an answer the actions keep running: the dispatcher may be cut off, and then leases do not age. */
  private async exchange(): Promise<void> {
    this.hasNews = false;
    if (this.state === 'stopped') return;
    const request = this.nextRequest();
    const answer = await this.options.ask(request);
    if (!answer) return;

    this.apiUrl = this.options.apiUrl ?? answer.api;
    for (const result of request.results) this.received.delete(attemptKey(result));
    for (const { job, action, attempt, queue } of answer.commands) {
      const id = { job, action, attempt };
      this.received.set(attemptKey(id), { attempt: id, queue, stop: new AbortController() });
    }
    for (const { reason, ...attempt } of answer.stop) {
      const why = reason === 'cancelled' ? 'cancelled on request' : 'a newer attempt has taken over';
      this.received.get(attemptKey(attempt))?.stop.abort(new Stopped('cancelled', why));
    }
    if (answer.more || [...this.received.values()].some(({ outcome }) => outcome)) this.hasNews = true;
    for (const command of answer.commands) void this.run(command);
    await this.lookFor(answer.programs);
  }

  /** Results that do not fit in one message are listed as running, and go with a later request. */
  private nextRequest(): WorkRequest {
    const { maxMessageBytes: maxBytes, workspace } = this.options;
    const { remoteFolder } = workspace;
    const all = [...this.received.values()];
    const request: WorkRequest = {
      ...this.identity,
      free: this.freeSlots(),
      running: all.map(({ attempt }) => attempt),
      results: [],
      programs: this.programs,
      noSandbox: this.noSandbox,
      copy: remoteFolder && `${hostname()}:${remoteFolder}`,
      maxBytes,
    };
    let room = maxBytes - KIB - jsonBytes(request);
    request.running = [];
    for (const { attempt, outcome } of all) {
      const fitted = outcome && request.results.length === 0 ? fitOutcome(outcome, room) : outcome;
      const bytes = fitted ? jsonBytes({ outcome: fitted }) : 0;
      if (fitted && (bytes <= room || request.results.length === 0)) {
        request.results.push({ ...attempt, outcome: fitted });
        room -= bytes;
      } else {
        request.running.push(attempt);
      }
    }
    return request;
  }

  private freeSlots(): WorkRequest['free'] {
    if (this.state !== 'serving') return {};
    const free = { ...this.options.slots };
    for (const { queue, outcome } of this.received.values())
      if (!outcome && queue in free) free[queue] = (free[queue] ?? 0) - 1;
    return free;
  }

  private async run({ assignment, ...id }: ActionCommand): Promise<void> {
    const { service, executors, workspace, log, onAttempt } = this.options;
    const received = this.received.get(attemptKey(id)) as Received;
    const executor = executors.find(({ type }) => type === assignment.type);
    const claim = { ...received.attempt, ...this.identity };
    const begin = performance.now();
    try {
      if (!executor)
        throw new Error(`this ${service} cannot run ${assignment.type}; is it an older release?`);
      const apiUrl = (): string => this.apiUrl;
      received.outcome = await perform(executor, claim, assignment, received.stop, {
        workspace,
        log,
        apiUrl,
      });
    } catch (error) {
      received.outcome = { status: 'failed', error: messageOf(error) };
    }
    onAttempt?.(
      { type: assignment.type, status: received.outcome.status },
      (performance.now() - begin) / 1000,
    );
    void this.ask();
  }

  private async lookFor(programs: string[]): Promise<void> {
    const isKnown = programs.join() === Object.keys(this.programs).join();
    if (isKnown && performance.now() - this.lookedAt < LOOK_AGAIN_MS) return;
    this.lookedAt = performance.now();
    const found = await Promise.all(
      programs.map((program) => hasProgram(program, this.options.workspace.root)),
    );
    this.programs = Object.fromEntries(programs.map((program, index) => [program, found[index] === true]));
    if (!isKnown) this.hasNews = true;
    await this.lookForSandbox();
  }

  private async lookForSandbox(): Promise<void> {
    const runsTasks = this.options.executors.some(({ type }) => TASK_QUEUES.includes(type));
    if (runsTasks && !isSandboxOffHere()) this.noSandbox = await sandboxProblem();
  }
}
