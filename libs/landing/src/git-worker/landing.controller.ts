import { setTimeout as sleep } from 'node:timers/promises';
import { Controller } from '@nestjs/common';
import type { OnApplicationBootstrap, OnModuleDestroy } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { messageOf } from '#contracts';
import { Bus } from '#engine/bus';
import { FileWakeup } from '#engine/service';
import { confinementVariables } from '#engine/worker';
import { Git, pathsOfObstacle } from '#git';
import { Workspace } from '#workspace';
import { AUDIT_PATTERN, DIFF_PATTERN, PROBE_PATTERN } from '../questions.js';
import type { AuditAnswer, AuditRequest, DiffAnswer, DiffRequest, ProbeRequest } from '../questions.js';
import { auditTarget, canGoOn, taskDiff } from './executor.js';

const TIMEOUT_MS = 60_000;
/** For a file system that sends no notifications. */
const LONGEST_WATCH_MS = 60_000;
/** Lets an editor or git finish writing. */
const SETTLE_MS = 100;

@Controller()
export class LandingController implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly stopping = new AbortController();
  /** By the commit that is obstructed. */
  private readonly watches = new Map<string, FileWakeup>();

  constructor(
    private readonly workspace: Workspace,
    private readonly bus: Bus,
  ) {}

  /** The watches of an earlier git worker have ended with it. */
  onApplicationBootstrap(): void {
    this.bus.signal('checkout-changed', Date.now());
  }

  onModuleDestroy(): void {
    this.stopping.abort();
  }

  @MessagePattern(DIFF_PATTERN)
  diff(request: DiffRequest): Promise<DiffAnswer> {
    return taskDiff(this.git().withEnv(confinementVariables(request)), this.workspace, request).catch(
      (error: unknown) => ({
        refusal: messageOf(error),
      }),
    );
  }

  @MessagePattern(AUDIT_PATTERN)
  audit(request: AuditRequest): Promise<AuditAnswer> {
    return auditTarget(this.git(), request).catch((error: unknown) => ({ refusal: messageOf(error) }));
  }

  /** An error answers true, so that the queue's next step reports the cause. */
  @MessagePattern(PROBE_PATTERN)
  async probe(request: ProbeRequest): Promise<boolean> {
    const { target, base, candidate } = request;
    const git = this.git();
    try {
      // The watch comes before the look, so that no change falls between the two.
      if (candidate !== undefined)
        void this.signalOnChange(candidate, await pathsOfObstacle(git, target, base, candidate));
      return await canGoOn(git, request);
    } catch {
      return true;
    }
  }

  private async signalOnChange(commit: string, paths: string[]): Promise<void> {
    const watch = this.watches.get(commit) ?? new FileWakeup(this.stopping.signal);
    watch.watch(paths);
    if (this.watches.has(commit)) return;
    this.watches.set(commit, watch);
    await watch.wait(LONGEST_WATCH_MS);
    watch.close();
    this.watches.delete(commit);
    await sleep(SETTLE_MS);
    if (!this.stopping.signal.aborted) this.bus.signal('checkout-changed', Date.now());
  }

  private git(): Git {
    return new Git(this.workspace.root, AbortSignal.timeout(TIMEOUT_MS));
  }
}
