import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import { Worktree } from '#checkouts/git';
import type { Landed, Release } from '#checkouts/git';
import { asTask, runTeardown, withVariables } from '#checkouts/worker';
import { boardStream, parseTaskName, streamName } from '#contracts';
import type { Fact } from '#contracts';
import { parseTasklessOwner } from '#contracts/checkout-owners';
import { Bus } from '#engine/bus';
import { FileWakeup, Log } from '#engine/service';
import { EventStore, Leaders } from '#engine/store';
import type { Term } from '#engine/store';
import { confinementVariables } from '#engine/worker';
import { Git } from '#git';
import { Definitions } from '#hooks';
import { branchFiles } from '#hooks/watcher';
import { Secrets } from '#sdk/secrets';
import { Workspace } from '#workspace';
import { foldBoard } from '../board.js';
import type { BoardFact } from '../board.js';
import { settledJoinOf } from '../chain-branch.js';

/** A worktree whose task is done or cancelled. Times are in epoch milliseconds. */
interface FinishedWorktree {
  position: number;
  /** The subject of the hooks that may still use the worktree. */
  subject: string;
  landed?: Landed;
  isCancelled?: boolean;
  since: number;
  lastLook: number;
  nextLook: number;
}

/** A task that starts as another ends waits for that one's checkout. */
const PAUSE_MS = 25;
const AFTER_CHANGE_MS = 30_000;
/** The wait for a change that sends no signal, such as the deletion of a file deep in a worktree. */
const LONGEST_WAIT_MS = 120_000;
/** A merge does send a signal, except on a file system that has no notifications. */
const UNMERGED_WAIT_MS = 3_600_000;

const TASK_ENDINGS = ['task:completed', 'task:cancelled'];
const ENDINGS = [
  'session:completed',
  'session:failed',
  'session:cancelled',
  'workflow:completed',
  'workflow:cancelled',
];

/**
 * Frees the checkout of a task that is cancelled, or done, merged and clean, whoever merged it. It wakes for a commit to
 * the store while there are worktrees, and for a change to a branch while one is kept.
 */
@Injectable()
export class WorktreeSweeper implements OnApplicationBootstrap {
  private shared?: string;
  private readonly definitions = new Definitions();

  constructor(
    private readonly store: EventStore,
    private readonly bus: Bus,
    private readonly workspace: Workspace,
    private readonly leaders: Leaders,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    this.leaders.contend('worktree-sweeper', (term, ready) => this.sweep(term, ready));
  }

