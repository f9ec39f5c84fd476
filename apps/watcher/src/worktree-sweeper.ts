import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import { boardStream, messageOf, parseTaskName } from '#contracts';
import { Git, Worktree } from '#git';
import { foldBoard } from '#lifecycle';
import type { BoardFact } from '#lifecycle';
import { Log, throttled } from '#service';
import { EventStore, Leaders } from '#store';
import type { Term } from '#store';
import { Workspace } from '#workspace';

const SWEEP_MS = 2000;
/** A worktree that had to be kept is looked at less and less often, down to this. */
const LONGEST_REST_MS = 30_000;

/** Removes the worktree of a task that is done, once it is merged and clean, whoever merged it. */
@Injectable()
export class WorktreeSweeper implements OnApplicationBootstrap {
  constructor(
    private readonly store: EventStore,
    private readonly workspace: Workspace,
    private readonly leaders: Leaders,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    this.leaders.contend('worktree-sweeper', (term, ready) => this.sweep(term, ready));
  }

  private async sweep({ signal }: Term, ready: () => void): Promise<void> {
    const git = new Git(this.workspace.root, signal);
    const kept = new Map<string, { since: number; next: number }>();
    const warn = throttled(this.log);
    ready();

    while (!signal.aborted) {
      for (const worktree of await Worktree.list(this.workspace)) {
        const { subject } = worktree;
        const [now, earlier] = [Date.now(), kept.get(subject)];
        if (now < (earlier?.next ?? 0)) continue;
        kept.delete(subject);
        if (!(await this.isIdle(subject))) continue;

        const isRemoved = await worktree
          .removeIfMerged(git, () => this.isIdle(subject))
          .catch((error: unknown) => {
            if (!signal.aborted) warn(`cannot remove the worktree of ${subject}: ${messageOf(error)}`);
          });
        const since = earlier?.since ?? now;
        if (isRemoved) this.log.info({ subject }, `removed the worktree of ${subject}, which is merged`);
        else kept.set(subject, { since, next: now + Math.min((now - since) / 4, LONGEST_REST_MS) });
      }
      await sleep(SWEEP_MS, undefined, { signal }).catch(() => undefined);
    }
  }

  /** Done, with the hooks of its completion dispatched and ended. */
  private async isIdle(subject: string): Promise<boolean> {
    const { taskId, chainId } = parseTaskName(subject);
    const history = await this.store.readStreams<BoardFact>(boardStream(taskId, chainId));
    const board = foldBoard(history);
    if (board.tasks.get(taskId)?.task.status !== 'done') return false;
    const isDispatched = (await this.store.checkpoint('dispatcher')) >= (history.at(-1)?.position ?? 0);
    return isDispatched && !(await this.store.hasOpenWork(subject));
  }
}
