import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { causedByEvent, HooklineError, isPublished, streamName, streamOfTask } from '#contracts';
import type { Config } from '#contracts';
import { derivedId, EventStore, requestedExecutionId } from '#engine/store';
import { Decisions } from '../../../engine/src/commands/decisions.js';
import { JobControl, NO_DISPATCHER } from '../../../engine/src/commands/job-control.js';
import { Streams } from '../../../engine/src/commands/streams.js';
import type { ExecutionStart } from '../../../engine/src/execution.js';
import { asHookline } from '../../../engine/src/http/caller.js';
import { subjectOf } from '../../../tasks/src/board.js';
import { taskOn } from '../../../tasks/src/dependencies.js';
import { BoardDecisions } from '../../../tasks/src/orchestrator/board-decisions.js';
import { Boards } from '../../../tasks/src/orchestrator/boards.js';
import { Transitions } from '../../../tasks/src/orchestrator/transitions.js';
import type { SessionFact } from '../session-facts.js';
import { foldSession } from '../session.js';
import { supervise } from '../supervision.js';
import type { SupervisedTask, SupervisionStep } from '../supervision.js';
import { Successors } from './successors.js';

/** The `user` of a block that the supervisor makes. */
export const SUPERVISOR = 'hookline';

const DISPATCHER_WAIT_MS = 5000;
const POLL_MS = 25;

type Step<Kind> = Extract<SupervisionStep, { do: Kind }>;

/** Carries out what `supervise` decides about a task's sessions. Each step may be repeated after a crash. */
@Injectable()
export class Supervisor {
  constructor(
    private readonly store: EventStore,
    private readonly boards: Boards,
    private readonly streams: Streams,
    private readonly decisions: Decisions,
    private readonly boardDecisions: BoardDecisions,
    private readonly transitions: Transitions,
    private readonly successors: Successors,
    private readonly jobs: JobControl,
  ) {}

  /**
   * If there was nothing to do, returns a position up to which it has seen the task's and its sessions' events.
   * Otherwise it must be called for every event about the subject, so that what it puts off is taken up again.
   */
  async review(subject: string, config: Config): Promise<number | undefined> {
    if (!taskOn((await this.boards.ofTask(subject)).board, subject)) return undefined;
    const task = await this.streams.supervised(subject);
    const steps = supervise(task, config);
    // The sessions are read first, so only their positions show what both reads have seen.
    if (steps.length === 0) return latestPosition({ ...task, events: [] });
    let isSettled: boolean | undefined;
    for (const step of steps) {
      if (step.do === 'withdraw') await this.withdraw(step);
      else if (step.do === 'abandon') await this.abandon(step);
      else if (step.do === 'stop') await this.jobs.stop(step.session.created.stream ?? '', step.reason);
      else if ((isSettled ??= await this.haveHooksEnded(subject, task)))
        await (step.do === 'block' ? this.block(step) : this.successors.create(step, task));
    }
    return undefined;
  }

  /** Whether the hooks of all that `task` holds have ended, and nothing has happened to it since it was read. */
  private async haveHooksEnded(subject: string, task: SupervisedTask): Promise<boolean> {
    const position = latestPosition(task);
    const deadline = Date.now() + DISPATCHER_WAIT_MS;
    // The dispatcher commits its checkpoint with the executions that it starts.
    while ((await this.store.checkpoint('dispatcher')) < position) {
      if (Date.now() > deadline) throw new HooklineError('unavailable', NO_DISPATCHER);
      await sleep(POLL_MS);
    }
    const open = await this.store.openExecutions<ExecutionStart>(subject);
    // A debounced execution can end with no event that would lead here again.
    if (open.some(({ data }) => !data.pace?.debounce)) return false;
    return latestPosition(await this.streams.supervised(subject)) === position;
  }

  private async withdraw({ request, reason }: Step<'withdraw'>): Promise<void> {
    const { stream = '', subject, data } = request;
    const { number, hooks, guarding } = data;
    const { verb, subject: task } = guarding.move;
    const refusal = `cannot ${verb} task ${task}: the session that asked may no longer move it, as ${reason}`;
    await this.boardDecisions.make(asHookline(causedByEvent(request), request.user), {
      stream: () => stream,
      decide: ({ board }) =>
        board.pending.get(task)?.number === number
          ? [{ type: 'hook:refused', subject, data: { ...guarding, reason: refusal, guards: [] } }]
          : [],
    });
    // Guards run in order, so stopping the first would start the second.
    for (const { id } of hooks.toReversed())
      await this.jobs.stop(streamName('execution', requestedExecutionId(stream, number, id)));
  }

  private async abandon({ session: { created, events }, fact }: Step<'abandon'>): Promise<void> {
    await this.decisions.make<SessionFact>(asHookline(causedByEvent(events.at(-1) ?? created)), {
      stream: () => created.stream ?? '',
      decide: (history) => (foldSession(history)?.session.abandoned ? [] : [fact]),
    });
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
