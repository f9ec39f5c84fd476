import { DEFINITIONS_STREAM } from '#contracts';
import type { DefinitionFact, Fact, HooklineEvent } from '#contracts';
import { RouteBus } from '#engine/http';
import { inReactionTo, Reacts } from '#engine/reactor';
import type { Reactor } from '#engine/reactor';
import { DefinitionsAtEvent } from '#hooks/orchestrator';
import { MESSAGE_ROUTES } from '#sessions/api';
import type { ControlInbox } from '#tasks/orchestrator';
import { guardNotice, noticeOf } from './notices.js';

@Reacts({ name: 'a notice' })
export class NoticeReactor implements Reactor, ControlInbox {
  constructor(
    private readonly routes: RouteBus,
    private readonly definitions: DefinitionsAtEvent,
  ) {}

  async react(event: HooklineEvent<Fact<string, object>>): Promise<void> {
    const content =
      event.stream === DEFINITIONS_STREAM
        ? guardNotice(event as DefinitionFact, this.definitions.value)
        : noticeOf(event);
    if (content !== undefined) await this.tell(event, content);
  }

  async tell(event: HooklineEvent<Fact<string, unknown>>, content: string, about = ''): Promise<void> {
    const metadata = { eventId: event.id, eventType: event.type, subject: event.subject };
    await this.routes.send(MESSAGE_ROUTES, 'POST /v1/sessions/:target/messages', {
      caller: inReactionTo(event, `tell ${about}`),
      target: 'control',
      body: { content, metadata },
    });
  }
}
