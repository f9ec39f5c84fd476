import { isOnBoard } from '#contracts';
import type { HooklineEvent } from '#contracts';
import { endedRequest, Reacts } from '#engine/reactor';
import type { Reactor } from '#engine/reactor';
import type { BoardFact } from '../board.js';
import { Transitions } from './transitions.js';

@Reacts({ name: 'settling a guard' })
export class GuardReactor implements Reactor {
  constructor(private readonly transitions: Transitions) {}

  /** A guard is settled by the state that it finds, so the guards of a batch share their reads and commits. */
  needsNoOrder(event: HooklineEvent): boolean {
    return endedRequest(event, 'task', 'chain') !== undefined;
  }

  async react(event: HooklineEvent<BoardFact>): Promise<void> {
    const ended = endedRequest(event, 'task', 'chain');
    if (ended) await this.transitions.settle(ended.stream, ended.requestId);
    else if (event.type === 'task:reopened' && isOnBoard(event) && event.data.chainId !== undefined)
      await this.transitions.stopStaleGuards(event.data.chainId);
  }
}
