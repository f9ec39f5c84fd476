import { Command, CommandHandler } from '@nestjs/cqrs';
import type { ICommandHandler } from '@nestjs/cqrs';
import { DEFINITIONS_STREAM } from '#contracts';
import type { DefinitionFact } from '#contracts';
import { Bus } from '#engine/bus';
import { EventStore } from '#engine/store';
import type { Committed } from '../../../engine/src/api/views.js';
import { Decisions } from '../../../engine/src/commands/decisions.js';
import type { Caller } from '../../../engine/src/http/caller.js';
import { longPoll } from '../../../engine/src/http/long-poll.js';

const MOST_POLLS = 4;

export type Accepted = Committed<{ files: string[]; pending: boolean }>;

export class AcceptDefinitions extends Command<Accepted> {
  constructor(readonly caller: Caller) {
    super();
  }
}

/** Only the watcher has the checkout, so the command records the person's word and waits for the watcher to act on it. */
@CommandHandler(AcceptDefinitions)
export class AcceptDefinitionsHandler implements ICommandHandler<AcceptDefinitions> {
  constructor(
    private readonly decisions: Decisions,
    private readonly store: EventStore,
    private readonly bus: Bus,
  ) {}

  async execute({ caller }: AcceptDefinitions): Promise<Accepted> {
    let version: number | undefined;
    const { events, receipts } = await this.decisions.make<DefinitionFact>(caller, {
      stream: () => DEFINITIONS_STREAM,
      decide: ({ length }) => {
        version = length;
        return [{ type: 'hook:files-accepted', data: {} }];
      },
    });
    const look = async (): Promise<string[] | undefined> => {
      const since = await this.store.readStreamAfter<DefinitionFact>(
        DEFINITIONS_STREAM,
        events[0]?.streamversion ?? version ?? 0,
      );
      if (!since.some(({ type }) => type === 'hook:files-seen')) return undefined;
      return since.flatMap(({ type, data }) => (type === 'hook:file-taken' ? data.path : [])).sort();
    };
    let files: string[] | undefined;
    for (let polls = 0; !files && polls < MOST_POLLS; polls++)
      files = await longPoll(this.bus, 'committed', look);
    return { files: files ?? [], pending: !files, events: receipts };
  }
}
