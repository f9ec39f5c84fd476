import {
  causedByEvent,
  guardQueue,
  isUnfinished,
  roleOf,
  runnerAdvice,
  runnerOf,
  SESSION_QUEUE,
  streamName,
  taskSubject,
} from '#contracts';
import type { Cause, Claim, Config, Draft, HooklineEvent, Outcome, SessionFields } from '#contracts';
import type { Definitions } from '#hooks';
import {
  cancelSession,
  claimSession,
  evolveSession,
  finishSession,
  identityOf,
  overspent,
  startSession,
} from '#lifecycle';
import type { AttemptLease, SessionChange, SessionStart, SessionState, Spending } from '#lifecycle';
import type { NextAttempt, Job, AttemptInput } from './job.js';

/** A session is in no lane: its agent must be able to move the very task whose hook spawned it. */
export class SessionJob implements Job {
  readonly stream: string;
  readonly lane = undefined;
  private readonly queue: string;
  version = 1;
  private state: SessionState;

  constructor(
    private readonly created: HooklineEvent<SessionStart>,
    /** Shared by the sessions of one root event. */
    readonly budget: { spent: Spending },
  ) {
    this.queue = created.data.forGuard ? guardQueue('agent-spawner') : SESSION_QUEUE;
    this.stream = streamName('session', created.data.sessionId);
    this.state = startSession(created);
  }

  get subject(): string | undefined {
    return this.created.subject;
  }

  get position(): number {
    return this.created.position;
  }

  get cause(): Cause {
    return causedByEvent(this.created);
  }

  get label(): string {
    return `${this.state.session.role} session`;
  }

  get status(): string {
    return this.state.session.status;
  }

  get error(): string | undefined {
    return this.state.session.error;
  }

  get isUnfinished(): boolean {
    return isUnfinished(this.state.session.status);
  }

  get isCancelling(): boolean {
    return this.state.cancelling;
  }

  get lease(): AttemptLease | undefined {
    return this.isUnfinished ? this.state.hold : undefined;
  }

  queueIn(): string {
    return this.queue;
  }

  apply(record: Draft<SessionChange>): void {
    this.state = evolveSession(this.state, record);
    this.version++;
  }

  due({ config }: Definitions): NextAttempt | undefined {
    const { status, role, waiting } = this.state.session;
    if (status !== 'waiting' && status !== 'held') return undefined;
    const lacks = this.lacksRunner(config)
      ? runnerAdvice(role)
      : (waiting ?? overspent(this.budget.spent, config.limits));
    return { offer: { job: this.stream, action: 0, attempt: 1 }, queue: this.queue, lacks };
  }

  lacksRunner(config: Config): boolean {
    const { call, role } = this.created.data;
    return this.status === 'waiting' && !call && !runnerOf(config, role);
  }

  work({ config }: Definitions): AttemptInput {
    const { variables, call, worktree, ...data } = this.created.data;
    const { sessionId, role: roleName, taskId, chainId, workflowId, context, prompt } = data;
    const role = roleOf(config, roleName);
    const fields: SessionFields = {
      ...{ sessionId, roleName, role, call, workflowId, context, prompt },
      runner: runnerOf(config, roleName, call?.runner),
      task: taskId && taskSubject(taskId, chainId),
      wantsWorktree: worktree ?? role.worktree,
      worktree: config.worktree,
      mcpServers: call?.tools ? config.mcpServers : {},
    };
    return {
      type: SESSION_QUEUE,
      fields,
      timeout: role.timeout,
      failures: 0,
      event: { ...this.created, data },
      variables: { ...context, ...variables, sessionId, role: roleName, taskId, chainId },
    };
  }

  claimed(claim: Omit<Claim, 'job'>, { config }: Definitions): SessionChange {
    const { role, call } = this.created.data;
    return claimSession(this.state, runnerOf(config, role, call?.runner)?.name ?? '', claim);
  }

  /** The fact that holds the session for being over its budget, or `undefined` if it is within it. */
  held({ config }: Definitions): SessionChange | undefined {
    const reason = this.status === 'waiting' ? overspent(this.budget.spent, config.limits) : undefined;
    return reason === undefined
      ? undefined
      : { type: 'session:held', data: { ...identityOf(this.state.session), reason } };
  }

  released(): SessionChange {
    return { type: 'session:released', data: identityOf(this.state.session) };
  }

  finished(_hold: AttemptLease, outcome: Outcome): SessionChange {
    return finishSession(this.state, outcome);
  }

  cancelled(reason?: string): SessionChange {
    return cancelSession(this.state, reason);
  }

  interrupted(error: string): SessionChange {
    return finishSession(this.state, { status: 'interrupted', error });
  }
}
