import { Command, CommandHandler } from '@nestjs/cqrs';
import type { ICommandHandler } from '@nestjs/cqrs';
import type { Committed, JsonObject, Task, TaskVerb } from '#contracts';
import { isTaskFact, taskTransition } from '#lifecycle';
import type { BoardFact, NewTask } from '#lifecycle';
import type { Caller } from '../access/caller.js';
import type { Decided } from '../deciding/decisions.js';
import { TaskCreator } from './task-creator.js';
import { Transitions } from './transitions.js';
import { TaskLocator } from './task-locator.js';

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
    readonly reason?: string,
  ) {
    super();
  }
}

@CommandHandler(TransitionTask)
class TransitionTaskHandler implements ICommandHandler<TransitionTask> {
  constructor(
    private readonly transitions: Transitions,
    private readonly locator: TaskLocator,
  ) {}

  async execute({ caller, name, verb, reason }: TransitionTask): Promise<Committed<Partial<Task>>> {
    const decided = await this.transitions.make(caller, {
      stream: () => this.locator.streamOf(name, caller),
      move: (board) => taskTransition(board, name, verb, reason),
    });
    return changedTask(decided);
  }
}

function changedTask({ events, receipts }: Decided<BoardFact>): Committed<Partial<Task>> {
  return { ...events.find(isTaskFact)?.data.task, events: receipts };
}

export const TASK_COMMANDS = [AddTaskHandler, TransitionTaskHandler];
