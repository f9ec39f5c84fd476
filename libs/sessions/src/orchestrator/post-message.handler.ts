import { CommandHandler } from '@nestjs/cqrs';
import type { ICommandHandler } from '@nestjs/cqrs';
import { HooklineError, streamName } from '#contracts';
import { newId } from '#engine/store';
import type { Committed } from '../../../engine/src/api/views.js';
import { Decisions } from '../../../engine/src/commands/decisions.js';
import type { Caller } from '../../../engine/src/http/caller.js';
import type { Message } from '../api/views.js';
import { messageFrom } from '../message.js';
import type { MessageFact } from '../message.js';
import { parseWorkplace, workplacesIn } from '../workplace.js';
import type { Workplace } from '../workplace.js';
import { Inboxes } from './inboxes.js';
import type { Inbox } from './inboxes.js';
import { PostMessage } from './sessions.commands.js';
import { Workplaces } from './workplaces.js';

type Audience = Pick<MessageFact['data'], 'meantFor' | 'sentFrom'>;

/** Whom a message is for is settled when it is posted, so no agent that starts later on other work can take it. */
@CommandHandler(PostMessage)
export class PostMessageHandler implements ICommandHandler<PostMessage> {
  constructor(
    private readonly decisions: Decisions,
    private readonly inboxes: Inboxes,
    private readonly workplaces: Workplaces,
  ) {}

  async execute({
    caller,
    target: written,
    message: { content, metadata = {} },
  }: PostMessage): Promise<Committed<Partial<Message>>> {
    // A hook's message is a template, which may rightly come out empty.
    if (!caller.scope && content.trim() === '')
      throw new HooklineError('invalid-request', 'a message must not be blank');
    const inbox = await this.inboxes.find(written, caller);
    const { target, role } = inbox;
    const [messageId, from] = [newId(), caller.scope?.name ?? caller.user];

    const { events, receipts } = await this.decisions.make<MessageFact>(caller, {
      stream: () => streamName('message', messageId),
      decide: async () => [
        {
          type: 'message:posted',
          subject: `inbox:${target}`,
          data: {
            messageId,
            target,
            role,
            content,
            metadata,
            from,
            ...(await this.audienceOf(inbox, caller)),
          },
        },
      ],
    });
    return { ...events.map(messageFrom)[0], events: receipts };
  }

  private async audienceOf({ role, task, workplace }: Inbox, { scope }: Caller): Promise<Audience> {
    if (workplace !== undefined) {
      if (!scope) await this.refuseIfGone(workplace);
      return { meantFor: workplace };
    }
    if (task !== undefined || role === 'control') return {};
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
}
