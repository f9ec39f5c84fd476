import { Injectable } from '@nestjs/common';
import { DEFINITIONS_STREAM } from '#contracts';
import type { DefinitionFact } from '#contracts';
import { Definitions } from '#hooks';
import { EventStore } from '#store';

/** Asks the store each time, so that a command made after an edit is in force cannot miss the guard that it added. */
@Injectable()
export class DefinitionsInForce {
  private readonly definitions = new Definitions();

  constructor(private readonly store: EventStore) {}

  async read(): Promise<Definitions> {
    const { definitions } = this;
    for (const fact of await this.store.readStreamAfter<DefinitionFact>(
      DEFINITIONS_STREAM,
      definitions.version,
    )) {
      if (fact.streamversion === definitions.version + 1) definitions.apply(fact);
    }
    return definitions;
  }
}
