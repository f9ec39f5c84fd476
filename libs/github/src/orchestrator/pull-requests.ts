import { Injectable } from '@nestjs/common';
import { isOnBoard, messageOf, pollInterval, targetOf, taskNamedIn, usesPullRequests } from '#contracts';
import type { HooklineEvent } from '#contracts';
import type { Definitions } from '#hooks';
import { isDue, queueEntryOf, queueOf } from '#landing';
import { LandingDriver, LandingTasks, verifySettings } from '#landing/orchestrator';
import type { LandingPlan, LandingStrategy, Precondition } from '#landing/orchestrator';
import { findTask, subjectOf, taskToLandBranch } from '#tasks';
import { Boards } from '#tasks/orchestrator';
import { decideOnPullRequest } from '../pull-request-decisions.js';
import type { PullRequestDecision } from '../pull-request-decisions.js';
import { isFollowed, isMerged, pullRequestQuery, withTask } from '../pull-request-state.js';
import { GithubNotices } from './github-notices.js';
import { GithubReader } from './github-reader.js';
import { IssuePoller, ISSUES } from './issue-poller.js';
import { PullRequestRuns } from './pull-request-runs.js';

const SOON_MS = 3000;

type Look = PullRequestDecision & { target: string };

/** Pull requests are always polled; a webhook only brings the next poll forward. */
@Injectable()
export class PullRequests implements LandingStrategy {
  readonly streamKind = 'pull-request';
  private followed?: Map<string, Look>;

  constructor(
    private readonly boards: Boards,
    private readonly runs: PullRequestRuns,
    private readonly tasks: LandingTasks,
    private readonly github: GithubReader,
    private readonly issues: IssuePoller,
    private readonly notices: GithubNotices,
    driver: LandingDriver,
  ) {
    driver.add(this);
  }

  async survey({ config: { landing, github } }: Definitions): Promise<string[]> {
    this.followed = undefined;
    if (!usesPullRequests(landing)) return [];
    const followed = (this.followed = new Map<string, Look>());
    // The issues come first, so that nothing is merged for one that was closed while Hookline was down.
    await this.issues.pass();
    for (const subject of await this.runs.unended()) {
      const { state } = await this.runs.latest(subject);
      if (!isFollowed(state)) continue;
      const { board } = await this.boards.ofTask(subject);
      followed.set(subject, { state, target: targetOf(board.chain, landing) });
    }
    // With nothing to read, no read would end an outage from before the start.
    if (followed.size === 0 && !github.issues) await this.notices.readWorked(ISSUES);
    return [...followed.keys(), ...(await this.tasks.approved()).map(({ subject }) => subject)];
  }

  concernedBy(event: HooklineEvent): string | undefined {
    const { type, subject, data } = event;
    if (!this.followed) return undefined;
    if (isOnBoard(event)) {
      const isOfTask = type.startsWith('task:') || (data.move as { of?: string } | undefined)?.of === 'task';
      return isOfTask && type !== 'task:created' ? subject : undefined;
    }
    // Anyone with a token can emit a `github:` event, so its task may not exist.
    const task = type.startsWith('github:') ? taskNamedIn(data) : undefined;
    return task !== undefined && this.followed.has(task) ? task : undefined;
  }

  async plan(subject: string, { config, isPaused }: Definitions): Promise<LandingPlan> {
    const { landing } = config;
    if (!usesPullRequests(landing)) return {};
    const pollMs = pollInterval(config.github);
    const latest = await this.runs.latest(subject);
    if (latest.running) return { looks: [[subject, pollMs]] };

    const { board } = await this.boards.ofTask(subject);
    const target = targetOf(board.chain, landing);
    const entry = findTask(board, subject);
    const { task, movedAt } = entry;
    // Any task's move may make its chain's branch due, which another task then takes to the target.
    const last = taskToLandBranch(board, landing.per);
    const others: [string, number][] =
      last && last !== entry && !this.followed?.has(subjectOf(last.task)) ? [[subjectOf(last.task), 0]] : [];
    // The merge queue has the task, and its lock, until the task has joined its chain's branch.
    if (task.status === 'landing' && queueOf(task, target) !== target) return { looks: others };
    const queued = isDue(board, entry, landing) ? queueEntryOf(board, entry, target) : undefined;
    const state = withTask(latest.state, entry, queued);
    const query = pullRequestQuery(state);
    const report = query && (await this.github.read('pullRequest', query, config, state.pull?.repository));
    await this.notices.readWorked(subject);
    const landed = isMerged(state.phase) ? await this.tasks.latest(subject, 'task:landed') : undefined;
    const obstacle = state.attempt?.obstacle;
    const decision = decideOnPullRequest(state, {
      task,
      movedAt,
      target,
      landing,
      report,
      isPaused,
      isHeld: board.pending.has(subject) || entry.refusal !== undefined,
      hasHold:
        (task.isJoined && !queued) ||
        (await this.tasks.held(queued?.tasks?.map((each) => each.subject) ?? [subject], config)).length > 0,
      landedCommit: landed?.data.commitHash as string | undefined,
      settings: verifySettings(config),
      isTurnFree: !this.statusesOnOtherBoards(target, subject).some(([, other]) => other.state.hasTurn),
      isObstacleOver: obstacle !== undefined && (await this.tasks.isObstacleOver(target, obstacle)),
      now: new Date().toISOString(),
    });

    // A task that has moved meanwhile has an event of its own, after which it is looked at again.
    const precondition: Precondition = (now) =>
      findTask(now, subject).movedAt === movedAt && !now.pending.has(subject);
    const { step, move, awaits, isLocked = false } = decision;
    const next: LandingPlan['looks'] = [[subject, awaits === 'github' ? Math.min(SOON_MS, pollMs) : pollMs]];
    return {
      locks: isLocked === Boolean(entry.isLocked) ? [] : [{ subject, isLocked, precondition }],
      save: async () => {
        await this.runs.save(latest, decision);
        if (isFollowed(decision.state)) this.followed?.set(subject, { ...decision, target });
        else this.followed?.delete(subject);
      },
      moves: move && [{ subject, move, precondition }],
      obstacle: step ? undefined : decision.state.attempt?.obstacle,
      looks: [
        ...others,
        ...(isFollowed(decision.state) ? next : []),
        ...(decision.state.hasTurn ? [] : this.nextInTurn(subject)),
      ],
    };
  }

  async recover(subject: string, error: unknown, { config }: Definitions): Promise<LandingPlan> {
    const { retryMs, isLasting } = await this.notices.readFailed(subject, error, pollInterval(config.github));
    const latest = await this.runs.latest(subject);
    if (latest.running) return { looks: [[subject, retryMs]] };
    const unreadable = latest.state.unreadable ?? (isLasting ? messageOf(error) : undefined);
    const state = { ...latest.state, hasTurn: undefined, unreadable };
    return {
      save: async () => {
        await this.runs.save(latest, { state });
        const look = this.followed?.get(subject);
        if (look) look.state = state;
      },
      looks: [[subject, retryMs], ...this.nextInTurn(subject)],
    };
  }

  private nextInTurn(subject: string): [string, number][] {
    const look = this.followed?.get(subject);
    if (!look?.state.hasTurn) return [];
    return this.statusesOnOtherBoards(look.target, subject).flatMap(([other, { awaits }]) =>
      awaits === 'turn' ? [[other, 0]] : [],
    );
  }

  private statusesOnOtherBoards(target: string, subject: string): [string, Look][] {
    return [...(this.followed ?? [])].filter(([other, look]) => other !== subject && look.target === target);
  }
}
