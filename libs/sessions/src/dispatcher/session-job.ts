import {
  causedByEvent,
  guardQueue,
  isSuspended,
  isUnfinished,
  isSameAgent,
  isVendor,
  roleOf,
  runnerOf,
  SESSION_QUEUE,
  streamName,
  taskSubject,
  wantsWorktree,
  worktreeSettings,
} from '#contracts';
import type { Cause, Claim, Draft, HooklineEvent, SessionFields } from '#contracts';
import { sandboxWith } from '#contracts/sandbox';
import type { SandboxChoice } from '#contracts/sandbox';
import type { AttemptLease } from '#engine';
import type { AttemptInput, Job, JobKind, LeaseOutcome, NextAttempt } from '#engine/dispatch';
import { agentFileOf, guardedAgentEvents, listenedAgentEvents } from '#hooks';
import type { Definitions } from '#hooks';
import { continuationOf } from '../run-notes.js';
import type { RunPlan } from '../run-plan.js';
import { cancelSession, finishRun, mustStop } from '../session-decisions.js';
import { identityOf, isAuthor } from '../session-facts.js';
import type { SessionChange, SessionStart } from '../session-facts.js';
import { evolveSession, startSession } from '../session.js';
import type { SessionState } from '../session.js';
import { learnFromRun } from '../usage-limits.js';
import type { UsageLimits } from '../usage-limits.js';

interface SessionKind extends JobKind {
  readonly definitions: Definitions;
  readonly limits: UsageLimits;
}

/** A session is in no lane: its agent must be able to move the very task whose hook spawned it. Each run is an attempt. */
export class SessionJob implements Job {
  readonly stream: string;
  readonly id: string;
  readonly start: SessionStart['data'];
  readonly subject: string | undefined;
  readonly position: number;
  readonly cause: Cause;
  readonly root: string;
  readonly task?: string;
  readonly waiter?: string;
  readonly queue: string;
  version = 1;
  state: SessionState;
  /** `Sessions` keeps the plan up to date while the session is not running. */
  next: RunPlan = {};

  constructor(
    readonly kind: SessionKind,
    private readonly created: HooklineEvent<SessionStart>,
  ) {
    const { sessionId, taskId, chainId, forGuard, awaited } = created.data;
    this.stream = streamName('session', sessionId);
    this.id = sessionId;
    this.start = created.data;
    this.subject = created.subject;
    this.position = created.position;
    this.cause = causedByEvent(created);
    this.root = created.correlationid;
    this.task = taskId && taskSubject(taskId, chainId);
    this.waiter = awaited && created.executionid && streamName('execution', created.executionid);
    this.queue = forGuard ? guardQueue('agent-spawner') : SESSION_QUEUE;
    this.state = startSession(created);
  }

  get label(): string {
    return `${this.start.role} session`;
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

  get isSuspended(): boolean {
    return isSuspended(this.state.session);
  }

  get isCancelling(): boolean {
    return mustStop(this.state, new Date().toISOString());
  }

  get lease(): AttemptLease | undefined {
    return this.status === 'running' ? this.state.hold : undefined;
  }

  /** The other session must be of the same task. */
  replaces({ start, position }: SessionJob): boolean {
    return position < this.position && start.role === this.start.role && [start, this.start].every(isAuthor);
  }

  get lacksRunner(): boolean {
    return (
      this.status === 'waiting' &&
      !this.start.call &&
      !runnerOf(this.kind.definitions.config, this.start.role)
    );
  }

  private get sandbox(): SandboxChoice {
    const { config } = this.kind.definitions;
    return sandboxWith(config.sandbox, roleOf(config, this.start.role).sandbox);
  }

  apply(record: Draft<SessionChange>): void {
    this.state = evolveSession(this.state, record);
    this.version++;
  }

  nextAttempt(): NextAttempt | undefined {
    if (!this.isUnfinished || this.lease) return undefined;
    const { notBefore, waitsFor, lacks } = this.next;
    const offer = { job: this.stream, action: 0, attempt: (this.state.hold?.attempt ?? 0) + 1 };
    return {
      offer,
      queue: this.queue,
      notBefore,
      waitsFor,
      lacks,
      needsSandbox: this.sandbox !== 'off' && wantsWorktree(this.kind.definitions.config, this.start),
      isReportedElsewhere: this.status === 'held',
    };
  }

  attemptInput(): AttemptInput {
    const { config, index, files } = this.kind.definitions;
    const { variables, call, worktree: _worktree, notes: _notes, owner: _owner, ...data } = this.start;
    const { sessionId, role: roleName, taskId, chainId, workflowId, context, prompt } = data;
    const { session, run, notes } = this.state;
    // A claim that never reached its worker is sent again as it was made.
    const { runner: name, budgetUsd } = this.lease ? { ...run, runner: session.runner } : this.next;
    const [own, runner] = [runnerOf(config, roleName, call?.runner), runnerOf(config, roleName, name ?? '')];
    // A role's model, tools and arguments are in the words of its own CLI, which another CLI rejects.
    const foreign = !isSameAgent(own, runner) && { model: undefined, allowTools: [], args: [] };
    const role = { ...roleOf(config, roleName), ...foreign };
    const agent = call?.agent ?? role.agent;
    const fields: SessionFields = {
      ...{ sessionId, roleName, role, runner, workflowId, context, prompt, budgetUsd },
      call: call && foreign ? { ...call, model: undefined } : call,
      agentFile: agent === undefined ? undefined : agentFileOf(files, agent),
      task: this.task,
      wantsWorktree: wantsWorktree(config, this.start),
      worktree: worktreeSettings(config).worktreeSettings,
      landing: config.landing,
      mcpServers: call?.tools ? config.mcpServers : {},
      continuation: continuationOf(notes, name),
      agentEvents: listenedAgentEvents(index),
      guardedEvents: guardedAgentEvents(index, {
        ...{ role: roleName, sessionId, taskId, chainId, workflowId },
        ...(runner && isVendor(runner.type) && { agent: runner.type }),
      }).filter((type) => !(data.forGuard && type === 'agent:stopping')),
    };
    return {
      type: SESSION_QUEUE,
      fields,
      timeout: role.timeout,
      failures: 0,
      secrets: config.secrets,
      inheritEnv: config.inheritEnv,
      sandbox: this.sandbox,
      event: { ...this.created, data },
      variables: { ...context, ...variables, sessionId, role: roleName, taskId, chainId },
    };
  }

  claimed(claim: Omit<Claim, 'job'>): SessionChange {
    const { runner = '', model, budgetUsd } = this.next;
    const type = claim.attempt === 1 ? 'session:started' : 'session:resumed';
    return { type, data: { ...identityOf(this.start), runner, model, claim, budgetUsd } };
  }

  finished(_lease: AttemptLease, outcome: LeaseOutcome, now: string): SessionChange[] {
    const { state, start, kind } = this;
    return [
      ...learnFromRun(kind.limits, state, outcome, Date.parse(now)),
      finishRun(state, outcome, start, roleOf(kind.definitions.config, start.role)),
    ];
  }

  /** A person's request, which has no reason, cuts a grace period short. */
  cancelled(reason?: string): SessionChange[] {
    const isRepeat = this.state.cancelling && (reason !== undefined || this.isCancelling);
    return isRepeat ? [] : [cancelSession(this.state, reason)];
  }

  interrupted(error: string): SessionChange {
    return { type: 'session:failed', data: { ...identityOf(this.start), error, lost: 'backup' } };
  }
}
