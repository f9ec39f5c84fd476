import { Injectable } from '@nestjs/common';
import { DEFINITIONS_STREAM } from '#contracts';
import type { DefinitionFact } from '#contracts';
import { Definitions } from '#hooks';
import { EventStore } from '#store';

/** Asks the store each time, so that a command made after an edit is in force cannot miss the guard that it added. */
@Injectable()
export class DefinitionsInForce {
  private readonly definitions = new Definitions();
  private version = 0;

  constructor(private readonly store: EventStore) {}

  async read(): Promise<Definitions> {
    for (const fact of await this.store.readStreamAfter<DefinitionFact>(DEFINITIONS_STREAM, this.version)) {
      if (fact.streamversion !== this.version + 1) continue;
      this.definitions.apply(fact);
      this.version++;
    }
    return this.definitions;
  }
}
