import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { DispatcherClient } from '#bus';
import { guardQueue, HEARTBEAT_MS, messageOf } from '#contracts';
import type { Claim, DispatcherAnswer, DispatcherRequest, Offer } from '#contracts';
import type { Log } from '#service';
import { hasProgram } from '#workspace';
import type { Workspace } from '#workspace';
import type { Executor } from './attempt.js';
import { perform, Stopped } from './perform.js';

interface Held {
  claim: Claim;
  stop: AbortController;
  /** Settles once the dispatcher has the result, or has refused the claim. */
  done: Promise<void>;
}

const ASK_AGAIN_MS = 250;
const LOOK_AGAIN_MS = 5000;
/** After a shutdown has stopped the actions: the time to kill their processes and to report. */
const LAST_WORDS_MS = 6000;

export function queuesOf(service: string, executors: Executor[]): string[] {
  return [...executors.map(({ type, queue = type }) => queue), guardQueue(service)];
}

/** What every worker does, whatever it runs: claim, keep the lease alive, stop when told, and report. */
export class Worker {
  readonly id: string;
  private readonly held = new Map<string, Held>();
  /** The nonces of the claims that were granted. */
  private readonly granted = new Set<string>();
  private state: 'serving' | 'draining' | 'stopped' = 'serving';
  private apiUrl = '';
  private programs: Record<string, boolean> = {};
  private lookedAt = 0;
  private heartbeats?: NodeJS.Timeout;

  constructor(
    private readonly service: string,
    private readonly executors: Executor[],
    private readonly dispatcher: Pick<DispatcherClient, 'ask'>,
    private readonly workspace: Workspace,
    private readonly log: Log,
    private readonly onAttempt?: (labels: { type: string; status: string }, seconds: number) => void,
  ) {
    this.id = `${service}@${hostname()}:${process.pid}`;
  }

  /** Resolves when a dispatcher knows of this worker, or none answers. */
  async start(): Promise<void> {
    this.heartbeats = setInterval(() => void this.beat(), HEARTBEAT_MS);
    // The first answer names the programs to look for, and the second beat reports them.
    await this.beat();
    if (Object.keys(this.programs).length > 0) await this.beat();
  }

  /** Resolves when the slot is free again: before the result is confirmed, and for a guard as soon as it is claimed. */
  take(queue: string, offer: Offer, acknowledge: () => void): Promise<void> {
    const claim = { ...offer, worker: this.id, nonce: randomUUID() };
    const stop = new AbortController();
    return new Promise((freeSlot) => {
      const onClaimed = (): void => {
        acknowledge();
        if (queue === guardQueue(this.service)) freeSlot();
      };
      const done = this.work(claim, stop, onClaimed, freeSlot)
        .catch((error: unknown) => {
          this.log.error({ job: claim.job }, `lost hold of ${claim.job}: ${messageOf(error)}`);
        })
        .finally(() => {
          this.held.delete(claim.nonce);
          this.granted.delete(claim.nonce);
          freeSlot();
        });
      this.held.set(claim.nonce, { claim, stop, done });
    });
  }

  /** Lets running actions finish for a while, then interrupts the rest. */
  async drain(graceMs: number): Promise<void> {
    this.state = 'draining';
    const finishedWithin = (ms: number): Promise<unknown> =>
      Promise.race([
        Promise.all([...this.held.values()].map(({ done }) => done)),
        sleep(ms, undefined, { ref: false }),
      ]);
    if (this.held.size > 0)
      this.log.info({}, `waiting up to ${graceMs / 1000} s for ${this.held.size} running`);
    await finishedWithin(graceMs);
    for (const { stop } of this.held.values())
      stop.abort(new Stopped('interrupted', 'its worker was shut down'));
    await finishedWithin(LAST_WORDS_MS);
    this.state = 'stopped';
    clearInterval(this.heartbeats);
    for (const executor of this.executors) await executor.close?.();
  }

  private async work(
    claim: Claim,
    stop: AbortController,
    onClaimed: () => void,
    freeSlot: () => void,
  ): Promise<void> {
    const answer = await this.insist('claim', claim);
    if (!answer) return;
    onClaimed();
    if (!answer.assignment) return;
    const executor = this.executors.find(({ type }) => type === answer.assignment?.type);
    if (!executor)
      throw new Error(`${this.service} cannot run ${answer.assignment.type}; is it an older release?`);

    this.granted.add(claim.nonce);
    this.apiUrl = answer.assignment.api;
    const { workspace, log } = this;
    const begin = performance.now();
    const outcome = await perform(executor, claim, answer.assignment, stop, {
      workspace,
      log,
      apiUrl: () => this.apiUrl,
    });
    freeSlot();
    this.onAttempt?.({ type: executor.type, status: outcome.status }, (performance.now() - begin) / 1000);
    await this.insist('report', { claim, outcome });
  }

  /** Both requests are safe to repeat, and silence does not tell whether one was recorded. */
  private async insist<Name extends 'claim' | 'report'>(
    name: Name,
    request: DispatcherRequest<Name>,
  ): Promise<DispatcherAnswer<Name> | undefined> {
    while (this.state !== 'stopped') {
      const answer = await this.dispatcher.ask(name, request);
      if (answer) return answer;
      await sleep(ASK_AGAIN_MS);
    }
    return undefined;
  }

  /** Silence stops nothing: the dispatcher may be the one that is cut off, and then leases do not age. */
  private async beat(): Promise<void> {
    // A claim still in flight is sent too, since only its answer may be lost; but a verdict on it would be early.
    const granted = new Set(this.granted);
    const answer = await this.dispatcher.ask('heartbeat', {
      worker: this.id,
      queues: this.state === 'serving' ? queuesOf(this.service, this.executors) : [],
      programs: this.programs,
      claims: [...this.held.values()].map(({ claim }) => claim),
    });
    if (!answer) return;
    this.apiUrl = answer.api;
    for (const { nonce, reason } of answer.stop.filter(({ nonce }) => granted.has(nonce))) {
      const why = reason === 'cancelled' ? 'cancelled on request' : 'a newer attempt has taken over';
      this.held.get(nonce)?.stop.abort(new Stopped('cancelled', why));
    }
    await this.lookFor(answer.programs);
  }

  private async lookFor(programs: string[]): Promise<void> {
    const isKnown = programs.join() === Object.keys(this.programs).join();
    if (isKnown && performance.now() - this.lookedAt < LOOK_AGAIN_MS) return;
    this.lookedAt = performance.now();
    const found = await Promise.all(programs.map((program) => hasProgram(program, this.workspace.root)));
    this.programs = Object.fromEntries(programs.map((program, index) => [program, found[index] === true]));
  }
}
