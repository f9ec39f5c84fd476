import { Injectable } from '@nestjs/common';
import {
  isOnBoard,
  messageOf,
  parseTaskName,
  pollInterval,
  targetOf,
  taskNamedIn,
  usesPullRequests,
} from '#contracts';
import type { HooklineEvent, Landing } from '#contracts';
import type { Definitions } from '#hooks';
import { queueOf } from '#landing';
import { LandingDriver, LandingTasks, verifySettings } from '#landing/orchestrator';
import type { LandingPlan, LandingStrategy, Precondition } from '#landing/orchestrator';
import { findTask, subjectOf, taskToLandBranch } from '#tasks';
import type { Board } from '#tasks';
import { Boards } from '#tasks/orchestrator';
import { chainPullRequestOf, isOfChain, subjectOfChain } from '../chain-pull-request.js';
import { decideOnPullRequest } from '../pull-request-decisions.js';
import type { PullRequestDecision } from '../pull-request-moves.js';
import { isFollowed, isMerged, pullRequestQuery, withTask } from '../pull-request-state.js';
import { GithubNotices } from './github-notices.js';
import { GithubReader } from './github-reader.js';
import { IssuePoller, ISSUES } from './issue-poller.js';
import { PullRequestRuns } from './pull-request-runs.js';
import { PullRequestWork } from './pull-request-work.js';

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
    private readonly work: PullRequestWork,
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
      const isNewAndAlone =
        type === 'task:created' &&
        !this.followed.has(subjectOfChain(parseTaskName(subject ?? '').chainId ?? ''));
      return isOfTask && !isNewAndAlone ? subject : undefined;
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
    const others = this.alsoConcerned(board, subject, landing);
    // The merge queue has the task, and its lock, until the task has joined its chain's branch.
    const own = isOfChain(subject) ? undefined : findTask(board, subject).task;
    if (own?.status === 'landing' && queueOf(own, target) !== target) return { looks: others };
    const { entry, queued, hasHold, chain } = await this.work.of(subject, latest.state, {
      board,
      target,
      config,
      landing,
    });
    const [holder, movedAt] = [entry ? subjectOf(entry.task) : subject, entry?.movedAt ?? ''];
    const state = entry ? withTask(latest.state, entry, queued) : latest.state;
    const answered = chain?.followUps.flatMap(({ reviews }) => reviews) ?? state.answered;
    const query = pullRequestQuery({ ...state, answered });
    const report = query && (await this.github.read('pullRequest', query, config, state.pull?.repository));
    await this.notices.readWorked(subject);
    const landed = isMerged(state.phase) ? await this.tasks.latest(holder, 'task:landed') : undefined;
    const obstacle = state.attempt?.obstacle;
    const decision = decideOnPullRequest(state, {
      task: entry?.task,
      chain,
      movedAt,
      target,
      landing,
      report,
      isPaused,
      isHeld: board.pending.has(holder) || entry?.refusal !== undefined,
      hasHold,
      landedCommit: landed?.data.commitHash as string | undefined,
      settings: verifySettings(config),
      isTurnFree: !this.othersFor(target, subject).some(([, other]) => other.state.hasTurn),
      isObstacleOver: obstacle !== undefined && (await this.tasks.isObstacleOver(target, obstacle)),
      now: new Date().toISOString(),
    });

    // A task that has moved meanwhile has an event of its own, after which it is looked at again.
    const precondition: Precondition = (now) =>
      findTask(now, holder).movedAt === movedAt && !now.pending.has(holder);
    const { step, move, followUp, awaits, isLocked = false } = decision;
    const next: LandingPlan['looks'] = [[subject, awaits === 'github' ? Math.min(SOON_MS, pollMs) : pollMs]];
    // Tasks that joined a chain's branch after its pull request was merged need another.
    const again: LandingPlan['looks'] = isOfChain(subject) && isFollowed(state) ? [[subject, 0]] : [];
    return {
      locks:
        isOfChain(subject) || isLocked === Boolean(entry?.isLocked)
          ? []
          : [{ subject, isLocked, precondition }],
      save: async () => {
        if (followUp) await this.work.addFollowUp(board, followUp);
        await this.runs.save(latest, decision, holder);
        if (isFollowed(decision.state)) this.followed?.set(subject, { ...decision, target });
        else this.followed?.delete(subject);
      },
      moves: move && [{ subject: holder, move, precondition }],
      obstacle: step ? undefined : decision.state.attempt?.obstacle,
      looks: [
        ...others,
        ...(isFollowed(decision.state) ? next : again),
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

  /** Any task's move may change its chain's pull request, or make the chain's branch due, which another task then takes. */
  private alsoConcerned(board: Board, subject: string, landing: Landing): [string, number][] {
    const last = taskToLandBranch(board, landing.per)?.task;
    const due = last && !this.followed?.has(subjectOf(last)) ? subjectOf(last) : undefined;
    const other = chainPullRequestOf(board, landing) ?? due;
    return other === undefined || other === subject || isOfChain(subject) ? [] : [[other, 0]];
  }

  private nextInTurn(subject: string): [string, number][] {
    const look = this.followed?.get(subject);
    if (!look?.state.hasTurn) return [];
    return this.othersFor(look.target, subject).flatMap(([other, { awaits }]) =>
      awaits === 'turn' ? [[other, 0]] : [],
    );
  }

  private othersFor(target: string, subject: string): [string, Look][] {
    return [...(this.followed ?? [])].filter(([other, look]) => other !== subject && look.target === target);
  }
}
