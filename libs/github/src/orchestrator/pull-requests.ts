import { Injectable } from '@nestjs/common';
import { targetOf } from '#contracts';
import type { Config, Landing } from '#contracts';
import type { Definitions } from '#hooks';
import { LandingTasks, verifySettings } from '../../../landing/src/orchestrator/landing-tasks.js';
import type { Precondition } from '../../../landing/src/orchestrator/landing-tasks.js';
import { queueEntryOf } from '../../../landing/src/queue.js';
import { findTask } from '../../../tasks/src/board.js';
import { Boards } from '../../../tasks/src/orchestrator/boards.js';
import { decideOnPullRequest } from '../pull-request-decisions.js';
import type { PullRequestDecision } from '../pull-request-decisions.js';
import { pullRequestQuery, withTask } from '../pull-request-state.js';
import type { GithubReader } from './github-reader.js';
import { PullRequestRuns } from './pull-request-runs.js';

export interface Surroundings {
  definitions: Definitions;
  landing: Landing;
  github: GithubReader;
  isTurnFree: (target: string) => boolean;
}

/** Carries out the decisions about a task's pull request. Every call starts from the store, so any call can be repeated. */
@Injectable()
export class PullRequests {
  constructor(
    private readonly boards: Boards,
    private readonly runs: PullRequestRuns,
    private readonly tasks: LandingTasks,
  ) {}

  /** Reads the pull request and takes the next step. While a step runs, it returns that step and does nothing. */
  async advance(
    subject: string,
    { definitions: { config, isPaused }, landing, github, isTurnFree }: Surroundings,
  ): Promise<PullRequestDecision & { target: string }> {
    const latest = await this.runs.latest(subject);
    const { board } = await this.boards.ofTask(subject);
    const target = targetOf(board.chain, landing);
    if (latest.running) return { target, state: latest.state, step: latest.running };

    const entry = findTask(board, subject);
    const { task, movedAt } = entry;
    const state = withTask(latest.state, entry, queueEntryOf(board, entry));
    const query = pullRequestQuery(state);
    const report = query && (await github.read('pullRequest', query, config, state.pull?.repository));
    const landed = state.merged && (await this.tasks.latest(subject, 'task:landed'));
    const decision = decideOnPullRequest(state, {
      task,
      movedAt,
      target,
      landing,
      report,
      isPaused,
      isHeld: board.pending.has(subject) || entry.refusal !== undefined,
      hasHold: (await this.tasks.held([subject], config)).length > 0,
      landedCommit: landed?.data.commitHash as string | undefined,
      settings: verifySettings(config),
      isTurnFree: isTurnFree(target),
      isObstacleOver: state.obstacle !== undefined && (await this.tasks.isOver(target, state.obstacle)),
      now: new Date().toISOString(),
    });

    // A task that has moved meanwhile has an event of its own, after which it is looked at again.
    const isUnmoved: Precondition = (now) =>
      findTask(now, subject).movedAt === movedAt && !now.pending.has(subject);
    if (decision.isLocked && !entry.isLocked && !(await this.tasks.lock(subject, isUnmoved)))
      return { target, state: latest.state };
    if (!decision.isLocked && entry.isLocked) await this.tasks.unlock(subject);
    await this.runs.save(latest, decision);
    if (decision.move) await this.tasks.move(subject, decision.move, isUnmoved);
    return { target, ...decision };
  }

  /** Asks GitHub, unless the merge is known. */
  async isMerged(subject: string, github: GithubReader, config: Config): Promise<boolean> {
    const { pull, merged } = (await this.runs.latest(subject)).state;
    if (merged || !pull) return merged !== undefined;
    const { mergeCommit } = await github.read(
      'pullRequest',
      { number: pull.number },
      config,
      pull.repository,
    );
    return mergeCommit !== undefined;
  }

  /** Has the task say that its pull request cannot be read, until it can. */
  async markUnreadable(subject: string, reason: string): Promise<void> {
    const latest = await this.runs.latest(subject);
    if (!latest.running && latest.state.unreadable === undefined)
      await this.runs.save(latest, { state: { ...latest.state, unreadable: reason } });
  }
}
