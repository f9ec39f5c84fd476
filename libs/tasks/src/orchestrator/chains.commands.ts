import { Command, CommandHandler, QueryBus } from '@nestjs/cqrs';
import type { ICommandHandler } from '@nestjs/cqrs';
import { streamName } from '#contracts';
import type { ChainVerb, JsonObject } from '#contracts';
import type { Committed } from '../../../engine/src/api/views.js';
import type { Caller } from '../../../engine/src/http/caller.js';
import { requireChainVersion } from '../allowed.js';
import type { Chain, ChainDetail } from '../api/views.js';
import { foldBoard } from '../board.js';
import type { NewChain } from '../chain-decisions.js';
import { TaskCreator } from './task-creator.js';
import { GetChain } from './tasks.queries.js';
import { Transitions } from './transitions.js';

export class AddChain extends Command<Committed<Partial<Chain>>> {
  constructor(
    readonly caller: Caller,
    readonly chain: NewChain<JsonObject>,
    readonly imported?: true,
  ) {
    super();
  }
}

@CommandHandler(AddChain)
class AddChainHandler implements ICommandHandler<AddChain> {
  constructor(private readonly creator: TaskCreator) {}

  async execute({ caller, chain, imported }: AddChain): Promise<Committed<Partial<Chain>>> {
    const { events, receipts } = await this.creator.chain(caller, chain, imported);
    return { ...foldBoard(events).chain, events: receipts };
  }
}

export class TransitionChain extends Command<Committed<ChainDetail>> {
  constructor(
    readonly caller: Caller,
    readonly id: string,
    readonly verb: ChainVerb,
    readonly reason?: string,
    readonly ifVersion?: number,
  ) {
    super();
  }
}

@CommandHandler(TransitionChain)
class TransitionChainHandler implements ICommandHandler<TransitionChain> {
  constructor(
    private readonly transitions: Transitions,
    private readonly queries: QueryBus,
  ) {}

  async execute({ caller, id, verb, reason, ifVersion }: TransitionChain): Promise<Committed<ChainDetail>> {
    const { receipts } = await this.transitions.make(caller, {
      stream: () => streamName('chain', id),
      move: (board) => {
        requireChainVersion(board, id, ifVersion);
        return verb === 'start'
          ? this.transitions.startOfChain(board, id, reason)
          : { of: 'chain', subject: id, verb, reason };
      },
    });
    return { ...(await this.queries.execute(new GetChain(id))), events: receipts };
  }
}

export const CHAIN_COMMANDS = [AddChainHandler, TransitionChainHandler];
