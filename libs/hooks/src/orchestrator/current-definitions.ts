import { Injectable } from '@nestjs/common';
import { DEFINITIONS_STREAM } from '#contracts';
import { StreamVersions } from '#engine/commands';
import { EventStore } from '#engine/store';
import { Definitions } from '../definitions.js';

/** Each read checks the store, so that a command never misses a guard that was just added. */
@Injectable()
export class CurrentDefinitions {
  private readonly definitions = new Definitions();

  constructor(
    private readonly store: EventStore,
    private readonly versions: StreamVersions,
  ) {}

  async read(): Promise<Definitions> {
    const version = await this.versions.of(DEFINITIONS_STREAM);
    if (version > this.definitions.version) await this.definitions.catchUp(this.store);
    return this.definitions;
  }
}
