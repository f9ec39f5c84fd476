import { Injectable } from '@nestjs/common';
import type { Config, Landing } from '#contracts';
import { entryOfBranch, isDue, queueEntryOf } from '#landing';
import type { QueueEntry } from '#landing';
import { LandingTasks } from '#landing/orchestrator';
import { findTask, taskOfBranchAt, taskToLandBranch } from '#tasks';
import type { Board, TaskEntry } from '#tasks';
import { ChainWorkflows, TaskCreator } from '#tasks/orchestrator';
import { chainPullRequestOf, describeChain, followUpsOf, isOfChain } from '../chain-pull-request.js';
import type { ChainStanding, FollowUp } from '../chain-pull-request.js';
import { isMerged } from '../pull-request-state.js';
import type { PullRequestState } from '../pull-request-state.js';
import { AS_GITHUB } from './github-notices.js';

export interface Work {
  entry?: TaskEntry;
  queued?: QueueEntry;
  hasHold?: boolean;
  chain?: ChainStanding;
}

type Place = { board: Board; target: string; config: Config; landing: Landing };

/** What a pull request is to hold: one task, or a chain's branch. */
@Injectable()
export class PullRequestWork {
  constructor(
    private readonly tasks: LandingTasks,
    private readonly workflows: ChainWorkflows,
    private readonly creator: TaskCreator,
  ) {}

  of(subject: string, state: PullRequestState, place: Place): Promise<Work> {
    return isOfChain(subject) ? this.ofChain(state, place) : this.ofTask(subject, place);
  }

  async addFollowUp({ chain, tasks }: Board, followUp: FollowUp): Promise<void> {
    let number = 1;
    while (tasks.has(`follow-up-${number}`)) number++;
    await this.creator.task(AS_GITHUB, {
      ...followUp,
      id: `follow-up-${number}`,
      chainId: chain?.id,
      dependsOn: [],
    });
  }

  private async ofTask(subject: string, { board, target, config, landing }: Place): Promise<Work> {
    const entry = findTask(board, subject);
    const isWithChain = entry.task.isJoined && chainPullRequestOf(board, landing) !== undefined;
    const queued =
      !isWithChain && isDue(board, entry, landing) ? queueEntryOf(board, entry, target) : undefined;
    const hasHold =
      (entry.task.isJoined && !queued) || (await this.isHeld(queued?.tasks ?? [{ subject }], config));
    return { entry, queued, hasHold };
  }

  private async ofChain(
    { phase }: PullRequestState,
    { board, target, config, landing }: Place,
  ): Promise<Work> {
    const entry = taskOfBranchAt(board, isMerged(phase) ? phase.approved : board.joins.at(-1)?.commit);
    const queued = entry && entryOfBranch(board, entry, target);
    if (!board.chain || !entry || !queued) return {};
    const { id, title, workflowId } = board.chain;
    const isComplete =
      taskToLandBranch(board, 'chain') === entry &&
      queueEntryOf(board, entry, target) !== undefined &&
      !(await this.isHeld(queued.tasks ?? [], config));
    const request = workflowId === undefined ? undefined : await this.workflows.requestOf(workflowId);
    return {
      entry,
      queued,
      // The setting has changed, so the branch goes through its last task's pull request.
      hasHold: chainPullRequestOf(board, landing) === undefined,
      chain: {
        title: title === id ? queued.title : title,
        body: describeChain(board, request),
        isComplete,
        followUps: followUpsOf(board),
        limit: config.limits.rejections,
      },
    };
  }

  private async isHeld(tasks: { subject: string }[], config: Config): Promise<boolean> {
    const subjects = tasks.map(({ subject }) => subject);
    return (await this.tasks.held(subjects, config)).length > 0;
  }
}
