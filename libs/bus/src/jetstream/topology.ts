import { AckPolicy, nanos, RetentionPolicy } from 'nats';
import type { JetStreamManager } from 'nats';
import { hasCode } from '#contracts';

const WEEK_MS = 7 * 24 * 3_600_000;

/** Covers only the time to claim: a message is acknowledged before its action runs. */
const ACK_WAIT_MS = 5000;

/** A namespace's subjects, streams and consumers. Everything here works on NATS 2.9. */
export class Topology {
  readonly eventStream: string;
  readonly actionStream: string;
  readonly ingestSubject: string;
  private creating?: Promise<void>;

  constructor(
    private readonly manager: JetStreamManager,
    private readonly namespace: string,
  ) {
    this.eventStream = `${namespace}_events`;
    this.actionStream = `${namespace}_actions`;
    this.ingestSubject = `${namespace}.ingest`;
  }

  subject(area: 'events' | 'actions' | 'signals' | 'requests', name: string): string {
    return `${this.namespace}.${area}.${name.replaceAll(':', '.')}`;
  }

  /** Creates what is missing. A stream that exists is left as its operator has tuned it. */
  ensureStreams(): Promise<void> {
    const { streams } = this.manager;
    const create = async (): Promise<void> => {
      await streams.info(this.eventStream).catch(
        orElse(() =>
          streams.add({
            name: this.eventStream,
            subjects: [this.subject('events', '>')],
            max_age: nanos(WEEK_MS),
          }),
        ),
      );
      await streams.info(this.actionStream).catch(
        orElse(() =>
          streams.add({
            name: this.actionStream,
            subjects: [this.subject('actions', '>')],
            retention: RetentionPolicy.Workqueue,
          }),
        ),
      );
    };
    return (this.creating ??= create().finally(() => (this.creating = undefined)));
  }

  async ensureConsumer(queue: string): Promise<void> {
    await this.ensureStreams();
    const { consumers } = this.manager;
    await consumers.info(this.actionStream, queue).catch(
      orElse(() =>
        consumers.add(this.actionStream, {
          durable_name: queue,
          filter_subject: this.subject('actions', queue),
          ack_policy: AckPolicy.Explicit,
          ack_wait: nanos(ACK_WAIT_MS),
          max_ack_pending: -1,
          max_waiting: 100_000,
        }),
      ),
    );
  }

  async depth(queue: string): Promise<number> {
    await this.ensureStreams();
    // Asked for one literal subject, NATS 2.9.10 counts none once the stream's first block is gone.
    const { state } = await this.manager.streams.info(this.actionStream, {
      subjects_filter: this.subject('actions', '>'),
    });
    const stored = state.subjects?.[this.subject('actions', queue)] ?? 0;
    return stored > 0 && (await this.isStarved(queue)) ? 0 : stored;
  }

  /** Workers are asking, and nothing is left to give them. A message that is stored all the same will never be delivered. */
  private async isStarved(queue: string): Promise<boolean> {
    const consumer = await this.manager.consumers
      .info(this.actionStream, queue)
      .catch(orElse(() => undefined));
    return (
      consumer !== undefined &&
      consumer.num_waiting > 0 &&
      consumer.num_pending + consumer.num_ack_pending === 0
    );
  }
}

/** For `.catch`: what to do when the stream or consumer does not exist. */
function orElse<Result>(instead: () => Result): (error: unknown) => Result {
  return (error) => {
    if (hasCode(error, '404')) return instead();
    throw error;
  };
}
