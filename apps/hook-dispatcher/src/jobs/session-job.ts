import {
  causedByEvent,
  isUnfinished,
  runnerAdvice,
  runnerOf,
  SESSION_QUEUE,
  streamName,
  taskSubject,
} from '#contracts';
import type { Cause, Claim, Draft, HooklineEvent, Outcome, SessionFields } from '#contracts';
import type { Definitions } from '#hooks';
import { cancelSession, claimSession, evolveSession, finishSession, startSession } from '#lifecycle';
import type { Hold, SessionChange, SessionStart, SessionState } from '#lifecycle';
import type { Due, Job, Work } from './job.js';

/** A session is in no lane: its agent must be able to move the very task whose hook spawned it. */
export class SessionJob implements Job {
  readonly stream: string;
  readonly lane = undefined;
  readonly queue = SESSION_QUEUE;
  version = 1;
  private state: SessionState;

  constructor(private readonly created: HooklineEvent<SessionStart>) {
    this.stream = streamName('session', created.data.sessionId);
    this.state = startSession(created);
  }

  get subject(): string | undefined {
    return this.created.subject;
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

  get hold(): Hold | undefined {
    return this.isUnfinished ? this.state.hold : undefined;
  }

  apply(record: Draft<SessionChange>): void {
    this.state = evolveSession(this.state, record);
    this.version++;
  }

  due({ config }: Definitions): Due | undefined {
    const { status, role } = this.state.session;
    if (status !== 'waiting') return undefined;
    const lacks = runnerOf(config, role) ? undefined : runnerAdvice(role);
    return { offer: { job: this.stream, action: 0, attempt: 1 }, queue: this.queue, lacks };
  }

  work({ config }: Definitions): Work | undefined {
    const { variables, ...data } = this.created.data;
    const { sessionId, role, taskId, chainId, workflowId, context, prompt } = data;
    const how = runnerOf(config, role);
    if (!how) return undefined;
    const fields: SessionFields = {
      sessionId,
      role,
      task: taskId && taskSubject(taskId, chainId),
      workflowId,
      context,
      systemPrompt: how.role.systemPrompt,
      prompt,
      rolePrompt: how.role.prompt,
      command: [...how.runner.command, ...how.role.args],
      env: how.runner.env,
    };
    return {
      type: SESSION_QUEUE,
      fields,
      timeout: how.role.timeout,
      event: { ...this.created, data },
      variables: { ...context, ...variables, sessionId, role, taskId, chainId },
    };
  }

  claimed(claim: Omit<Claim, 'job'>, { config }: Definitions): SessionChange {
    return claimSession(this.state, runnerOf(config, this.state.session.role)?.name ?? '', claim);
  }

  finished(_hold: Hold, outcome: Outcome): SessionChange {
    return finishSession(this.state, outcome);
  }

  cancelled(): SessionChange {
    return cancelSession(this.state);
  }

  retried(): undefined {
    return undefined;
  }
}
