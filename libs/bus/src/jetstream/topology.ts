import { nanos } from 'nats';
import type { JetStreamManager } from 'nats';
import { hasCode } from '#contracts';

const WEEK_MS = 7 * 24 * 3_600_000;

/** A namespace's subjects and its stream of events. Everything here works on NATS 2.9. */
export class Topology {
  readonly ingestSubject: string;
  private creating?: Promise<unknown>;

  constructor(
    private readonly manager: JetStreamManager,
    private readonly namespace: string,
  ) {
    this.ingestSubject = `${namespace}.ingest`;
  }

  subject(area: 'events' | 'signals' | 'requests', name: string): string {
    return `${this.namespace}.${area}.${name.replaceAll(':', '.')}`;
  }

  /** Creates the stream if it is missing. One that exists is left as its operator has tuned it. */
  ensureStream(): Promise<unknown> {
    const [{ streams }, name] = [this.manager, `${this.namespace}_events`];
    return (this.creating ??= streams
      .info(name)
      .catch((error: unknown) => {
        if (!hasCode(error, '404')) throw error;
        return streams.add({ name, subjects: [this.subject('events', '>')], max_age: nanos(WEEK_MS) });
      })
      .finally(() => (this.creating = undefined)));
  }

  /** Older releases kept a copy of the backlog in this stream. Nothing reads it, so a failure to remove it is harmless. */
  async removeActionStream(): Promise<void> {
    await this.manager.streams.delete(`${this.namespace}_actions`).catch(() => undefined);
  }
}
