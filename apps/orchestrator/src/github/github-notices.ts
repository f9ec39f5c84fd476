import { Injectable } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { streamName } from '#contracts';
import { derivedId, EventStore } from '#store';
import { Decisions } from '../deciding/decisions.js';
import { PostMessage } from '../sessions/sessions.commands.js';

/** Counts how often polling has recovered, which gives each outage a number. */
const STREAM = streamName('polling', 'github');

export const AS_GITHUB = { user: 'github' };

/** Tells a person what keeps Hookline from following GitHub, once for each cause, also across restarts. */
@Injectable()
export class GithubNotices {
  constructor(
    private readonly store: EventStore,
    private readonly commands: CommandBus,
    private readonly decisions: Decisions,
  ) {}

  async tell(content: string, commandId = derivedId('github', content)): Promise<void> {
    await this.commands.execute(new PostMessage({ ...AS_GITHUB, commandId }, 'control', { content }));
  }

  async pollingFails(reason: string): Promise<void> {
    const content = `Hookline cannot read GitHub, so it sees no change to issues or pull requests: ${reason}\nIt keeps trying, and catches up once it can.`;
    await this.tell(content, await this.outageId());
  }

  /** Ends the outage that was reported, if one was. */
  async pollingWorks(): Promise<void> {
    if ((await this.store.byIds([await this.outageId()])).size === 0) return;
    await this.decisions.make(AS_GITHUB, {
      stream: () => STREAM,
      decide: () => [{ type: 'action:recovered', data: {} }],
    });
  }

  private async outageId(): Promise<string> {
    return derivedId(STREAM, String(await this.store.count({ stream: STREAM })));
  }
}
