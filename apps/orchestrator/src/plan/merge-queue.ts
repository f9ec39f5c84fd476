import { Injectable } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { Bus } from '#bus';
import { causedByEvent, hasCode, PROBE_PATTERN, streamOfTask } from '#contracts';
import type { HooklineEvent, ProbeRequest } from '#contracts';
import type { Definitions } from '#hooks';
import { entriesOf, findTask, includesEntry, nextRun, queueEntryOf, stillValid } from '#lifecycle';
import type { Board, QueueEntry, QueueObstacle, QueueVerdict } from '#lifecycle';
import { derivedId, EventStore } from '#store';
import { asHookline } from '../access/caller.js';
import type { Caller } from '../access/caller.js';
import { BoardDecisions } from '../deciding/board-decisions.js';
import { Boards } from '../deciding/boards.js';
import { QueueRuns } from '../deciding/queue-runs.js';
import { askService } from '../reading/ask-service.js';
import { PostMessage } from '../sessions/sessions.commands.js';
import { Transitions } from '../tasks/transitions.js';

const PROBE_PATIENCE_MS = 2000;

/** Carries out the decisions of a target's merge queue. Every call starts from the store, so any call can be repeated. */
@Injectable()
export class MergeQueue {
  constructor(
    private readonly store: EventStore,
    private readonly bus: Bus,
    private readonly boards: Boards,
    private readonly decisions: BoardDecisions,
    private readonly runs: QueueRuns,
    private readonly transitions: Transitions,
    private readonly commands: CommandBus,
  ) {}

  /**
   * Records the result of the latest step, and requests the next. `subjects` are the tasks that land on the target.
   * Returns true if the queue waits for something that no event will announce.
   */
  async advance(target: string, subjects: string[], { config, isPaused }: Definitions): Promise<boolean> {
    const { number, view, verdicts } = await this.runs.latest(target);
    if (view.running) return false;
    for (const verdict of verdicts) await this.record(verdict);
    const { landing, worktree } = config;
    if (!landing) return false;

    const boards = await Promise.all(
      subjects.map(async (subject) => [subject, (await this.boards.ofTask(subject)).board] as const),
    );
    const waiting = boards
      .flatMap(([subject, board]) => queueEntryOf(board, findTask(board, subject)) ?? [])
      .sort((a, b) => a.queuedAt.localeCompare(b.queuedAt));
    const settings = derivedId(JSON.stringify([landing, worktree]));
    const { obstacle } = stillValid(view.state, { waiting, settings, isObstacleOver: false });
    const [first] = waiting;
    if (obstacle && first) await this.report(target, obstacle, first);
    const isObstacleOver =
      obstacle !== undefined && first !== undefined && (await this.isOver(target, obstacle));
    const run = nextRun(view.state, { target, waiting, landing, settings, isPaused, isObstacleOver });

    // A task is locked while its target moves, so that it cannot land after it was blocked, cancelled or rejected.
    const moving = run?.step.step === 'move' ? entriesOf(run) : [];
    for (const [subject, board] of boards) {
      const entry = moving.find((each) => each.subject === subject);
      if (!entry && findTask(board, subject).isLocked) await this.unlock(subject);
      if (entry && !(await this.lock(entry))) return false;
    }
    if (run) await this.runs.request(number, run);
    return !run && !isPaused && obstacle !== undefined && first !== undefined;
  }

  private async record({ entry, ...move }: QueueVerdict): Promise<void> {
    const { subject } = entry;
    if (!isWaiting((await this.boards.ofTask(subject)).board, entry)) return;
    await this.transitions.request(
      await this.callerFor(subject),
      {
        stream: () => streamOfTask(subject),
        move: (board) => (isWaiting(board, entry) ? { of: 'task', subject, ...move } : undefined),
      },
      true,
    );
  }

  /** Returns false if the task no longer waits as this entry. */
  private async lock(entry: QueueEntry): Promise<boolean> {
    const { subject } = entry;
    const { events } = await this.decisions.make(await this.callerFor(subject), {
      stream: () => streamOfTask(subject),
      decide: ({ board }) =>
        isWaiting(board, entry)
          ? [{ type: 'action:locked', subject, data: { taskId: findTask(board, subject).task.id } }]
          : [],
    });
    return events.length > 0;
  }

  /** A task whose landing is with its guards stays locked, as it is on its target already. */
  private async unlock(subject: string): Promise<void> {
    await this.decisions.make(await this.callerFor(subject), {
      stream: () => streamOfTask(subject),
      decide: ({ board }) =>
        board.pending.has(subject)
          ? []
          : [{ type: 'action:unlocked', subject, data: { taskId: findTask(board, subject).task.id } }],
    });
  }

  private async isOver(target: string, obstacle: QueueObstacle): Promise<boolean> {
    if (Date.now() >= Date.parse(obstacle.retryAt)) return true;
    if (obstacle.kind === 'error') return false;
    const candidate = obstacle.kind === 'uncommitted-work' ? obstacle.candidate : undefined;
    const probe: ProbeRequest = { target, base: obstacle.base, candidate };
    return askService<boolean>(this.bus, PROBE_PATTERN, probe, PROBE_PATIENCE_MS).catch((error: unknown) => {
      if (hasCode(error, 'unavailable')) return false;
      throw error;
    });
  }

  /** Tells `control` of an obstacle once, however often the queue meets it again. */
  private async report(
    target: string,
    obstacle: QueueObstacle,
    { subject, queuedAt }: QueueEntry,
  ): Promise<void> {
    const cause = obstacle.kind === 'error' ? obstacle.reason : obstacle.base;
    const commandId = derivedId(target, obstacle.kind, cause, subject, queuedAt);
    if ((await this.store.byIds([commandId])).size > 0) return;
    const content = `Task ${subject} cannot land on ${target}, through no fault of its own: ${obstacle.reason}\nIt waits, and is tried again when that changes.`;
    await this.commands.execute(
      new PostMessage({ ...(await this.callerFor(subject)), commandId }, 'control', {
        content,
        metadata: { subject, target },
      }),
    );
  }

  /** What the queue does to a task follows from the task's latest event, so that its rework stays within its budget. */
  private async callerFor(subject: string): Promise<Caller> {
    const filter = { stream: streamOfTask(subject), subject, type: 'task:*', descending: true, limit: 1 };
    const [latest] = (await this.store.read(filter)).events as [HooklineEvent];
    return asHookline(causedByEvent(latest));
  }
}

function isWaiting(board: Board, entry: QueueEntry): boolean {
  const now = queueEntryOf(board, findTask(board, entry.subject));
  return now !== undefined && includesEntry([now], entry);
}
