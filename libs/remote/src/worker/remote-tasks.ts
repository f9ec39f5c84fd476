import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { adoptWork, Worktree } from '#checkouts/git';
import { asTask, gitOf, runTeardown, withVariables } from '#checkouts/worker';
import { FINISHED, hasCode, messageOf } from '#contracts';
import type { Config } from '#contracts';
import type { Attempt } from '#engine/worker';
import { isTransient } from '#sdk/http';
import { HANDOVER_PATTERN, refusalOf } from '../protocol.js';
import type { HandoverRequest, OrRefusal } from '../protocol.js';
import type { RepositoryCopy } from './repository-copy.js';

const RETRY_MS = 1000;
/** The time for the last handover of a run that was stopped. */
const LAST_HANDOVER_MS = 20_000;

/** The tasks that a remote worker has checkouts of, and their way to and from the user's repository. */
export class RemoteTasks {
  /** By the attempt's cause. */
  private readonly held = new Map<string, { task: string; attempt: Attempt }>();

  constructor(private readonly copy: RepositoryCopy) {}

  /** Brings the attempt's task to its last handover, wherever that was made. */
  async enter(attempt: Attempt, settings: Config['worktree']): Promise<void> {
    const { workspace, signal, env } = attempt;
    const body = { lease: env.HOOKLINE_TOKEN ?? '' };
    const {
      task,
      handed,
      made,
      foreign: _,
      ...branches
    } = await untilAnswered(signal, async () => {
      const work = await this.copy.api(signal).call('POST /v1/repository/checkouts', { body });
      await this.copy.update(signal, [work.handed.commit, work.foreign ?? []].flat());
      return work;
    });
    const isInUse = this.isHeld(task);
    this.held.set(causeOf(attempt), { task, attempt });
    await this.freeFinished(attempt, settings);
    const worktree = new Worktree(workspace, task);
    await worktree.locked(gitOf(attempt), async (git) => {
      await worktree.save(branches);
      if (
        worktree.record.shared !== handed.commit &&
        (await adoptWork(git, worktree, { handed, made }, { isInUse }))
      )
        await worktree.save({ shared: handed.commit });
    });
  }

  /** A failure is only logged. The worker has then lost the task, and the next goes on from the last handover. */
  async leave(attempt: Attempt, { withFiles }: { withFiles: boolean }): Promise<void> {
    const { task } = this.held.get(causeOf(attempt)) ?? {};
    if (task === undefined) return;
    const signal = attempt.signal.aborted ? AbortSignal.timeout(LAST_HANDOVER_MS) : attempt.signal;
    const how = withFiles ? 'as-it-is' : undefined;
    await untilAnswered(signal, () => this.send(task, { ...attempt, signal }, how)).catch(
      (error: unknown) => {
        attempt.log.warn({ subject: task }, `cannot hand the work over: ${messageOf(error)}`);
      },
    );
    this.held.delete(causeOf(attempt));
  }

  /** Leaves the request to another worker unless this one has that run. */
  async handOver({ cause, isWhole }: HandoverRequest): Promise<OrRefusal<object> | undefined> {
    const held = this.held.get(cause);
    return (
      held && this.send(held.task, held.attempt, isWhole ? 'whole' : 'as-it-is').then(() => ({}), refusalOf)
    );
  }

  /** Sends the latest handover, or with `how` a new one, unless the user's repository has it. */
  private async send(task: string, attempt: Attempt, how?: 'whole' | 'as-it-is'): Promise<void> {
    const { workspace, signal, env } = attempt;
    const worktree = new Worktree(workspace, task);
    await worktree.locked(gitOf(attempt), async (git) => {
      if (how && worktree.problem === undefined)
        await worktree.withWork<unknown>(git, (work) =>
          how === 'whole' ? work.handOverWhole() : work.handOver(),
        );
      const { handed, shared: since, made = [] } = worktree.record;
      if (!handed || since === undefined || handed.commit === since) return;
      if (existsSync(join(worktree.path, '.git/lfs/objects')))
        throw new Error('the task has files in Git LFS, which a remote worker cannot hand over');
      const [lease, { commit, head }] = [env.HOOKLINE_TOKEN ?? '', handed];
      await this.copy.push(signal, task, commit, lease);
      const body = { lease, commit, isSnapshot: commit !== head, made, since };
      await this.copy.api(signal).call('POST /v1/repository/handovers', { body });
      await worktree.save({ shared: commit });
    });
  }

  /** A finished task's checkout is freed when the next one is wanted, which can then reuse it. */
  private async freeFinished(attempt: Attempt, settings: Config['worktree']): Promise<void> {
    const { workspace, signal } = attempt;
    for (const worktree of await Worktree.list(workspace)) {
      const { subject } = worktree;
      const isStillIdle = (): Promise<boolean> => Promise.resolve(!this.isHeld(subject));
      if (this.isHeld(subject) || !(await this.hasFinished(subject, signal))) continue;
      await worktree.release(gitOf(attempt), {
        isStillIdle,
        tearDown: (folder, variables) =>
          runTeardown(settings, folder, asTask(withVariables(attempt, variables), subject, worktree)),
      });
    }
  }

  private hasFinished(task: string, signal: AbortSignal): Promise<boolean> {
    return this.copy
      .api(signal)
      .tasks.get(task)
      .then(
        ({ status }) => FINISHED.includes(status),
        (error: unknown) => hasCode(error, 'not-found'),
      );
  }

  private isHeld(task: string): boolean {
    return [...this.held.values()].some((each) => each.task === task);
  }
}

@Controller()
export class HandoverController {
  constructor(private readonly tasks: RemoteTasks) {}

  @MessagePattern(HANDOVER_PATTERN)
  handOver(request: HandoverRequest): Promise<OrRefusal<object> | undefined> {
    return this.tasks.handOver(request);
  }
}

function causeOf({ env }: Attempt): string {
  return env.HOOKLINE_CAUSE ?? '';
}

/** As an attempt's other calls do, this outlasts an outage. */
export async function untilAnswered<Answer>(
  signal: AbortSignal,
  call: () => Promise<Answer>,
): Promise<Answer> {
  for (;;) {
    try {
      return await call();
    } catch (error) {
      if (!isTransient(error)) throw error;
      await sleep(RETRY_MS, undefined, { signal }).catch(() => Promise.reject(error as Error));
    }
  }
}
