import { isOnBoard } from '#contracts';
import type { Fact, HooklineEvent } from '#contracts';
import type { Chain } from './api/views.js';
import { isChainComplete } from './board.js';
import type { ChainData, TaskData } from './board.js';

export class ChainDependents {
  private readonly byChain = new Map<string, Set<string>>();

  add(dependent: string, chainIds: Iterable<string>): void {
    for (const id of chainIds) this.byChain.set(id, this.of(id).add(dependent));
  }

  of(chainId: string): Set<string> {
    return this.byChain.get(chainId) ?? new Set();
  }
}

export function chainCompletedBy(event: HooklineEvent<Fact<string, unknown>>): Chain | undefined {
  if (!isOnBoard(event)) return undefined;
  const { chain, imported } = event.data as Partial<ChainData & TaskData>;
  const mayComplete =
    (imported && event.type.startsWith('task:')) ||
    ['chain:completed', 'chain:approved'].includes(event.type);
  return mayComplete && isChainComplete(chain) ? chain : undefined;
}
