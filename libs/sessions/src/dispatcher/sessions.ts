import type { Counter } from 'prom-client';
import { isInStream, isOnBoard, roleOf, SESSION_QUEUE } from '#contracts';
import type {
  Config,
  DispatcherAnswer,
  DispatcherRequest,
  Draft,
  HooklineEvent,
  WaitReason,
} from '#contracts';
import type { Dispatch, Job, JobKind, RecordOrigin } from '#engine/dispatch';
import type { EventStore } from '#engine/store';
import type { Definitions } from '#hooks';
import type { Sharers, Spent } from '../budget.js';
import { abandonSession } from '../retry.js';
import { planRun, runnersFor } from '../run-plan.js';
import { answerQuestion, askQuestion, noteFinalMove } from '../session-decisions.js';
import type { Refusal } from '../session-decisions.js';
import { identityOf } from '../session-facts.js';
import type { SessionChange, SessionFact } from '../session-facts.js';
import { evolveLimits, limitsOn, USAGE_LIMIT_TYPES } from '../usage-limits.js';
import type { UsageLimits } from '../usage-limits.js';
import { Budgets, nextMidnight } from './budgets.js';
import { SessionJob } from './session-job.js';
import { SessionsBy } from './sessions-by.js';

/** The transitions after which the session that made them has nothing left to do. */
const FINAL_MOVES = ['task:submitted', 'task:approved', 'task:rejected', 'task:blocked', 'task:cancelled'];

/** The facts that change only their own session. Any other may change what the rest can do. */
const FACTS_OF_ONE_SESSION = ['session:held', 'session:parked', 'session:abandoned', '@session:requeued'];

export class Sessions implements JobKind<SessionJob> {
  readonly services = new Map([[SESSION_QUEUE, 'agent-spawner']]);
  readonly stopsWithDispatcher = true;
  limits: UsageLimits = new Map();
  private readonly budgets = new Budgets();
  private readonly all = new Map<string, SessionJob>();
  private readonly byRoot = new SessionsBy(({ root }) => root);
  private readonly byTask = new SessionsBy(({ task }) => task);
  private readonly byWaiter = new SessionsBy(({ waiter }) => waiter);

  constructor(
    private readonly dispatch: Dispatch,
    private readonly store: EventStore,
    readonly definitions: Definitions,
    private readonly ends: Counter<'status'>,
  ) {}

  private get config(): Config {
    return this.definitions.config;
  }

  async load(): Promise<void> {
    await this.budgets.loadToday(this.store);
    const facts = await this.store.readDecidedSince<SessionFact>(USAGE_LIMIT_TYPES, new Date(0));
    this.limits = facts.reduce(evolveLimits, this.limits);
  }

  async restore(records: HooklineEvent[]): Promise<SessionJob[]> {
    const starts = (records as HooklineEvent<SessionFact>[]).filter(
      (record) => record.type === 'session:created',
    );
    await this.budgets.open(
      this.store,
      starts.map(({ correlationid }) => correlationid),
    );
    return starts.map((start) => new SessionJob(this, start));
  }

  /** `session:created` asks for a session. The dispatcher takes its stream over, and writes all the rest. */
  prepare(events: HooklineEvent[]): Promise<string[]> {
    return Promise.resolve(
      events.flatMap(({ type, stream }) => (type === 'session:created' ? (stream ?? []) : [])),
    );
  }

  programsFor(queues: string[]): string[] {
    const runners = queues.includes(SESSION_QUEUE) ? Object.values(this.config.runners) : [];
    return [...new Set(runners.flatMap(({ command }) => command.slice(0, 1)))];
  }

  ended({ status }: SessionJob): void {
    this.ends.inc({ status });
  }

  adopted(job: SessionJob): void {
    this.all.set(job.stream, job);
    for (const index of [this.byRoot, this.byTask, this.byWaiter]) index.add(job);
  }

  forget(job: SessionJob): void {
    this.all.delete(job.stream);
    for (const index of [this.byRoot, this.byTask, this.byWaiter]) index.delete(job);
    if (!this.byRoot.has(job.root)) this.budgets.close(job.root);
  }

  recorded(job: SessionJob, fact: Draft<SessionChange>): void {
    this.budgets.note(fact);
    const before = this.limits;
    this.limits = evolveLimits(before, fact);
    const waiter = this.dispatch.jobs.get(job.waiter ?? '');
    if (waiter) this.dispatch.reconsider(waiter);
    if (FACTS_OF_ONE_SESSION.includes(fact.type)) return;
    const concernsAll = this.limits !== before || this.config.limits.dailyCost !== undefined;
    const concerned = concernsAll
      ? this.all.values()
      : [...this.byRoot.live(job.root), ...this.byTask.live(job.task)];
    for (const other of concerned) this.dispatch.reconsider(other);
  }

