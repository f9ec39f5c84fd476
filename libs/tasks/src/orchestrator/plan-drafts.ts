import { Injectable } from '@nestjs/common';
import { HooklineError, streamName } from '#contracts';
import { scopedId } from '#engine/http';
import type { Caller } from '#engine/http';
import type { Board } from '../board.js';
import { Boards } from './boards.js';
import { callingAgent } from './calling-agent.js';
import { ChainWorkflows } from './chain-workflows.js';

/** Nothing that a planner writes may start before a person has approved its plan. */
@Injectable()
export class PlanDrafts {
  constructor(
    private readonly boards: Boards,
    private readonly workflows: ChainWorkflows,
  ) {}

  /** `autostart` would start at once a task that is in no chain of the plan. */
  async placed<Task extends { chainId?: string }>(caller: Caller, task: Task): Promise<Task> {
    const workflowId = scopedId(caller, 'workflowId');
    const draft = await this.draftOf(caller, workflowId);
    if (draft === undefined) return task;
    const { chainId = draft } = task;
    const { chain } = (await this.boards.read(streamName('chain', chainId))).board;
    if (!chain || chain.workflowId === workflowId) return { ...task, chainId };
    throw new HooklineError(
      'forbidden',
      `chain ${chainId} is no part of your plan; add the task to ${draft}`,
    );
  }

  async refuseStart(caller: Caller, { chain }: Board): Promise<void> {
    if ((await this.draftOf(caller, chain?.workflowId)) !== undefined)
      throw new HooklineError('forbidden', 'a plan starts only once a person has approved it; end your turn');
  }

  private async draftOf(caller: Caller, workflowId: string | undefined): Promise<string | undefined> {
    return workflowId !== undefined && callingAgent(caller)
      ? this.workflows.draftChain(workflowId)
      : undefined;
  }
}
