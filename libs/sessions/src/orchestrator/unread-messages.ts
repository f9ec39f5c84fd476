import { Injectable } from '@nestjs/common';
import { In, IsNull, Not } from 'typeorm';
import { HooklineError, streamName } from '#contracts';
import type { Page } from '#engine/api';
import { SOURCE } from '#engine/commands';
import { ReadModels } from '#engine/http';
import type { Caller } from '#engine/http';
import { draft, EventStore } from '#engine/store';
import type { Message } from '../api/views.js';
import { MESSAGES, SESSIONS } from '../event-store/read-models.js';
import type { MessageRow } from '../event-store/read-models.js';
import { inboxOf } from '../message.js';
import type { ReadFact } from '../message.js';
import { isAuthor } from '../session-facts.js';
import { areRelated, workplacesAround } from '../workplace.js';
import type { Workplace } from '../workplace.js';
import { Inboxes } from './inboxes.js';
import type { Inbox } from './inboxes.js';
import { SessionStreams } from './session-streams.js';

const MAX_AT_ONCE = 100;

/** A call or a guard is not its task's agent, and so does not read the task's inbox. */
export function inboxesOf({ role, session, workplace: meantFor }: Inbox): string[] {
  const ofTask = session && isAuthor(session.created.data) ? (meantFor ?? []) : [];
  return [role, inboxOf({ role, meantFor }), ofTask].flat();
}

@Injectable()
export class UnreadMessages {
  constructor(
    private readonly store: EventStore,
    private readonly models: ReadModels,
    private readonly inboxes: Inboxes,
    private readonly sessions: SessionStreams,
  ) {}

  async take(caller: Caller, written: string): Promise<Page<Message>> {
    const { scope, user, commandId: receipt } = caller;
    const inbox = await this.inboxes.find(written, caller);
    const { target: readBy, session } = inbox;
    if (scope?.sessionId !== undefined && scope.sessionId !== readBy) {
      throw new HooklineError('forbidden', "a session can take only its own inbox's messages");
    }
    // A session that is being stopped leaves its messages to its successor.
    if (session?.cancelling) return { items: [], next: null };
    const rows = (await this.waitingIn(inbox, receipt)).slice(0, MAX_AT_ONCE);
    // A reader that has given up would never see what it took.
    if (caller.hasHungUp?.()) return { items: [], next: null };

    const taken = await Promise.all(
      rows.map(async ({ key, read_by, state }) => {
        const fact: ReadFact = { type: '@message:read', data: { readBy, receipt } };
        const events = [
          draft(fact, { source: SOURCE, time: new Date().toISOString(), cause: scope?.cause, user }),
        ];
        const isOurs =
          read_by !== null ||
          (await this.store.append({ events, stream: { name: streamName('message', key), version: 1 } }));
        return isOurs ? { ...state, readBy } : [];
      }),
    );
    return { items: taken.flat(), next: null };
  }

  async anyFor(sessionId: string): Promise<boolean> {
    return (await this.waitingIn(await this.inboxes.find(sessionId, {}))).length > 0;
  }

  /** With a `receipt`, the messages that were taken under it count as waiting. */
  private async waitingIn(inbox: Inbox, receipt?: string): Promise<MessageRow[]> {
    await this.models.catchUp();
    const role = In(inboxesOf(inbox));
    const waiting = await this.models.of(MESSAGES).find({
      where: [
        { role, read_by: IsNull() },
        ...(receipt === undefined ? [] : [{ role, read_by: inbox.target, receipt }]),
      ],
      order: { position: 'ASC' },
    });
    if (waiting.length === 0) return [];
    const rows = await this.meantFor(inbox, waiting);
    const mustLeaveSome = rows.some(({ state }) => state.forAuthor) && (await this.isReviewer(inbox));
    return mustLeaveSome ? rows.filter(({ state }) => !state.forAuthor) : rows;
  }

  private async isReviewer({ session, target }: Inbox): Promise<boolean> {
    if (!session) return false;
    const { sessions } = await this.sessions.supervised(session.created.subject ?? '');
    return sessions.some(
      ({ created, worksIn }) => created.data.sessionId === target && worksIn === 'in-review',
    );
  }

  /** Leaves out messages from unrelated work, and messages to another session unless the reader is its successor. */
  private async meantFor(
    { target: reader, role, session }: Inbox,
    rows: MessageRow[],
  ): Promise<MessageRow[]> {
    const isToOther = ({ target, role: inbox }: MessageRow): boolean =>
      ![reader, role, inbox].includes(target);
    const others = rows.filter((row) => isToOther(row) && row.state.meantFor !== undefined);
    const ended = await this.models
      .of(SESSIONS)
      .findBy({ key: In(others.map(({ target }) => target)), ended_position: Not(IsNull()) });
    const around = session ? workplacesAround(session.created) : [];
    return rows.filter((row) =>
      isToOther(row)
        ? ended.some(({ key }) => key === row.target)
        : areRelated((row.state.sentFrom ?? []) as Workplace[], around),
    );
  }
}
