import { Command, CommandHandler } from '@nestjs/cqrs';
import type { ICommandHandler } from '@nestjs/cqrs';
import { DEFINITIONS_STREAM } from '#contracts';
import type { DefinitionFact } from '#contracts';
import { Definitions } from '#hooks';
import type { Committed } from '../../../engine/src/api/views.js';
import { Decisions } from '../../../engine/src/commands/decisions.js';
import type { Caller } from '../../../engine/src/http/caller.js';

export class SetPaused extends Command<Committed<{ paused: boolean }>> {
  constructor(
    readonly caller: Caller,
    readonly paused: boolean,
  ) {
    super();
  }
}

/** A pause is stored with the definitions, which every service that must obey it already follows. */
@CommandHandler(SetPaused)
export class SetPausedHandler implements ICommandHandler<SetPaused> {
  constructor(private readonly decisions: Decisions) {}

  async execute({ caller, paused }: SetPaused): Promise<Committed<{ paused: boolean }>> {
    const { receipts } = await this.decisions.make<DefinitionFact>(caller, {
      stream: () => DEFINITIONS_STREAM,
      decide: (history) =>
        new Definitions(history).isPaused === paused
          ? []
          : [{ type: paused ? 'hook:work-paused' : 'hook:work-resumed', data: {} }],
    });
    return { paused, events: receipts };
  }
}
