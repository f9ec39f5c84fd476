import { Command, CommandHandler } from '@nestjs/cqrs';
import type { ICommandHandler } from '@nestjs/cqrs';
import pLimit from 'p-limit';
import { HooklineError, parseTaskName } from '#contracts';
import type { JsonObject, TaskVerb } from '#contracts';
import type { Committed } from '../../../engine/src/api/views.js';
import type { Decided } from '../../../engine/src/commands/decisions.js';
import { agentOf } from '../../../engine/src/http/caller.js';
import type { Caller } from '../../../engine/src/http/caller.js';
import { requireAddedBy, transitionByAgent } from '../agent-rights.js';
import { requireTaskVersion } from '../allowed.js';
import type { Task } from '../api/views.js';
import { findTask, isTaskFact, subjectOf, viewOf } from '../board.js';
import type { BoardFact, TaskTransition } from '../board.js';
import { taskTransition } from '../guards.js';
import { editTask } from '../task-changes.js';
import type { NewTask, TaskEdit } from '../task-changes.js';
import { BoardDecisions } from './board-decisions.js';
import { Boards } from './boards.js';
import { Dependencies } from './dependencies.js';
import { TaskCreator } from './task-creator.js';
import { TaskLocator } from './task-locator.js';
import { Transitions } from './transitions.js';

type Expected = { ifVersion?: number };

export class AddTask extends Command<Committed<Partial<Task>>> {
  constructor(
    readonly caller: Caller,
    readonly task: NewTask<JsonObject>,
    readonly imported?: true,
  ) {
    super();
  }
}

@CommandHandler(AddTask)
class AddTaskHandler implements ICommandHandler<AddTask> {
  constructor(private readonly creator: TaskCreator) {}

  async execute({ caller, task, imported }: AddTask): Promise<Committed<Partial<Task>>> {
    return changedTask(await this.creator.task(caller, task, imported));
  }
}

export class TransitionTask extends Command<Committed<Partial<Task>>> {
  constructor(
    readonly caller: Caller,
    readonly name: string,
    readonly verb: TaskVerb,
    readonly details: Pick<TaskTransition, 'reason' | 'commit' | 'noChanges'> &
      Expected & { asAgent?: boolean } = {},
  ) {
    super();
  }
}

@CommandHandler(TransitionTask)
class TransitionTaskHandler implements ICommandHandler<TransitionTask> {
  constructor(
    private readonly transitions: Transitions,
    private readonly locator: TaskLocator,
    private readonly dependencies: Dependencies,
  ) {}

  async execute({
    caller,
    name,
    verb,
    details: { ifVersion, asAgent, ...details },
  }: TransitionTask): Promise<Committed<Partial<Task>>> {
    if (details.commit !== undefined && verb !== 'approve')
      throw new HooklineError('invalid-request', 'only "approve" takes a commit');
    if (details.noChanges && verb !== 'submit')
      throw new HooklineError('invalid-request', 'only "submit" takes noChanges');
    const decided = await this.transitions.make(caller, {
      stream: () => this.locator.streamOf(name, caller),
      asAgent,
      move: async (board) => {
        const others =
          parseTaskName(name).taskId === 'next' ? await this.dependencies.othersOf(board) : undefined;
        const move = taskTransition(board, name, verb, details.reason, others);
        if (!move) return undefined;
        requireTaskVersion(board, move.subject, ifVersion);
        const agent = agentOf(caller);
        return agent ? transitionByAgent(board, { ...move, ...details }, agent) : { ...move, ...details };
      },
    });
    return changedTask(decided);
  }
}

export class EditTask extends Command<Committed<Task>> {
  constructor(
    readonly caller: Caller,
    readonly name: string,
    readonly edit: TaskEdit & Expected,
  ) {
    super();
  }
}

@CommandHandler(EditTask)
class EditTaskHandler implements ICommandHandler<EditTask> {
  /** Edits take turns, so that two of them on different boards cannot each close half of a cycle. */
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly boards: Boards,
    private readonly decisions: BoardDecisions,
    private readonly locator: TaskLocator,
    private readonly dependencies: Dependencies,
  ) {}

  async execute({ caller, name, edit: { ifVersion, ...edit } }: EditTask): Promise<Committed<Task>> {
    const stream = await this.locator.streamOf(name, caller);
    const { receipts } = await this.inTurn(() =>
      this.decisions.make(caller, {
        stream: () => stream,
        decide: async ({ board }, now) => {
          requireTaskVersion(board, name, ifVersion);
          const subject = subjectOf(findTask(board, name).task);
          const agent = agentOf(caller);
          if (agent) requireAddedBy(board, subject, agent, 'edit');
          const dependsOn =
            edit.dependsOn && (await this.dependencies.resolve(board, subject, edit.dependsOn));
          return editTask(board, name, { ...edit, dependsOn }, now);
        },
      }),
    );
    return { ...viewOf(findTask((await this.boards.read(stream)).board, name).task), events: receipts };
  }
}

function changedTask({ events, receipts }: Decided<BoardFact>): Committed<Partial<Task>> {
  const task = events.find(isTaskFact)?.data.task;
  return { ...(task && viewOf(task)), events: receipts };
}

export const TASK_COMMANDS = [AddTaskHandler, EditTaskHandler, TransitionTaskHandler];
