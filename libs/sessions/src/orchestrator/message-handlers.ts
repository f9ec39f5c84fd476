import { Between, In, IsNull, LessThan } from 'typeorm';
import type { FindOptionsWhere } from 'typeorm';
import { Injectable } from '@nestjs/common';
import { HooklineError, streamName } from '#contracts';
import { recorder } from '#engine';
import { CommandRunner } from '#engine/commands';
import { ReadModels, pageOfStates } from '#engine/http';
import type { Caller, Handlers } from '#engine/http';
import { newId } from '#engine/store';
import type { MESSAGE_ROUTES } from '../api/routes.js';
import type { Message } from '../api/views.js';
import { MESSAGES, SESSIONS } from '../event-store/read-models.js';
import type { MessageRow } from '../event-store/read-models.js';
import { inboxOf, messageFrom } from '../message.js';
import type { MessageFact } from '../message.js';
import { parseWorkplace, workplacesIn } from '../workplace.js';
import type { Workplace } from '../workplace.js';
import { Inboxes } from './inboxes.js';
import type { Inbox } from './inboxes.js';
import { SessionStreams } from './session-streams.js';
import { inboxesOf, UnreadMessages } from './unread-messages.js';
import { Workplaces } from './workplaces.js';

type Audience = Pick<MessageFact['data'], 'meantFor' | 'sentFrom' | 'forAuthor'>;

@Injectable()
export class MessageHandlers {
  constructor(
    private readonly models: ReadModels,
    private readonly runner: CommandRunner,
    private readonly sessions: SessionStreams,
    private readonly inboxes: Inboxes,
    private readonly workplaces: Workplaces,
    private readonly unread: UnreadMessages,
  ) {}

  readonly routes: Handlers<typeof MESSAGE_ROUTES> = {
    // Whom a message is for is settled when it is posted, so no agent that starts later on other work can take it.
    'POST /v1/sessions/:target/messages': async ({
      caller,
      target: written,
      body: { content, metadata = {} },
    }) => {
      // A hook's message is a template, which may rightly come out empty.
      if (!caller.scope && content.trim() === '')
        throw new HooklineError('invalid-request', 'a message must not be blank');
      const inbox = await this.inboxes.find(written, caller);
      const { target, role } = inbox;
      const [messageId, from] = [newId(), caller.scope?.name ?? caller.user];

      const { events, receipts } = await this.runner.run(recorder<MessageFact>(), caller, {
        stream: streamName('message', messageId),
        gather: async () => {
          const audience = await this.audienceOf(inbox, caller);
          const data = { messageId, target, role, content, metadata, from, ...audience };
          return { type: 'message:posted', subject: `inbox:${target}`, data };
        },
      });
      return { ...(events.map(messageFrom)[0] as Message), events: receipts };
    },

    // A task's inbox also shows the messages to its sessions.
    'GET /v1/sessions/:target/messages': async ({ caller, target: written, query }) => {
      const inbox = await this.inboxes.find(written, caller);
      const { target, session, task, workplace } = inbox;
      const sessions = task === undefined ? [] : await this.sessions.sessionsOf(task);
      await this.models.catchUp();
      const own =
        workplace !== undefined && !session
          ? { role: inboxOf({ role: target, meantFor: workplace }) }
          : { target: In([target, ...sessions.map(({ sessionId }) => sessionId)]) };
      const shared = session ? await this.sharedWith(inbox) : [];
      return pageOfStates(await this.models.page(MESSAGES, query, own, ...shared));
    },

    'POST /v1/sessions/:target/inbox': ({ caller, target }) => this.unread.take(caller, target),

    'GET /v1/inboxes': async () => {
      await this.models.catchUp();
      const roles = await Promise.all([
        this.models.distinct(SESSIONS, 'role'),
        this.models.distinct(MESSAGES, 'role'),
      ]);
      return { items: [...new Set(roles.flat())].filter((role) => !role.includes(':')).sort() };
    },
  };

  private async audienceOf(
    { role, task, isInReview, workplace }: Inbox,
    { scope }: Caller,
  ): Promise<Audience> {
    if (workplace !== undefined) {
      if (!scope) await this.refuseIfGone(workplace);
      return { meantFor: workplace };
    }
    if (task !== undefined) return isInReview ? {} : { forAuthor: true };
    if (role === 'control') return {};
    if (!scope) return { meantFor: await this.onlyWorkplaceOf(role) };

    const sentFrom = workplacesIn(scope.variables, scope.subject);
    const own = sentFrom.at(-1);
    if (own === undefined) return {};
    return (await this.workplaces.uses(own, role)) ? { meantFor: own } : { sentFrom };
  }

  /** A task or chain can be taken up again, so its messages wait, and are on the attention list meanwhile. */
  private async refuseIfGone(place: Workplace): Promise<void> {
    const { kind, id } = parseWorkplace(place);
    const status = kind === 'workflow' || kind === 'session' ? await this.workplaces.endOf(place) : undefined;
    if (status !== undefined)
      throw new HooklineError('transition-refused', `no agent would read that: ${kind} ${id} is ${status}`);
  }

  private async onlyWorkplaceOf(role: string): Promise<Workplace | undefined> {
    const targets = await this.workplaces.ofRole(role);
    if (targets.size <= 1) return [...targets.keys()][0];
    const choices = [...targets].map(([place, target]) =>
      target.startsWith(place) || place.endsWith(target) ? target : `${target} (${place})`,
    );
    throw new HooklineError(
      'conflict',
      `${role} is at work in ${targets.size} places; post to one of ${choices.join(', ')}`,
    );
  }

  /**
   * The filters for the messages to a session's role and task that belong in its conversation: those it took, and those
   * posted while it ran or waited.
   */
  private async sharedWith(inbox: Inbox): Promise<FindOptionsWhere<MessageRow>[]> {
    const { target: sessionId } = inbox;
    const sessions = this.models.of(SESSIONS);
    const { started_position, ended_position } = await sessions.findOneByOrFail({ key: sessionId });
    const end = ended_position ?? Number.MAX_SAFE_INTEGER;
    const inboxes = inboxesOf(inbox);
    const [role, target] = [In(inboxes), In(inboxes)];
    return [
      { role, read_by: sessionId },
      { role, target, position: Between(started_position ?? end, end) },
      { role, target, read_by: IsNull(), position: LessThan(end) },
    ];
  }
}
