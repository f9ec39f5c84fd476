import { Injectable } from '@nestjs/common';
import { isOnBoard, runnerOf, streamOfTask, targetOf, TRIAL_QUEUE, usesPullRequests } from '#contracts';
import type { Config, HooklineEvent } from '#contracts';
import { DispatcherClient } from '#engine/bus';
import type { Definitions } from '#hooks';
import { findTask } from '#tasks';
import type { Board } from '#tasks';
import type { Task } from '#tasks/api';
import { Boards } from '#tasks/orchestrator';
import { entriesOf, isDue, nextRun, queueEntryOf, queueOf, withoutStaleFindings } from '../queue.js';
import type { QueueContext, QueueObstacle, QueueRun } from '../queue.js';
import type { QueueVerdict } from '../run-results.js';
import { withTrials } from '../trials.js';
import { turnsOn } from '../turns.js';
import { LandingDriver } from './landing-driver.js';
import type { LandingPlan, LandingStrategy } from './landing-driver.js';
import { LandingTasks, verifySettings, waitsAs } from './landing-tasks.js';
import type { TaskLock, TaskMove } from './landing-tasks.js';
import { QueueRuns } from './queue-runs.js';
import { TargetAudit } from './target-audit.js';

/** How long a pass of verify shows that the target and the commands are in order. */
const PROOF_MS = 6 * 3_600_000;

@Injectable()
export class MergeQueue implements LandingStrategy {
  readonly streamKind = 'landing';
  /** Any task's move may release one that waits, so each calls for a survey, but only while some task waits. */
  private mayHaveTasks = true;

  constructor(
    private readonly boards: Boards,
    private readonly runs: QueueRuns,
    private readonly tasks: LandingTasks,
    private readonly audit: TargetAudit,
    private readonly dispatcher: DispatcherClient,
    driver: LandingDriver,
  ) {
    driver.add(this);
  }

  async survey({ config }: Definitions): Promise<string[]> {
    this.mayHaveTasks = true;
    const targets = [...(await this.subjectsByTarget(config)).keys()];
    this.mayHaveTasks = targets.length > 0;
    const early =
      config.landing && areAgentsAtWork(config, await this.tasks.underWay()) ? [config.landing.into] : [];
    return [...new Set([...targets, ...early])];
  }

  concernedBy(event: HooklineEvent): boolean {
    const status = (event.data.task as Task | undefined)?.status;
    return isOnBoard(event) && (this.mayHaveTasks || status === 'landing' || event.type === 'task:started');
  }

  async plan(target: string, { config, isPaused }: Definitions): Promise<LandingPlan> {
    const [branch = target, lane] = target.split(':');
    if (lane !== undefined) return { looks: [[branch, 0]] };
    const { number, view, verdicts } = await this.runs.latest(target);
    if (view.running) return {};
    const moves = await this.movesLeftOf(verdicts);
    if (moves.length > 0) return { moves, looks: [[target, 0]] };
    const { landing } = config;
    if (!landing) return {};
    // Work that a verified task builds on may have been reverted just before the verify began.
    await (view.state.verified ? this.audit.requireFresh() : this.audit.catchUp());

    const subjects = (await this.subjectsByTarget(config)).get(target) ?? [];
    const held = await this.tasks.held(subjects, config);
    const boards = await this.boardsOf(subjects);
    const waiting = boards
      .flatMap(([subject, board]) => {
        const [task, into] = [findTask(board, subject), targetOf(board.chain, landing)];
        const isHere = queueOf(task.task, into) === target && isDue(board, task, landing);
        return (isHere && queueEntryOf(board, task, into)) || [];
      })
      .filter((entry) => !(entry.tasks ?? [entry]).some(({ subject }) => held.includes(subject)))
      .sort((a, b) => a.queuedAt.localeCompare(b.queuedAt));
    const settings = verifySettings(config);
    const now = Date.now();
    const underWay = await this.tasks.underWay();
    const reworked = underWay.filter(({ subject }) => !held.includes(subject));
    const turns = turnsOn(target, reworked, now);
    const isEarly = target === landing.into && areAgentsAtWork(config, underWay);
    const checkSince = isEarly ? new Date(now - PROOF_MS).toISOString() : undefined;
    const known = withoutStaleFindings(view.state, { waiting, settings, turns, isObstacleOver: false });
    const obstacle = (waiting.length > 0 || isEarly) && !isPaused ? known.obstacle : undefined;
    const isObstacleOver = obstacle !== undefined && (await this.tasks.isObstacleOver(target, obstacle));
    const [released, own]: [string[], QueueObstacle[]] = [[], []];
    for (const each of isPaused ? [] : (known.held ?? [])) {
      if (await this.tasks.isObstacleOver(target, each.obstacle)) released.push(each.entry.subject);
      else own.push(each.obstacle);
    }
    const context = {
      target,
      waiting,
      landing,
      settings,
      isPaused,
      isObstacleOver,
      released,
      turns,
      checkSince,
    };
    const { run, save } = await this.withTrials(number, nextRun(view.state, context), context);

    // A task is locked while its target moves, so that it cannot land after it was blocked, cancelled or rejected.
    const moving = run?.step.step === 'move' ? entriesOf(run) : [];
    const locks = boards.flatMap(([subject, board]): TaskLock | [] => {
      const entry = moving.find((each) => each.subject === subject);
      if (entry) return { subject, isLocked: true, precondition: waitsAs(entry) };
      return findTask(board, subject).isLocked ? { subject, isLocked: false } : [];
    });
    if (save) return { locks, save };
    const times = [...own.map(({ retryAt }) => Date.parse(retryAt)), ...turns.map(({ until }) => until)];
    return {
      locks,
      obstacle: obstacle ?? own.find(({ kind }) => kind === 'uncommitted-work'),
      looks: times.filter((time) => time > now).map((time) => [target, time - now]),
    };
  }

