import { Command, CommandHandler } from '@nestjs/cqrs';
import type { ICommandHandler } from '@nestjs/cqrs';
import { In, IsNull, Not } from 'typeorm';
import { HooklineError, streamName } from '#contracts';
import type { Message, Page } from '#contracts';
import type { ReadFact } from '#lifecycle';
import { draft, EventStore, READ_MODELS } from '#store';
import type { Caller } from '../access/caller.js';
import { SOURCE } from '../deciding/decisions.js';
import { ReadModels } from '../reading/read-models.js';
import { readSession, readTarget } from './inbox.js';

const MAX_AT_ONCE = 100;

export class TakeUnread extends Command<Page<Message>> {
  constructor(
    readonly caller: Caller,
    readonly target: string,
  ) {
    super();
  }
}

/** A session takes its role's unread messages, its own, and those that an ended session of its role never read. */
@CommandHandler(TakeUnread)
export class TakeUnreadHandler implements ICommandHandler<TakeUnread> {
  constructor(
    private readonly store: EventStore,
    private readonly models: ReadModels,
  ) {}

  async execute({
    caller: { scope, user, commandId: receipt },
    target: written,
  }: TakeUnread): Promise<Page<Message>> {
    const { target: readBy, isSession } = readTarget(written);
    if (scope?.sessionId !== undefined && scope.sessionId !== readBy) {
      throw new HooklineError('forbidden', "a session can take only its own inbox's messages");
    }
    const role = isSession ? (await readSession(this.store, readBy)).session.role : readBy;
    await this.models.catchUp();
    const others = await this.models
      .of(READ_MODELS.sessions)
      .findBy({ role, key: Not(readBy), ended_position: IsNull() });
    const rows = await this.models.of(READ_MODELS.messages).find({
      where: [
        { role, read_by: IsNull(), target: Not(In(others.map(({ key }) => key))) },
        ...(receipt === undefined ? [] : [{ role, read_by: readBy, receipt }]),
      ],
      order: { position: 'ASC' },
      take: MAX_AT_ONCE,
    });

    const taken = await Promise.all(
      rows.map(async ({ key, read_by, state }) => {
        const fact: ReadFact = { type: 'action:read', data: { readBy, receipt } };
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
}
