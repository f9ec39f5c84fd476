import type { EventStore } from '#engine/store';
import { namedChains } from '../../../workflows/src/workflow-context.js';
import type { WorkflowStart } from '../../../workflows/src/workflow.js';
import type { ChainFact } from '../board.js';

/**
 * The chains that depend on each chain, and the workflows whose gates name it. A chain's own stream does not record
 * these.
 */
export class ChainDependents {
  private readonly dependents = new Map<string, { chains: Set<string>; workflows: Set<string> }>();

  static async load(store: EventStore): Promise<ChainDependents> {
    const dependents = new ChainDependents();
    for (const fact of await store.readDecided<ChainFact>('chain:created')) dependents.addChain(fact);
    for (const fact of await store.readDecided<WorkflowStart>('workflow:started'))
      dependents.addWorkflow(fact);
    return dependents;
  }

  addChain({ data: { chain } }: ChainFact): void {
    for (const id of chain.dependsOn) this.of(id).chains.add(chain.id);
  }

  addWorkflow({ data: { definition, workflowId } }: WorkflowStart): void {
    for (const id of namedChains(definition)) this.of(id).workflows.add(workflowId);
  }

  of(chainId: string): { chains: Set<string>; workflows: Set<string> } {
    const found = this.dependents.get(chainId) ?? { chains: new Set(), workflows: new Set() };
    this.dependents.set(chainId, found);
    return found;
  }
}
