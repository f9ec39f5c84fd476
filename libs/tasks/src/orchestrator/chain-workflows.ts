import type { WorkflowStatus } from '#contracts';
import type { Caller } from '#engine/http';

export interface ChainWorkflow {
  id: string;
  requestId?: string;
  status: WorkflowStatus;
}

/** What tasks need of the workflow that a chain belongs to. The workflows feature provides it. */
export abstract class ChainWorkflows {
  abstract find(id: string): Promise<ChainWorkflow | undefined>;
  abstract require(id: string): Promise<ChainWorkflow>;
  /** Adds a chain to a workflow. A workflow that has ended refuses. */
  abstract attach(caller: Caller, id: string, chainId: string): Promise<void>;
}
