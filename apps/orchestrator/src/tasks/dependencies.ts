import { Injectable } from '@nestjs/common';
import { hasCode, HooklineError, parseTaskName, streamName, streamOfTask, taskSubject } from '#contracts';
import type { Task } from '#contracts';
import { findTask, openPredecessor, subjectOf, taskOn, tasksOf } from '#lifecycle';
import type { Board, OtherTasks, StartContext } from '#lifecycle';
import { Boards } from '../deciding/boards.js';
import { Streams } from '../deciding/streams.js';
import { Workflows } from '../workflows/workflows.js';
import { TaskLocator } from './task-locator.js';

/** Reads and checks what tasks depend on beyond their own board. */
@Injectable()
export class Dependencies {
  constructor(
    private readonly boards: Boards,
    private readonly streams: Streams,
    private readonly locator: TaskLocator,
    private readonly workflows: Workflows,
  ) {}

  /** The statuses of the tasks on other boards that these tasks depend on. Default: all of the board's `todo` tasks. */
  async othersOf(
    board: Board,
    tasks = tasksOf(board).filter(({ status }) => status === 'todo'),
  ): Promise<OtherTasks> {
    const subjects = tasks.flatMap(({ dependsOn = [] }) =>
      dependsOn.filter((subject) => !taskOn(board, subject)),
    );
    const statuses = [...new Set(subjects)].map(
      async (subject) =>
        [subject, findTask((await this.boards.ofTask(subject)).board, subject).task.status] as const,
    );
    return new Map(await Promise.all(statuses));
  }

  async startContext(board: Board, task: Task): Promise<StartContext> {
    const workflowId = board.chain?.workflowId;
    const [waitsFor, others, workflow] = await Promise.all([
      this.streams.waitsFor(board),
      this.othersOf(board, [task]),
      workflowId === undefined ? undefined : this.workflows.find(workflowId),
    ]);
    const chains = await this.streams.chains(waitsFor);
    const cancelledChain = waitsFor.find((id) => chains.get(id)?.chain?.status === 'cancelled');
    return { waitsFor, cancelledChain, others, workflowStatus: workflow?.status };
  }

  /**
   * The subjects of the tasks that a task of this board is to depend on. A bare id means the task in the same chain, if
   * there is one. A dependency that is unknown, or would close a cycle, is refused.
   */
  async resolve(board: Board, subject: string, names: string[]): Promise<string[]> {
    const subjects = [
      ...new Set(await Promise.all(names.map((name) => this.subjectFor(board, subject, name)))),
    ];
    // Nothing but a dependent chain can wait for a new task, and that chain is on another board.
    const mayCloseCycle =
      taskOn(board, subject) ?? (board.chain && subjects.some((each) => !taskOn(board, each)));
    const cycle = mayCloseCycle && (await this.pathTo(subject, subjects));
    if (cycle) {
      throw new HooklineError(
        'invalid-request',
        `that would make a cycle of dependencies: ${[subject, ...cycle].join(' → ')}`,
        { cycle },
      );
    }
    return subjects;
  }

  private async subjectFor(board: Board, dependent: string, name: string): Promise<string> {
    const inOwnChain = name.includes('/') ? name : taskSubject(name, parseTaskName(dependent).chainId);
    if (inOwnChain === dependent && (name.includes('/') || taskOn(board, dependent)))
      throw new HooklineError(
        'invalid-request',
        `task ${dependent} cannot depend on itself, which is a cycle`,
      );
    if (taskOn(board, inOwnChain)) return inOwnChain;
    try {
      const { board: other } = await this.boards.read(await this.locator.streamOf(name, {}));
      return subjectOf(findTask(other, name).task);
    } catch (error) {
      if (!hasCode(error, 'not-found')) throw error;
      throw new HooklineError(
        'not-found',
        `there is no task ${name} for ${dependent} to depend on; add it first`,
      );
    }
  }

  /** The shortest path of dependencies from one of `starts` to `goal`, by a breadth-first search. */
  private async pathTo(goal: string, starts: string[]): Promise<string[] | undefined> {
    const reachedFrom = new Map<string, string | undefined>(starts.map((start) => [start, undefined]));
    const boards = new Map<string, Promise<Board>>();
    const read = (stream: string): Promise<Board> => {
      const board = boards.get(stream) ?? this.boards.read(stream).then((snapshot) => snapshot.board);
      boards.set(stream, board);
      return board;
    };
    for (const node of reachedFrom.keys()) {
      if (node === goal) break;
      for (const next of await this.waitedForBy(node, goal, read))
        if (!reachedFrom.has(next)) reachedFrom.set(next, node);
    }
    if (!reachedFrom.has(goal)) return undefined;
    const path: string[] = [];
    for (let node: string | undefined = goal; node !== undefined; node = reachedFrom.get(node))
      path.unshift(node);
    return path;
  }

  /** A node is a task's subject or `chain ID`. A chain waits for its tasks, of which `goal` may be a new one. */
  private async waitedForBy(
    node: string,
    goal: string,
    read: (stream: string) => Promise<Board>,
  ): Promise<string[]> {
    if (node.startsWith('chain ')) {
      const id = node.slice('chain '.length);
      if (parseTaskName(goal).chainId === id) return [goal];
      return tasksOf(await read(streamName('chain', id))).map(subjectOf);
    }
    const board = await read(streamOfTask(node));
    const { task } = findTask(board, node);
    // A task that is done may be reopened, so what it declares still counts.
    const { status, dependsOn = [] } = task;
    if (status === 'done') return dependsOn;
    const predecessor = openPredecessor(board, task)?.subject ?? [];
    const chains = board.started ? [] : (board.chain?.dependsOn ?? []);
    return [predecessor, dependsOn, chains.map((id) => `chain ${id}`)].flat();
  }
}
