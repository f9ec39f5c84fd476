import { isInStream, isOnBoard } from '#contracts';
import type { Config, DispatcherAnswer, DispatcherRequest, Draft, HooklineEvent, Outcome } from '#contracts';
import type { EventStore } from '#engine/store';
import type { Job } from '../../../engine/src/dispatch/job.js';
import { planRun, runnersFor } from '../run-plan.js';
import { answerQuestion, askQuestion, noteFinalMove } from '../session-decisions.js';
import type { Refusal } from '../session-decisions.js';
import { identityOf } from '../session-facts.js';
import type { SessionChange, SessionFact } from '../session-facts.js';
import { evolveLimits, learnFromRun, USAGE_LIMIT_TYPES } from '../usage-limits.js';
import type { UsageLimits } from '../usage-limits.js';
import { Budgets, nextMidnight } from './budgets.js';
import type { SessionJob } from './session-job.js';
import { SessionsBy } from './sessions-by.js';

type Origin = { user?: string; id?: string };

/** What `Sessions` needs of the dispatcher. */
export interface SessionHost {
  config(): Config;
  record(job: SessionJob, fact: SessionChange, origin?: Origin): void;
  /** Says that a job's place in the ready queues may be out of date. */
  reconsider(stream: string): void;
}

/** The transitions after which the session that made them has nothing left to do. */
const FINAL_MOVES = ['task:submitted', 'task:approved', 'task:rejected', 'task:blocked', 'task:cancelled'];

/** The facts that change only their own session. Any other may change what the rest can do. */
const PRIVATE_FACTS = ['session:held', 'session:parked', '@session:requeued'];

/** Applies the rules that span sessions: budgets, usage limits, and one author at a time. */
export class Sessions {
  readonly budgets = new Budgets();
  private readonly all = new Map<string, SessionJob>();
  private readonly byRoot = new SessionsBy(({ root }) => root);
  private readonly byTask = new SessionsBy(({ task }) => task);
  private readonly byWaiter = new SessionsBy(({ waiter }) => waiter);
  private limits: UsageLimits = new Map();

  constructor(private readonly host: SessionHost) {}

  /** Reads what outlasts single sessions: today's spending, and the runners' limits. */
  async load(store: EventStore): Promise<void> {
    await this.budgets.loadToday(store);
    const facts = await store.readDecidedSince<SessionFact>(USAGE_LIMIT_TYPES, new Date(0));
    this.limits = facts.reduce(evolveLimits, this.limits);
  }

  add(job: SessionJob): void {
    this.all.set(job.stream, job);
    for (const index of [this.byRoot, this.byTask, this.byWaiter]) index.add(job);
  }

  forget(job: SessionJob): void {
    this.all.delete(job.stream);
    for (const index of [this.byRoot, this.byTask, this.byWaiter]) index.delete(job);
    if (!this.byRoot.has(job.root)) this.budgets.close(job.root);
  }

  /** Takes account of a fact that has just been recorded. */
  note(job: SessionJob, fact: Draft<SessionChange>): void {
    this.budgets.note(fact);
    const before = this.limits;
    this.limits = evolveLimits(before, fact);
    if (job.waiter !== undefined) this.host.reconsider(job.waiter);
    if (PRIVATE_FACTS.includes(fact.type)) return;
    const concernsAll = this.limits !== before || this.host.config().limits.dailyCost !== undefined;
    const concerned = concernsAll
      ? this.all.values()
      : [...this.byRoot.live(job.root), ...this.byTask.live(job.task)];
    for (const { stream } of concerned) this.host.reconsider(stream);
  }

  handle(event: HooklineEvent): void {
    if (isOnBoard(event)) this.handleMove(event);
    if (!isInStream(event, 'execution')) return;
    // An action that is postponed until its session goes on has no worker that could cancel the session.
    for (const job of this.byWaiter.live(event.stream))
      if (job.status !== 'running' && job.position < event.position)
        this.stop(job, 'the action that waited for it has ended');
  }

