import { In } from 'typeorm';
import { HooklineError, idFromText, streamName, withFreeId } from '#contracts';
import type { HooklineEvent } from '#contracts';
import type { Decided } from '#engine/commands';
import { ReadModels } from '#engine/http';
import type { Caller } from '#engine/http';
import { inReactionTo, Reacts } from '#engine/reactor';
import type { Reactor } from '#engine/reactor';
import { findTask, subjectOf, tasksOf } from '#tasks';
import { Boards, Transitions } from '#tasks/orchestrator';
import { WORKFLOWS } from '../event-store/read-models.js';
import { PLAN_TEMPLATE, planChainOf } from '../plan.js';
import type { WorkflowFact } from '../workflow.js';
import { Workflows } from './workflows.js';

/** Starts a plan's workflow, and cancels the tasks of a plan that is discarded before it has started. */
@Reacts({ name: 'discarding a plan' })
export class Plans implements Reactor {
  constructor(
    private readonly models: ReadModels,
    private readonly boards: Boards,
    private readonly transitions: Transitions,
    private readonly workflows: Workflows,
  ) {}

  async begin(
    caller: Caller,
    { request, chainId }: { request: string; chainId?: string },
  ): Promise<Decided<WorkflowFact>> {
    // A plan's chain does not exist until its planner adds a task.
    await this.models.catchUp();
    const open = await this.models.of(WORKFLOWS).findBy({ status: In(['active', 'paused']) });
    const requireFree = async (id: string): Promise<string> => {
      const { chain } = (await this.boards.read(streamName('chain', id))).board;
      if (!chain && !open.some(({ state }) => planChainOf(state) === id)) return id;
      throw new HooklineError('already-exists', `chain ${id} already exists; a plan needs a new one`);
    };
    const planChain = await (chainId === undefined
      ? withFreeId(idFromText(request, 'plan'), requireFree)
      : requireFree(chainId));
    return this.workflows.start(caller, {
      template: PLAN_TEMPLATE.name,
      input: request,
      variables: { planChain },
    });
  }

  async react(event: HooklineEvent<WorkflowFact>): Promise<void> {
    if (event.type !== 'workflow:cancelled') return;
    const state = await this.workflows.find(event.data.workflowId);
    if (!state || planChainOf(state) === undefined) return;
    for (const [id, board] of await this.boards.chains(state.chains.map((chain) => chain.id))) {
      if (board.started || board.chain?.workflowId !== state.id) continue;
      for (const subject of tasksOf(board).map(subjectOf)) {
        const move = { of: 'task', subject, verb: 'cancel', reason: `its plan was ${state.status}` } as const;
        await this.transitions.request(
          inReactionTo(event),
          {
            stream: streamName('chain', id),
            move: (now) =>
              ['todo', 'backlog'].includes(findTask(now, subject).task.status) ? move : undefined,
          },
          true,
        );
      }
    }
  }
}
