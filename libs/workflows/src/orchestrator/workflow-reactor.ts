import { idInStream, isInStream } from '#contracts';
import type { HooklineEvent } from '#contracts';
import { endedRequest, inReactionTo, Reacts } from '#engine/reactor';
import type { Reactor } from '#engine/reactor';
import { EventStore } from '#engine/store';
import type { SessionFact } from '#sessions';
import { ChainDependents, chainCompletedBy } from '#tasks';
import type { BoardFact } from '#tasks';
import { chainsNamedByGates } from '../workflow-context.js';
import type { WorkflowFact, WorkflowStart } from '../workflow.js';
import { Workflows } from './workflows.js';

const SESSION_ENDS = ['session:completed', 'session:failed', 'session:cancelled'];

type Event = HooklineEvent<BoardFact | SessionFact | WorkflowFact>;

@Reacts({ name: 'a workflow' })
export class WorkflowReactor implements Reactor {
  private gates = new ChainDependents();

  constructor(
    private readonly store: EventStore,
    private readonly workflows: Workflows,
  ) {}

  async start(): Promise<void> {
    this.gates = new ChainDependents();
    for (const start of await this.store.readDecided<WorkflowStart>('workflow:started')) this.addGates(start);
  }

  async react(event: Event): Promise<void> {
    if (event.type === 'workflow:started') this.addGates(event);
    for (const id of new Set(this.waitingFor(event))) await this.workflows.proceed(inReactionTo(event), id);
  }

  private addGates({ data: { definition, workflowId } }: WorkflowStart): void {
    this.gates.add(workflowId, chainsNamedByGates(definition));
  }

  private waitingFor(event: Event): string[] {
    const ended = endedRequest(event, 'workflow');
    if (ended) return [idInStream(ended)];
    if (isInStream(event, 'session') && SESSION_ENDS.includes(event.type))
      return [(event as SessionFact).data.workflowId ?? []].flat();
    const chain = chainCompletedBy(event);
    return chain ? [...this.gates.of(chain.id), chain.workflowId ?? []].flat() : [];
  }
}