  private async withTrials(
    number: number,
    alone: QueueRun | undefined,
    context: QueueContext,
  ): Promise<{ run?: QueueRun; save?: LandingPlan['save'] }> {
    if (!alone) return {};
    const hasWork = context.waiting.length > 0 && context.landing.verify.length > 0;
    const { queues = [] } = (hasWork ? await this.dispatcher.ask('overview', {}) : undefined) ?? {};
    const workers = queues.find(({ queue }) => queue === TRIAL_QUEUE)?.workers ?? 0;
    const trials = workers > 1 ? await this.runs.trials(context.target) : [];
    const { run, starts } = withTrials(alone, {
      ...context,
      trials,
      workers,
      hasLanded: await this.tasks.landed(),
    });
    const save = async (): Promise<void> => {
      if (run) await this.runs.request(number, run);
      for (const { lane, run: trial } of starts)
        await this.runs.request(trials[lane]?.number ?? 0, trial, lane);
    };
    return { run, save };
  }

  /** The tasks of a long chain share one read. */
  private boardsOf(subjects: string[]): Promise<[string, Board][]> {
    const streams = new Set(subjects.map(streamOfTask));
    const reads = new Map([...streams].map((stream) => [stream, this.boards.read(stream)]));
    return Promise.all(
      subjects.map(async (subject) => {
        const { board } = await (reads.get(streamOfTask(subject)) ?? this.boards.ofTask(subject));
        return [subject, board];
      }),
    );
  }

  private async movesLeftOf(verdicts: QueueVerdict[]): Promise<TaskMove[]> {
    const left: TaskMove[] = [];
    for (const { entry, ...move } of verdicts) {
      const [subject, precondition] = [entry.subject, waitsAs(entry)];
      if (precondition((await this.boards.ofTask(subject)).board)) left.push({ subject, move, precondition });
    }
    return left;
  }

  private async subjectsByTarget({ landing }: Config): Promise<Map<string, string[]>> {
    const byTarget = new Map<string, string[]>();
    if (!landing) return byTarget;
    for (const { subject, ...task } of await this.tasks.approved()) {
      // A chain's metadata never changes, so any version of its board names the target.
      const cached = this.boards.cached(streamOfTask(subject));
      const { board } = cached.version > 0 ? cached : await this.boards.ofTask(subject);
      const into = targetOf(board.chain, landing);
      const target = queueOf(task, into);
      if (target === into && usesPullRequests(landing)) continue;
      if (!byTarget.get(target)?.push(subject)) byTarget.set(target, [subject]);
    }
    return byTarget;
  }
}

/** Whether the target is worth verifying before any task is approved, so that a wrong command shows early. */
function areAgentsAtWork(config: Config, underWay: Pick<Task, 'status'>[]): boolean {
  const hasAgents = Object.keys(config.roles).some((role) => runnerOf(config, role));
  return (
    hasAgents && Boolean(config.landing?.verify.length) && underWay.some(({ status }) => status !== 'landing')
  );
}
