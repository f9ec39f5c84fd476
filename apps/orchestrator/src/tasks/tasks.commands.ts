import { Command, CommandHandler } from '@nestjs/cqrs';
import type { ICommandHandler } from '@nestjs/cqrs';
import { streamName } from '#contracts';
import type { Chain, Committed, Task, TaskVerb } from '#contracts';
import { addChain, addTask, foldBoard, isTaskFact, transitionTask } from '#lifecycle';
import type { BoardFact, NewChain, NewTask } from '#lifecycle';
import type { Caller } from '../access/caller.js';
import { Decisions } from '../deciding/decisions.js';
import type { Decided } from '../deciding/decisions.js';
import { boardStream, TaskLocator } from './task-locator.js';

export class AddTask extends Command<Committed<Partial<Task>>> {
  constructor(
    readonly caller: Caller,
    readonly task: NewTask,
  ) {
    super();
  }
}

@CommandHandler(AddTask)
class AddTaskHandler implements ICommandHandler<AddTask> {
  constructor(private readonly decisions: Decisions) {}

  async execute({ caller, task }: AddTask): Promise<Committed<Partial<Task>>> {
    const decided = await this.decisions.make<BoardFact>(caller, {
      stream: () => boardStream(task.id, task.chainId),
      decide: (history, now) => addTask(foldBoard(history), task, now),
    });
    return changedTask(decided);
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
    private readonly decisions: Decisions,
    private readonly locator: TaskLocator,
  ) {}

  async execute({ caller, name, verb, reason }: TransitionTask): Promise<Committed<Partial<Task>>> {
    const decided = await this.decisions.make<BoardFact>(caller, {
      stream: () => this.locator.streamOf(name, caller),
      decide: (history, now) => transitionTask(foldBoard(history), { name, verb, reason }, now),
    });
    return changedTask(decided);
  }
}

export class AddChain extends Command<Committed<Partial<Chain>>> {
  constructor(
    readonly caller: Caller,
    readonly chain: NewChain,
  ) {
    super();
  }
}

@CommandHandler(AddChain)
class AddChainHandler implements ICommandHandler<AddChain> {
  constructor(private readonly decisions: Decisions) {}

  async execute({ caller, chain }: AddChain): Promise<Committed<Partial<Chain>>> {
    const { events, receipts } = await this.decisions.make<BoardFact>(caller, {
      stream: () => streamName('chain', chain.id),
      decide: (history, now) => addChain(foldBoard(history), chain, now),
    });
    return { ...foldBoard(events).chain, events: receipts };
  }
}

function changedTask({ events, receipts }: Decided<BoardFact>): Committed<Partial<Task>> {
  const facts: BoardFact[] = events;
  return { ...facts.find(isTaskFact)?.data.task, events: receipts };
}

export const TASK_COMMANDS = [AddTaskHandler, TransitionTaskHandler, AddChainHandler];
