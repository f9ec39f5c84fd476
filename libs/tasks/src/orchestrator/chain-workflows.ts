import type { WorkflowStatus } from '#contracts';
import type { Caller } from '#engine/http';

export interface ChainWorkflow {
  id: string;
  requestId?: string;
  status: WorkflowStatus;
}

export abstract class ChainWorkflows {
  abstract find(id: string): Promise<ChainWorkflow | undefined>;
  abstract require(id: string): Promise<ChainWorkflow>;
  /** The chain of a plan that has yet to be approved. */
  abstract draftChain(id: string): Promise<string | undefined>;
  /** What the person asked for, with their remarks since. */
  abstract requestOf(id: string): Promise<string | undefined>;
  abstract attach(caller: Caller, id: string, chainId: string): Promise<void>;
}