  handle(event: HooklineEvent): void {
    if (isOnBoard(event)) this.handleMove(event);
    if (!isInStream(event, 'execution')) return;
    // An action that is postponed until its session goes on has no worker that could cancel the session.
    for (const job of this.byWaiter.live(event.stream))
      if (job.status !== 'running' && job.position < event.position)
        this.stop(job, 'the action that waited for it has ended');
  }

  plan(job: SessionJob): void {
    if (!job.isUnfinished) return;
    const older = (): SessionJob[] => this.byTask.live(job.task).filter((other) => job.replaces(other));
    for (const other of older()) this.stop(other, `session ${job.id} has replaced it`);
    while (job.status !== 'running') {
      const now = Date.now();
      job.next = planRun(job.state, job.start, {
        ...{ now, config: this.config, limits: this.limits, predecessor: older()[0]?.id },
        tomorrow: nextMidnight(now),
        spent: this.budgets.spentAt(now, job.root),
        sharers: this.sharersWith(job),
      });
      if (!job.next.change) return;
      this.dispatch.record(job, job.next.change);
    }
  }

  holdsBack(job: Job): WaitReason | undefined {
    const awaited = this.suspendedFor(job);
    return awaited && { code: 'retry', text: `for session ${awaited.id}, which is ${awaited.status}` };
  }

  /** A session that is parked or asks wants no worker, and nor does an action that waits for a suspended session. */
  wantsNoWorker(job: Job): boolean {
    const session = this.all.get(job.stream);
    if (session) return session.isSuspended && session.status !== 'held';
    return !job.lease && this.suspendedFor(job) !== undefined;
  }

  /** Ends the limits of a parked session's runners, or frees every session that the same budget holds and resets it. */
  release({ job: stream, user }: DispatcherRequest<'release'>): DispatcherAnswer<'release'> {
    const job = this.all.get(stream);
    if (job?.status === 'parked') {
      if (job.state.session.cause === 'checkout')
        this.dispatch.record(job, { type: '@session:requeued', data: identityOf(job.start) }, { user });
      const limits = runnersFor(job.start, this.config).flatMap((scope) => limitsOn(this.limits, scope));
      for (const { runner, model } of limits)
        this.dispatch.record(
          job,
          { type: '@runner:restored', data: { ...identityOf(job.start), runner, model } },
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
        this.dispatch.record(
          each,
          { type: 'session:released', data: { ...identityOf(each.start), daily } },
          { user },
        );
    }
    return {};
  }

  abandon({ job, taskStatus, cause }: DispatcherRequest<'abandon'>): DispatcherAnswer<'abandon'> {
    return this.decide(job, { cause }, ({ state, start }) =>
      abandonSession(state, start, roleOf(this.config, start.role), taskStatus),
    );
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

  private sharersWith({ root }: SessionJob): Record<keyof Spent, Sharers> {
    const running = [...this.dispatch.leases.keys()].filter((job) => job instanceof SessionJob);
    const givenTo = (jobs: SessionJob[]): number[] => jobs.map(({ state }) => state.run?.budgetUsd ?? 0);
    return {
      root: { given: givenTo(running.filter((job) => job.root === root)), expected: 0 },
      day: { given: givenTo(running), expected: this.config.autostart?.limit ?? 0 },
    };
  }

  private suspendedFor({ stream }: Job): SessionJob | undefined {
    return this.byWaiter.live(stream).find(({ isSuspended }) => isSuspended);
  }

  private decide(
    stream: string,
    origin: RecordOrigin,
    rule: (job: SessionJob) => SessionChange[] | Refusal,
  ): Partial<Refusal> {
    const job = this.all.get(stream);
    if (!job) return { refusal: 'there is no such session' };
    const facts = rule(job);
    if ('refusal' in facts) return facts;
    for (const fact of facts) this.dispatch.record(job, fact, origin);
    return {};
  }

  private handleMove({ type, subject, position, data }: HooklineEvent): void {
    for (const job of this.byTask.live(subject)) {
      if (FINAL_MOVES.includes(type) && data.sessionId === job.id)
        this.dispatch.record(job, noteFinalMove(job.state));
      // A session whose task is done must not start once a runner is configured.
      else if (type === 'task:completed' && job.position < position && job.lacksRunner)
        this.stop(job, 'its task was done before its role had a runner');
    }
  }

  private stop(job: SessionJob, reason: string): void {
    this.dispatch.cancel(job.stream, undefined, reason);
  }
}
