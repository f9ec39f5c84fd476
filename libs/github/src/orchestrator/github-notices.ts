import { Injectable } from '@nestjs/common';
import { messageOf, streamName } from '#contracts';
import { recorder } from '#engine';
import { CommandRunner } from '#engine/commands';
import { RouteBus } from '#engine/http';
import { derivedId, EventStore } from '#engine/store';
import { MESSAGE_ROUTES } from '#sessions/api';
import type { PostMessageBody } from '#sessions/api';
import { ReadFailed } from './github-reader.js';

const POLLS_BEFORE_NOTICE = 3;

export const POLLING_STREAM = streamName('polling', 'github');

export const AS_GITHUB = { user: 'github' };

/** A person is told once for each cause, also across restarts. */
@Injectable()
export class GithubNotices {
  /** Since when the issues, or a task's pull request, could not be read, in epoch milliseconds. */
  private readonly failingSince = new Map<string, number>();
  /** No outage that a person was told of is left open. */
  private isHealthy = false;

  constructor(
    private readonly store: EventStore,
    private readonly routes: RouteBus,
    private readonly runner: CommandRunner,
  ) {}

  async tell(content: string): Promise<void> {
    await this.post(derivedId('github', content), { content });
  }

  reset(): void {
    this.failingSince.clear();
    this.isHealthy = false;
  }

  async readFailed(
    key: string,
    error: unknown,
    pollMs: number,
  ): Promise<{ retryMs: number; isLasting: boolean }> {
    const since = this.failingSince.get(key) ?? Date.now();
    this.failingSince.set(key, since);
    this.isHealthy = false;
    const isLasting = Date.now() - since >= POLLS_BEFORE_NOTICE * pollMs;
    if (isLasting) await this.reportOutage(messageOf(error));
    return { retryMs: (error instanceof ReadFailed ? error.retryAfter : undefined) ?? pollMs, isLasting };
  }

  async readWorked(key: string): Promise<void> {
    this.failingSince.delete(key);
    if (this.failingSince.size > 0 || this.isHealthy) return;
    await this.endOutage();
    this.isHealthy = true;
  }

  private async reportOutage(reason: string): Promise<void> {
    const content = `Hookline cannot read GitHub, so it sees no change to issues or pull requests: ${reason}\nIt keeps trying, and catches up once it can.`;
    const outage = await this.store.count({ stream: POLLING_STREAM });
    await this.post(noticeId(outage), { content, metadata: { githubOutage: outage } });
  }

  /** Ending a reported outage takes its notice off the attention list. */
  private async endOutage(): Promise<void> {
    const outage = await this.store.count({ stream: POLLING_STREAM });
    if ((await this.store.byIds([noticeId(outage)])).size === 0) return;
    await this.runner.run(recorder(), AS_GITHUB, {
      stream: POLLING_STREAM,
      gather: () => ({ type: '@polling:recovered', data: {} }),
    });
  }

  private async post(commandId: string, message: PostMessageBody): Promise<void> {
    await this.routes.send(MESSAGE_ROUTES, 'POST /v1/sessions/:target/messages', {
      caller: { ...AS_GITHUB, commandId },
      target: 'control',
      body: message,
    });
  }
}

function noticeId(outage: number): string {
  return derivedId(POLLING_STREAM, String(outage));
}
