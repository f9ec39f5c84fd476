import { Injectable } from '@nestjs/common';
import { streamOfTask } from '#contracts';
import type { Definitions } from '#hooks';
import { asHookline } from '../../../engine/src/http/caller.js';
import { isAutostarted } from '../autostarted.js';
import { findTask } from '../board.js';
import type { Board, Transition } from '../board.js';
import { startObstacle } from '../start-obstacle.js';
import type { StartQueue } from '../start-queue.js';
import { Boards } from './boards.js';
import { Dependencies } from './dependencies.js';
import { Transitions } from './transitions.js';

/** Starts the `todo` tasks whose turn has come, while `autostart` has a free place. */
@Injectable()
export class Autostart {
  constructor(
    private readonly boards: Boards,
    private readonly dependencies: Dependencies,
    private readonly transitions: Transitions,
  ) {}

  /** `held` are the approved tasks that wait outside their merge queue. */
  async fillPlaces(
    queue: StartQueue,
    held: string[],
    { config, isPaused }: Definitions,
    signal: AbortSignal,
  ): Promise<void> {
    while (!isPaused && !signal.aborted && queue.placesTaken(held) < (config.autostart?.limit ?? 0)) {
      const subject = queue.next();
      if (subject === undefined) return;
      // A task that a person added starts a new root. Any other stays within the budget of the root that added it.
      const { addedBy } = findTask((await this.boards.ofTask(subject)).board, subject);
      const { decided } = await this.transitions.request(
        addedBy ? asHookline(addedBy) : {},
        {
          stream: () => streamOfTask(subject),
          move: (board, definitions) => this.startOf(subject, board, queue, definitions),
        },
        true,
      );
      if (decided.events.length > 0) queue.markStarting(subject);
    }
  }

  private async startOf(
    subject: string,
    board: Board,
    queue: StartQueue,
    { config, isPaused }: Definitions,
  ): Promise<Transition | undefined> {
    const { task, refusal } = findTask(board, subject);
    const pending = board.pending.get(subject);
    if (pending?.move.verb === 'start' || task.status === 'in-progress') queue.markStarting(subject);
    if (pending || isPaused || task.status !== 'todo' || refusal !== undefined) return undefined;
    if (!isAutostarted(config, task, board.chain)) return undefined;

    const obstacle = startObstacle(board, task, await this.dependencies.startContext(board, task));
    if (!obstacle) return { of: 'task', subject, verb: 'start' };
    queue.setAside(subject, obstacle.subject);
    return undefined;
  }
}
