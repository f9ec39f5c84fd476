import { DEFINITIONS_STREAM } from '#contracts';
import type { DefinitionFact, HooklineEvent } from '#contracts';
import { Reacts } from '#engine/reactor';
import type { Reactor, ReactorTerm } from '#engine/reactor';
import { EventStore } from '#engine/store';
import { Definitions } from '../definitions.js';

/** Reacts last, so that other reactors see the definitions as they stood just before their event. */
@Reacts({ name: 'following the definitions', order: 'last' })
export class DefinitionsAtEvent implements Reactor {
  value = new Definitions();

  constructor(private readonly store: EventStore) {}

  async start({ position }: ReactorTerm): Promise<void> {
    this.value = Definitions.at(position, await this.store.readStreams<DefinitionFact>(DEFINITIONS_STREAM));
  }

  react(event: HooklineEvent<DefinitionFact>): void {
    if (event.stream === DEFINITIONS_STREAM) this.value.apply(event);
  }
}
