import { Injectable } from '@nestjs/common';
import { streamName } from '#contracts';
import { derivedId, EventStore } from '#engine/store';
import { Decisions } from '../../../engine/src/commands/decisions.js';
import { RouteBus } from '../../../engine/src/http/route-bus.js';
import { MESSAGE_ROUTES } from '../../../sessions/src/api/routes.js';
import type { PostMessageBody } from '../../../sessions/src/api/routes.js';

/** Counts how often polling has recovered, which gives each outage a number. */
export const POLLING_STREAM = streamName('polling', 'github');

export const AS_GITHUB = { user: 'github' };

/** Tells a person what keeps Hookline from following GitHub, once for each cause, also across restarts. */
@Injectable()
export class GithubNotices {
  constructor(
    private readonly store: EventStore,
    private readonly routes: RouteBus,
    private readonly decisions: Decisions,
  ) {}

  async tell(content: string): Promise<void> {
    await this.post(derivedId('github', content), { content });
  }

  async pollingFails(reason: string): Promise<void> {
    const content = `Hookline cannot read GitHub, so it sees no change to issues or pull requests: ${reason}\nIt keeps trying, and catches up once it can.`;
    const outage = await this.store.count({ stream: POLLING_STREAM });
    await this.post(noticeId(outage), { content, metadata: { githubOutage: outage } });
  }

  /** Ends the outage that was reported, if one was, which takes its notice off the attention list. */
  async pollingWorks(): Promise<void> {
    const outage = await this.store.count({ stream: POLLING_STREAM });
    if ((await this.store.byIds([noticeId(outage)])).size === 0) return;
    await this.decisions.make(AS_GITHUB, {
      stream: () => POLLING_STREAM,
      decide: () => [{ type: '@polling:recovered', data: {} }],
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