  private async sweep({ signal }: Term, ready: () => void): Promise<void> {
    const git = new Git(this.workspace.root, signal);
    /** Every worktree's task: `undefined` while it is not done. */
    const tasks = new Map<string, FinishedWorktree | undefined>();
    const wakeup = new FileWakeup(signal, () => {
      for (const task of tasks.values())
        if (task) task.nextLook = Math.min(task.nextLook, nextLookTime(task, AFTER_CHANGE_MS));
    });
    let stopListening: (() => void) | undefined;
    let position = await this.store.head();
    ready();

    try {
      while (!signal.aborted) {
        wakeup.watch([Worktree.recordsFolder(this.workspace), ...(await this.pathsOfFinished(tasks, git))]);
        const subjects = await Worktree.subjects(this.workspace);
        if (subjects.length > 0) {
          stopListening ??= this.bus.onSignal('committed', wakeup.wake);
        } else {
          stopListening?.();
          stopListening = undefined;
        }
        position = await this.update(tasks, subjects, position);

        for (const [subject, task] of tasks) {
          if (!task || task.nextLook > Date.now()) continue;
          // The next pass watches its paths before it looks, so that no change falls between the two.
          if (task.lastLook === 0) task.lastLook = Date.now();
          else await this.look(subject, task, tasks, signal);
        }
        const looks = [...tasks.values()].flatMap((task) => (task ? task.nextLook - Date.now() : []));
        await sleep(PAUSE_MS, undefined, { signal });
        await wakeup.wait(Math.max(0, Math.min(LONGEST_WAIT_MS, ...looks) - PAUSE_MS));
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      stopListening?.();
      wakeup.close();
    }
  }

  private async update(
    tasks: Map<string, FinishedWorktree | undefined>,
    subjects: string[],
    position: number,
  ): Promise<number> {
    for (const subject of tasks.keys()) if (!subjects.includes(subject)) tasks.delete(subject);
    if (subjects.length === 0) return position;
    const head = await this.store.head();
    if (tasks.size > 0) {
      const triggers = [...TASK_ENDINGS, ...ENDINGS, 'task:joined'];
      for await (const page of this.store.pages({ triggers, after: position, through: head })) {
        for (const { type, subject = '', stream = '' } of page) {
          if (type !== 'task:joined')
            tasks.delete(TASK_ENDINGS.includes(type) ? subject : stream.replace('/', ':'));
          // A join may settle an earlier task of its chain.
          else for (const [each, ended] of tasks) if (!ended) tasks.delete(each);
        }
      }
    }
    for (const subject of subjects) if (!tasks.has(subject)) tasks.set(subject, await this.finished(subject));
    return head;
  }

  private async look(
    subject: string,
    task: FinishedWorktree,
    tasks: Map<string, FinishedWorktree | undefined>,
    signal: AbortSignal,
  ): Promise<void> {
    task.lastLook = Date.now();
    task.nextLook = Infinity;
    const worktree = new Worktree(this.workspace, subject);
    const earlier = worktree.kept?.reason;
    const isStillIdle = async (): Promise<boolean> => {
      const now = await this.finished(subject);
      if (!now) tasks.set(subject, undefined);
      return now !== undefined && this.isIdle(now);
    };
    const outcome = (await this.isIdle(task))
      ? await this.release(worktree, { ...task, isStillIdle }, signal)
      : 'busy';

    if (outcome === 'removed') {
      tasks.delete(subject);
      this.log.info({ subject }, `freed the worktree of ${subject}`);
    } else if (outcome === 'busy') {
      task.nextLook = nextLookTime(task, AFTER_CHANGE_MS);
    } else if (outcome.isUnmerged) {
      task.nextLook = Math.min(task.nextLook, task.lastLook + UNMERGED_WAIT_MS);
    } else {
      task.nextLook = Math.min(task.nextLook, nextLookTime(task, LONGEST_WAIT_MS));
      if (outcome.reason !== earlier)
        this.log.warn({ subject }, `kept the worktree of ${subject}: ${outcome.reason}`);
    }
  }

  private async release(
    worktree: Worktree,
    release: Release,
    signal: AbortSignal,
  ): ReturnType<Worktree['release']> {
    const { workspace, log } = this;
    await this.definitions.catchUp(this.store);
    const { config } = this.definitions;
    const env = confinementVariables(config);
    const owner = { workspace, signal, log, env, secrets: new Secrets(config.secrets), variables: {} };
    return worktree.release(new Git(workspace.root, signal, env), {
      ...release,
      tearDown: (folder, variables) =>
        runTeardown(
          config.worktree,
          folder,
          asTask(withVariables(owner, variables), worktree.subject, worktree),
        ),
    });
  }

  private async finished(subject: string): Promise<FinishedWorktree | undefined> {
    const unseen = { since: Date.now(), lastLook: 0, nextLook: 0 };
    const owner = parseTasklessOwner(subject);
    if (owner) {
      const events = await this.store.readStreams(streamName(owner.kind, owner.id));
      const end = events.findLast(({ type }) => ENDINGS.includes(type));
      return end && { position: end.position, subject: end.subject ?? subject, ...unseen };
    }
    const { taskId, chainId } = parseTaskName(subject);
    const history = await this.store.readStreams<BoardFact>(boardStream(taskId, chainId));
    const board = foldBoard(history);
    const status = board.tasks.get(taskId)?.task.status;
    const isCancelled = status === 'cancelled';
    const position = history.at(-1)?.position ?? 0;
    const joined = settledJoinOf(board, taskId, this.definitions.config.landing?.per);
    if (joined) return { position, subject, landed: joined, ...unseen };
    if (status !== 'done' && status !== 'reverted' && !isCancelled) return undefined;
    return { position, subject, isCancelled, landed: lastLanding(history, subject), ...unseen };
  }

  private async isIdle({ subject, position }: FinishedWorktree): Promise<boolean> {
    return (
      (await this.store.checkpoint('dispatcher')) >= position && !(await this.store.hasOpenWork(subject))
    );
  }

  private async pathsOfFinished(
    tasks: Map<string, FinishedWorktree | undefined>,
    git: Git,
  ): Promise<string[]> {
    const folders = [...tasks].flatMap(([subject, task]) =>
      task ? new Worktree(this.workspace, subject).path : [],
    );
    if (folders.length === 0) return [];
    const shared = (this.shared ??= await git.sharedFolder().catch(() => undefined));
    return shared === undefined ? folders : [...folders, ...(await branchFiles(shared))];
  }
}

function lastLanding(
  history: (Fact<string, unknown> & { subject?: string })[],
  subject: string,
): Landed | undefined {
  const event = history.findLast((each) => each.type === 'task:landed' && each.subject === subject);
  const { commitHash, task } = (event?.data ?? {}) as {
    commitHash?: string;
    task?: { approvedCommit?: string };
  };
  return commitHash && task?.approvedCommit
    ? { approved: task.approvedCommit, commit: commitHash }
    : undefined;
}

function nextLookTime({ since, lastLook }: FinishedWorktree, longestMs: number): number {
  return lastLook + Math.min((lastLook - since) / 4, longestMs);
}
