import { Injectable } from '@nestjs/common';
import { hasCode, HooklineError, parseTaskName, taskSubject } from '#contracts';
import type { Task } from '../api/views.js';
import { findTask, subjectOf, tasksOf } from '../board.js';
import type { Board } from '../board.js';
import { taskOn } from '../dependencies.js';
import type { OtherTasks } from '../dependencies.js';
import type { StartContext } from '../start-obstacle.js';
import { Boards } from './boards.js';
import { ChainWorkflows } from './chain-workflows.js';
import { CurrentPlan } from './current-plan.js';
import { TaskLocator } from './task-locator.js';

@Injectable()
export class Dependencies {
  constructor(
    private readonly boards: Boards,
    private readonly plan: CurrentPlan,
    private readonly locator: TaskLocator,
    private readonly workflows: ChainWorkflows,
  ) {}

  async statusesOnOtherBoards(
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
    const [waitsFor, others, plan, workflow] = await Promise.all([
      this.boards.waitsFor(board),
      this.statusesOnOtherBoards(board, [task]),
      this.plan.read(),
      workflowId === undefined ? undefined : this.workflows.find(workflowId),
    ]);
    const chains = await this.boards.chains(waitsFor);
    const cancelledChain = waitsFor.find((id) => chains.get(id)?.chain?.status === 'cancelled');
    const reverted = plan.onRevertedWork.get(subjectOf(task));
    return { waitsFor, cancelledChain, others, workflowStatus: workflow?.status, reverted };
  }

  /**
   * The subjects of the tasks that a task of this board is to depend on. A bare id means the task in the same chain, if
   * there is one and the id is not among its dependencies already. A dependency that is unknown, or would close a cycle, is refused. `alongside` has the subjects that are
   * added to the board in the same commit.
   */
  async resolve(
    board: Board,
    subject: string,
    names: string[],
    alongside?: ReadonlySet<string>,
  ): Promise<string[]> {
    const isOwn = (each: string): boolean =>
      alongside?.has(each) === true || taskOn(board, each) !== undefined;
    const present = taskOn(board, subject)?.dependsOn ?? [];
    const subjects = [
      ...new Set(
        await Promise.all(
          names.map(async (name) => (present.includes(name) ? name : this.subjectFor(subject, name, isOwn))),
        ),
      ),
    ];
    // Nothing but a dependent chain can wait for a new task, and that chain is on another board.
    const mayCloseCycle = taskOn(board, subject) ?? (board.chain && !subjects.every(isOwn));
    const cycle = mayCloseCycle && (await this.plan.read()).cycleClosedBy(subject, board.chain?.id, subjects);
    if (cycle) {
      throw new HooklineError(
        'invalid-request',
        `that would make a cycle of dependencies: ${cycle.join(' → ')}`,
        { cycle: cycle.slice(1) },
      );
    }
    return subjects;
  }

  private async subjectFor(
    dependent: string,
    name: string,
    isOwn: (subject: string) => boolean,
  ): Promise<string> {
    const inOwnChain = name.includes('/') ? name : taskSubject(name, parseTaskName(dependent).chainId);
    if (inOwnChain === dependent && (name.includes('/') || isOwn(dependent)))
      throw new HooklineError(
        'invalid-request',
        `task ${dependent} cannot depend on itself, which is a cycle`,
      );
    if (isOwn(inOwnChain)) return inOwnChain;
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
}
