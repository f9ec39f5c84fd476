import { Injectable } from '@nestjs/common';
import type { Definitions } from '#hooks';
import { findTask } from '../../../tasks/src/board.js';
import { Boards } from '../../../tasks/src/orchestrator/boards.js';
import { entriesOf, nextRun, queueEntryOf, stillValid } from '../queue.js';
import { LandingTasks, verifySettings, waitsAs } from './landing-tasks.js';
import { QueueRuns } from './queue-runs.js';
import { TargetAudit } from './target-audit.js';

/** Carries out the decisions of a target's merge queue. Every call starts from the store, so any call can be repeated. */
@Injectable()
export class MergeQueue {
  constructor(
    private readonly boards: Boards,
    private readonly runs: QueueRuns,
    private readonly tasks: LandingTasks,
    private readonly audit: TargetAudit,
  ) {}

  /**
   * Records the result of the latest step, and requests the next. `subjects` are the tasks that land on the target.
   * Returns true if the queue waits for something that no event will announce.
   */
  async advance(target: string, subjects: string[], { config, isPaused }: Definitions): Promise<boolean> {
    const { number, view, verdicts } = await this.runs.latest(target);
    if (view.running) return false;
    for (const { entry, ...move } of verdicts) await this.tasks.move(entry.subject, move, waitsAs(entry));
    const { landing } = config;
    if (!landing) return false;
    // Work that a verified task builds on may have been reverted just before the verify began.
    if (view.state.verified && !(await this.audit.run()).isAnswered) return true;

    const held = await this.tasks.held(subjects, config);
    const boards = await Promise.all(
      subjects.map(async (subject) => [subject, (await this.boards.ofTask(subject)).board] as const),
    );
    const waiting = boards
      .filter(([subject]) => !held.includes(subject))
      .flatMap(([subject, board]) => queueEntryOf(board, findTask(board, subject)) ?? [])
      .sort((a, b) => a.queuedAt.localeCompare(b.queuedAt));
    const settings = verifySettings(config);
    const { obstacle } = stillValid(view.state, { waiting, settings, isObstacleOver: false });
    const [first] = waiting;
    const isObstacleOver =
      obstacle !== undefined && first !== undefined && (await this.tasks.isOver(target, obstacle));
    const run = nextRun(view.state, { target, waiting, landing, settings, isPaused, isObstacleOver });

    // A task is locked while its target moves, so that it cannot land after it was blocked, cancelled or rejected.
    const moving = run?.step.step === 'move' ? entriesOf(run) : [];
    for (const [subject, board] of boards) {
      const entry = moving.find((each) => each.subject === subject);
      if (!entry && findTask(board, subject).isLocked) await this.tasks.unlock(subject);
      if (entry && !(await this.tasks.lock(subject, waitsAs(entry)))) return false;
    }
    if (run) await this.runs.request(number, run);
    return !run && !isPaused && obstacle !== undefined && first !== undefined;
  }
}
