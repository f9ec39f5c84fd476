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
  abstract attach(caller: Caller, id: string, chainId: string): Promise<void>;
}
