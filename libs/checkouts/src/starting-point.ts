import type { BranchOfChain } from '#contracts';
import { branchOfChain } from '#contracts/branch-names';

export interface StartingPoint {
  /** The branch to start from. A new branch is created from `target`, or else from the main checkout's commit. */
  base?: string;
  /** `landing.into`, the default for `base`. This branch is never created. */
  target?: string;
  /** Set if `base` is where a chain's work collects. It must be brought up to date first. */
  collected?: BranchOfChain;
}

interface ChainOfTask {
  id: string;
  metadata: { branch?: unknown };
  collected?: Omit<BranchOfChain, 'target'>;
}

export function startingPoint(chain: ChainOfTask | undefined, target: string | undefined): StartingPoint {
  // With `landing`, a chain has a branch of its own only if it names one.
  const hasBranch = chain && (target === undefined || typeof chain.metadata.branch === 'string');
  const base = hasBranch ? branchOfChain(chain) : target;
  const collected = chain?.collected;
  return collected && base !== undefined
    ? { target, base: collected.name, collected: { ...collected, target: base } }
    : { target, base };
}
