import { Injectable } from '@nestjs/common';
import { Definitions } from '#hooks';
import { EventStore } from '#store';

/** Asks the store each time, so that a command made after an edit is in force cannot miss the guard that it added. */
@Injectable()
export class DefinitionsInForce {
  private readonly definitions = new Definitions();

  constructor(private readonly store: EventStore) {}

  async read(): Promise<Definitions> {
    await this.definitions.catchUp(this.store);
    return this.definitions;
  }
}
