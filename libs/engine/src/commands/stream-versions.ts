import { setImmediate as nextTurnOfTheLoop } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { EventStore } from '#engine/store';

/** The calls of one turn of the event loop share one statement. */
@Injectable()
export class StreamVersions {
  private batch?: { streams: Set<string>; versions: Promise<Map<string, number>> };

  constructor(private readonly store: EventStore) {}

  /** The statement starts after this call, so it sees every commit before it. A stream with no events is at 0. */
  async of(stream: string): Promise<number> {
    const known = this.store.known?.versionOf(stream);
    if (known !== undefined) return known;
    if (!this.batch) {
      const streams = new Set<string>();
      this.batch = { streams, versions: nextTurnOfTheLoop().then(() => this.read(streams)) };
    }
    this.batch.streams.add(stream);
    return (await this.batch.versions).get(stream) ?? 0;
  }

  private async read(streams: Set<string>): Promise<Map<string, number>> {
    this.batch = undefined;
    const { database } = this.store;
    const rows = await database.rows<{ name: string; version: number | null }>(
      `select name, (select version from ${database.schema}.events where stream = name order by version desc limit 1)
       from unnest($1::text[]) as name`,
      [[...streams]],
    );
    for (const { name, version } of rows) this.store.known?.note(name, version ?? 0);
    return new Map(rows.map(({ name, version }) => [name, version ?? 0]));
  }
}
