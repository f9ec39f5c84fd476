import { Injectable } from '@nestjs/common';
import { ATTENTION_STREAM } from '#contracts';
import type { Draft } from '#contracts';
import type { Receipt } from '#engine/api';
import { EventStore } from '#engine/store';
import { AttentionLog } from '../attention-log.js';
import type { AttentionFact } from '../attention-log.js';

@Injectable()
export class AttentionStream {
  private readonly log = new AttentionLog();

  constructor(private readonly store: EventStore) {}

  async read(): Promise<AttentionLog> {
    const { log } = this;
    for (const fact of await this.store.readStreamAfter<AttentionFact>(ATTENTION_STREAM, log.version))
      if (fact.streamversion === log.version + 1) log.apply(fact);
    return log;
  }

  /** Appends nothing, and returns `undefined`, if the stream has moved past `version`. */
  append(events: Draft<AttentionFact>[], version: number): Promise<Receipt[] | undefined> {
    return this.store.append({ events, stream: { name: ATTENTION_STREAM, version } });
  }
}