  /** Stops the sessions that this one replaces, records whether it is held or parked, and decides its next run. */
  plan(job: SessionJob): void {
    if (!job.isUnfinished) return;
    const older = (): SessionJob[] => this.byTask.live(job.task).filter((other) => job.replaces(other));
    for (const other of older()) this.stop(other, `session ${job.id} has replaced it`);
    while (job.status !== 'running') {
      const now = Date.now();
      job.next = planRun(job.state, job.start, {
        ...{ now, config: this.host.config(), limits: this.limits, predecessor: older()[0]?.id },
        tomorrow: nextMidnight(now),
        spent: this.budgets.spentAt(now, job.root),
      });
      if (!job.next.change) return;
      this.host.record(job, job.next.change);
    }
  }

  /** The session that an execution waits for, if that is parked, held or asking. The execution needs no worker meanwhile. */
  suspendedFor({ stream }: Job): SessionJob | undefined {
    return this.byWaiter.live(stream).find(({ isSuspended }) => isSuspended);
  }

  /** Records what the end of a run shows about its runner's usage limit. */
  learnFrom(job: SessionJob, outcome: Outcome): void {
    const fact = learnFromRun(this.limits, job.state, outcome, Date.now());
    if (fact) this.host.record(job, fact);
  }

  /** Ends the limits of a parked session's runners, or frees every session that the same budget holds and resets it. */
  release(stream: string, user?: string): DispatcherAnswer<'release'> {
    const job = this.all.get(stream);
    if (job?.status === 'parked') {
      for (const runner of runnersFor(job.start, this.host.config()))
        this.host.record(
          job,
          { type: '@runner:restored', data: { ...identityOf(job.start), runner } },
          { user },
        );
      return {};
    }
    if (job?.status !== 'held') return { refusal: `it is ${job?.status}, not held or parked` };
    const isDaily = ({ state }: SessionJob): true | undefined =>
      state.session.until !== undefined || undefined;
    const daily = isDaily(job);
    for (const each of daily ? this.all.values() : this.byRoot.live(job.root)) {
      if (each.status === 'held' && isDaily(each) === daily)
        this.host.record(
          each,
          { type: 'session:released', data: { ...identityOf(each.start), daily } },
          { user },
        );
    }
    return {};
  }

  ask({ job: stream, ...question }: DispatcherRequest<'ask'>): DispatcherAnswer<'ask'> {
    const origin = { id: question.questionId, user: this.all.get(stream)?.start.role };
    const { refusal } = this.decide(stream, origin, ({ state }) => askQuestion(state, question));
    return { refusal, questionId: this.all.get(stream)?.state.session.question?.questionId };
  }

  answer({
    job,
    questionId,
    answer,
    eventId,
    user,
  }: DispatcherRequest<'answer'>): DispatcherAnswer<'answer'> {
    return this.decide(job, { id: eventId, user }, ({ state }) => answerQuestion(state, questionId, answer));
  }

  private decide(
    stream: string,
    origin: Origin,
    rule: (job: SessionJob) => SessionChange[] | Refusal,
  ): Partial<Refusal> {
    const job = this.all.get(stream);
    if (!job) return { refusal: 'there is no such session' };
    const facts = rule(job);
    if ('refusal' in facts) return facts;
    for (const fact of facts) this.host.record(job, fact, origin);
    return {};
  }

  private handleMove({ type, subject, position, data }: HooklineEvent): void {
    for (const job of this.byTask.live(subject)) {
      if (FINAL_MOVES.includes(type) && data.sessionId === job.id)
        this.host.record(job, noteFinalMove(job.state));
      // It must not start once a runner is configured.
      else if (type === 'task:completed' && job.position < position && job.lacksRunner(this.host.config()))
        this.stop(job, 'its task was done before its role had a runner');
    }
  }

  private stop(job: SessionJob, reason: string): void {
    if (!job.isStopping(reason)) this.host.record(job, job.cancelled(reason));
  }
}
