import { DEFINITIONS_STREAM } from '#contracts';
import type { DefinitionFact, Fact, HooklineEvent } from '#contracts';
import { inReactionTo, Reacts } from '../../../engine/src/reactor/reactor.js';
import type { Reactor } from '../../../engine/src/reactor/reactor.js';
import { DefinitionsAtEvent } from '../../../hooks/src/orchestrator/definitions-at-event.js';
import { RouteBus } from '../../../engine/src/http/route-bus.js';
import { MESSAGE_ROUTES } from '../../../sessions/src/api/routes.js';
import type { ControlInbox } from '../../../tasks/src/orchestrator/chain-starter.js';
import { guardNotice, noticeOf } from './notices.js';

/** Tells `control` of the events that a person should know of. */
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
