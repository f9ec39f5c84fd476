import { Command, CommandHandler } from '@nestjs/cqrs';
import type { ICommandHandler } from '@nestjs/cqrs';
import { In, IsNull, Not } from 'typeorm';
import { HooklineError, streamName, TASK_INBOX, taskNamedIn } from '#contracts';
import type { Message, Page } from '#contracts';
import { isAuthor } from '#lifecycle';
import type { ReadFact, SessionStart } from '#lifecycle';
import { draft, EventStore, READ_MODELS } from '#store';
import type { Caller } from '../access/caller.js';
import { SOURCE } from '../deciding/decisions.js';
import { ReadModels } from '../reading/read-models.js';
import { Inboxes } from './inboxes.js';
import type { Inbox } from './inboxes.js';

const MAX_AT_ONCE = 100;

export class TakeUnread extends Command<Page<Message>> {
  constructor(
    readonly caller: Caller,
    readonly target: string,
  ) {
    super();
  }
}

/** The inbox of a session's task. A call or a guard is not the task's agent, and so does not read it. */
export function taskInboxOf(start: SessionStart['data']): string[] {
  return isAuthor(start) ? [`${TASK_INBOX}${taskNamedIn(start)}`] : [];
}

/** A session takes its own unread messages, its role's and its task's, and those that its predecessors never read. */
@CommandHandler(TakeUnread)
export class TakeUnreadHandler implements ICommandHandler<TakeUnread> {
  constructor(
    private readonly store: EventStore,
    private readonly models: ReadModels,
    private readonly inboxes: Inboxes,
  ) {}

  async execute({ caller, target: written }: TakeUnread): Promise<Page<Message>> {
    const { scope, user, commandId: receipt } = caller;
    const inbox = await this.inboxes.find(written, caller);
    const { target: readBy, session } = inbox;
    if (scope?.sessionId !== undefined && scope.sessionId !== readBy) {
      throw new HooklineError('forbidden', "a session can take only its own inbox's messages");
    }
    // A session that is being stopped leaves its messages to its successor.
    if (session?.cancelling) return { items: [], next: null };
    await this.models.catchUp();
    const shared = [inbox.role, ...(session ? taskInboxOf(session.created.data) : [])];
    const [role, targets] = [In(shared), [readBy, ...shared, ...(await this.predecessorsOf(inbox))]];
    const rows = await this.models.of(READ_MODELS.messages).find({
      where: [
        { role, read_by: IsNull(), target: In(targets) },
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

  /** The ended sessions with unread messages that had the reader's role, and its task or, like it, none. */
  private async predecessorsOf({ role, session }: Inbox): Promise<string[]> {
    const unread = await this.models
      .of(READ_MODELS.messages)
      .find({ select: { target: true }, where: { role, read_by: IsNull(), target: Not(role) } });
    if (unread.length === 0) return [];
    const ended = await this.models
      .of(READ_MODELS.sessions)
      .findBy({ key: In([...new Set(unread.map(({ target }) => target))]), ended_position: Not(IsNull()) });
    const task = session && taskNamedIn(session.session);
    return ended.filter(({ state }) => taskNamedIn(state.session) === task).map(({ key }) => key);
  }
}
