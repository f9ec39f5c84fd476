import {
  causedByEvent,
  isInStream,
  isOnBoard,
  isPublished,
  requestedRuns,
  streamName,
  streamOfTask,
} from '#contracts';
import type { HooklineEvent } from '#contracts';
import type { ExecutionStart } from '#engine';
import { CommandRunner, JobControl } from '#engine/commands';
import { asHookline } from '#engine/http';
import { endedRequest, isRefusal, Reacts } from '#engine/reactor';
import type { Reactor, ReactorTerm } from '#engine/reactor';
import { Log } from '#engine/service';
import { derivedId, EventStore, requestedExecutionId } from '#engine/store';
import { DefinitionsAtEvent } from '#hooks/orchestrator';
import { BOARD, subjectOf, taskOn } from '#tasks';
import { Boards, Transitions } from '#tasks/orchestrator';
import { supervise } from '../supervision.js';
import type { SupervisedTask, SupervisionStep } from '../supervision.js';
import { subjectsWithSessions } from './session-lookups.js';
import { SessionStreams } from './session-streams.js';
import { Successors } from './successors.js';

export const SUPERVISOR = 'hookline';

/** The bus may lose the dispatcher's signal, so its checkpoint is also read after this long without one. */
const LOST_SIGNAL_MS = 1000;

type Step<Kind> = Extract<SupervisionStep, { do: Kind }>;

/** The supervisor takes each event first, so that guards that have passed cannot move a task for a stopped session. */
@Reacts({ name: 'the supervisor', order: 'first' })
export class Supervisor implements Reactor {
  /**
   * Holds only the subjects that have had a session, so that other events cost nothing. The value is the position up to
   * which the latest review found nothing to do.
   */
  private reviewedTo = new Map<string, number | undefined>();
  /** The tasks whose restart or block waits for their hooks, each with the position of the event that called for it. */
  private readonly deferred = new Map<string, { position: number }>();
  private wake?: () => void;

  constructor(
    private readonly store: EventStore,
    private readonly boards: Boards,
    private readonly sessions: SessionStreams,
    private readonly runner: CommandRunner,
    private readonly transitions: Transitions,
    private readonly successors: Successors,
    private readonly jobs: JobControl,
    private readonly definitions: DefinitionsAtEvent,
    private readonly log: Log,
  ) {}

  get oldestDeferred(): number {
    return Math.min(...[...this.deferred.values()].map(({ position }) => position));
  }

  async start({ wake, onSignal }: ReactorTerm): Promise<void> {
    this.wake = wake;
    this.deferred.clear();
    this.reviewedTo = new Map(
      (await subjectsWithSessions(this.store)).map((subject) => [subject, undefined]),
    );
    onSignal('dispatched', () => {
      if (this.deferred.size > 0) wake();
    });
  }

  async react(event: HooklineEvent): Promise<void> {
    const { type, subject, position } = event;
    if (subject === undefined || !(type === 'session:created' || this.reviewedTo.has(subject))) return;
    const seen = this.reviewedTo.get(subject);
    // A guard's end is handled beside the earlier events of its batch, so it neither trusts nor sets `reviewedTo`.
    if (endedRequest(event, 'task', 'chain')) await this.review(subject, position);
    else if (seen === undefined || (position > seen && (isOnBoard(event) || isInStream(event, 'session')))) {
      this.reviewedTo.set(subject, undefined);
      this.reviewedTo.set(subject, await this.review(subject, position));
    }
  }

  async pass(): Promise<number | undefined> {
    for (const [subject, deferral] of Array.from(this.deferred)) {
      const isSettled = await this.restartOrBlock(subject).catch((error: unknown) => {
        if (!isRefusal(error)) throw error;
        this.log.warn({}, `the supervisor was refused: ${error.message}`);
        return true;
      });
      if (isSettled && this.deferred.get(subject) === deferral) this.deferred.delete(subject);
    }
    return this.deferred.size > 0 ? LOST_SIGNAL_MS : undefined;
  }

  /** If there was nothing to do, returns the position up to which the task's and its sessions' events were seen. */
  private async review(subject: string, position: number): Promise<number | undefined> {
    if (!taskOn((await this.boards.ofTask(subject)).board, subject)) return undefined;
    const task = await this.sessions.supervised(subject);
    const steps = supervise(task, this.definitions.value.config);
    // The sessions are read first, so only their positions show what both reads have seen.
    if (steps.length === 0) return latestPosition({ ...task, events: [] });
    for (const step of steps) {
      if (step.do === 'withdraw') await this.withdraw(step);
      else if (step.do === 'abandon') await this.abandon(step);
      else if (step.do === 'stop') await this.jobs.stop(step.session.created.stream ?? '', step.reason);
      else this.defer(subject, position);
    }
    return undefined;
  }

  private defer(subject: string, position: number): void {
    this.deferred.set(subject, {
      position: Math.min(position, this.deferred.get(subject)?.position ?? position),
    });
    this.wake?.();
  }

  /**
   * Returns false while the dispatcher has yet to start the hooks of the task's events. Any other wait ends with an
   * event, which leads to another review.
   */
  private async restartOrBlock(subject: string): Promise<boolean> {
    const task = await this.sessions.supervised(subject);
    const position = latestPosition(task);
    // The dispatcher commits its checkpoint with the executions that it starts.
    if ((await this.store.checkpoint('dispatcher')) < position) return false;
    const open = await this.store.openExecutions<ExecutionStart>(subject);
    // A debounced execution can end with no event.
    if (open.some(({ data }) => !data.pace?.debounce)) return true;
    if (latestPosition(await this.sessions.supervised(subject)) !== position) return true;
    for (const step of supervise(task, this.definitions.value.config)) {
      if (step.do === 'block') await this.block(step);
      if (step.do === 'restart') await this.successors.create(step, task);
    }
    return true;
  }

  private async withdraw({ request, reason }: Step<'withdraw'>): Promise<void> {
    const { stream = '', data } = request;
    const { number, guarding } = data;
    const { verb, subject: task } = guarding.move;
    const refusal = `cannot ${verb} task ${task}: the session that asked may no longer move it, as ${reason}`;
    await this.runner.run(BOARD, asHookline(causedByEvent(request), request.user), {
      stream,
      gather: () => ({ do: 'withdraw', request, reason: refusal }),
    });
    // Guards run in order, so stopping the first would start the second.
    for (const { id } of requestedRuns(request).toReversed())
      await this.jobs.stop(streamName('execution', requestedExecutionId(stream, number, id)));
  }

  private async abandon({ session: { created, events }, taskStatus }: Step<'abandon'>): Promise<void> {
    const cause = causedByEvent(events.at(-1) ?? created);
    await this.jobs.request('abandon', { job: created.stream ?? '', taskStatus, cause });
  }

  private async block({ cause, task, reason }: Step<'block'>): Promise<void> {
    const subject = subjectOf(task);
    await this.transitions.request(
      asHookline(causedByEvent(cause), SUPERVISOR, derivedId(cause.id, 'block')),
      {
        stream: () => streamOfTask(subject),
        move: (board) =>
          taskOn(board, subject)?.updatedAt === task.updatedAt
            ? { of: 'task', subject, verb: 'block', reason }
            : undefined,
      },
      true,
    );
  }
}

function latestPosition({ events, sessions }: SupervisedTask): number {
  return [...events, ...sessions.flatMap((session) => session.events)]
    .filter(({ type }) => isPublished(type))
    .reduce((latest, { position }) => Math.max(latest, position), 0);
}
