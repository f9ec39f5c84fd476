import { In } from 'typeorm';
import { DEFINITIONS_STREAM, isInStream, isOnBoard, isReserved, streamOfTask, UNDER_WAY } from '#contracts';
import type { Config, HooklineEvent } from '#contracts';
import { asHookline, ReadModels } from '#engine/http';
import { Reacts } from '#engine/reactor';
import type { Reactor, ReactorTerm } from '#engine/reactor';
import { EventStore } from '#engine/store';
import type { Definitions } from '#hooks';
import { CurrentDefinitions } from '#hooks/orchestrator';
import type { Session } from '#sessions/api';
import { isAutostarted } from '../autostarted.js';
import { findTask } from '../board.js';
import type { Board, Transition } from '../board.js';
import { TASKS } from '../event-store/read-models.js';
import { startObstacle } from '../start-obstacle.js';
import { StartQueue } from '../start-queue.js';
import { Boards } from './boards.js';
import { Dependencies } from './dependencies.js';
import { Transitions } from './transitions.js';

export abstract class ApprovedTasks {
  /** The approved tasks that wait for a person or for their chain, and so take no place. Any reverted work is recorded first. */
  abstract held(subjects: string[], config: Config): Promise<string[]>;
}

export abstract class ActiveSessions {
  abstract read(): Promise<Session[]>;
}

@Reacts({ name: 'autostart' })
export class Autostart implements Reactor {
  private queue?: StartQueue;
  private inbox: HooklineEvent[] = [];
  private position = 0;
  /** The head of the history when the queue was loaded. Until that event has been applied, the queue may be wrong. */
  private loadedAt = 0;
  private isOff = false;

  constructor(
    private readonly store: EventStore,
    private readonly models: ReadModels,
    private readonly boards: Boards,
    private readonly definitions: CurrentDefinitions,
    private readonly dependencies: Dependencies,
    private readonly transitions: Transitions,
    private readonly approved: ApprovedTasks,
    private readonly sessions: ActiveSessions,
  ) {}

  start({ position }: ReactorTerm): void {
    [this.queue, this.inbox, this.position, this.isOff] = [undefined, [], position, false];
  }

  notice(event: HooklineEvent): boolean {
    const wasBehind = this.position < this.loadedAt;
    const isWanted = event.stream === DEFINITIONS_STREAM || (!this.isOff && bearsOnStarts(event));
    if (isWanted) this.inbox.push(event);
    this.position = event.position;
    return isWanted || wasBehind;
  }

  forget(): void {
    this.queue = undefined;
  }

  async pass({ signal }: ReactorTerm): Promise<number | undefined> {
    const { position } = this;
    for (const event of this.inbox.splice(0)) {
      // A task that was passed over under the old settings may start under the new ones.
      if (['hook:configured', 'hook:work-resumed'].includes(event.type)) this.queue = undefined;
      else if (event.stream !== DEFINITIONS_STREAM) this.queue?.apply(event);
    }
    const definitions = await this.definitions.read();
    this.isOff = !definitions.config.autostart;
    const queue = (this.queue = this.isOff ? undefined : (this.queue ?? (await this.load())));
    if (!queue) return undefined;
    if (position < this.loadedAt) return this.position < this.loadedAt ? undefined : 0;

    const approved = [...queue.underWay].flatMap(([subject, status]) =>
      status === 'landing' ? subject : [],
    );
    await this.fillPlaces(queue, await this.approved.held(approved, definitions.config), definitions, signal);
    return undefined;
  }

  private async load(): Promise<StartQueue> {
    await this.models.catchUp();
    const [tasks, sessions] = await Promise.all([
      this.models
        .of(TASKS)
        .find({ where: { status: In(['todo', ...UNDER_WAY]) }, order: { position: 'ASC' } }),
      this.sessions.read(),
    ]);
    const { events } = await this.store.read({ published: true, descending: true, limit: 1 });
    this.loadedAt = events[0]?.position ?? 0;
    return new StartQueue(
      tasks.map(({ state }) => state),
      sessions,
    );
  }

  private async fillPlaces(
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

function bearsOnStarts(event: HooklineEvent): boolean {
  return (
    isOnBoard(event) ||
    ((isInStream(event, 'session') || isInStream(event, 'workflow')) && !isReserved(event.type))
  );
}
