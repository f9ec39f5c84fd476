import { createInbox, nanos } from 'nats';
import type { Msg, NatsConnection } from 'nats';
import type { QueueHandler } from '../bus.js';
import type { Topology } from './topology.js';

const PULL_MS = 5000;
const RETRY_MS = 1000;
const EXPIRED = 408;

/**
 * Asks JetStream for exactly as many messages as it has free slots. It speaks the pull protocol itself: the
 * client's `consume` fills a buffer, and its `fetch` leaves a status listener behind with every call.
 */
export class Puller {
  /** Slots that are neither busy nor promised to an open pull. */
  private free: number;
  private readonly pulls = new Set<() => void>();
  private state: 'idle' | 'due' | 'mending' | 'stopped' = 'idle';

  constructor(
    private readonly connection: NatsConnection,
    private readonly topology: Topology,
    private readonly queue: string,
    slots: number,
    private readonly handler: QueueHandler,
  ) {
    this.free = slots;
    this.pull();
  }

  /** Drops the open pulls, which a restarted server has forgotten, and makes sure of the consumer. */
  mend(): void {
    if (this.state === 'mending' || this.state === 'stopped') return;
    this.state = 'mending';
    for (const end of this.pulls) end();
    const attempt = (): void => {
      if (this.state !== 'mending') return;
      this.topology.ensureConsumer(this.queue).then(
        () => {
          if (this.state === 'mending') this.state = 'idle';
          this.release(0);
        },
        () => setTimeout(attempt, RETRY_MS).unref(),
      );
    };
    setTimeout(attempt, RETRY_MS / 10).unref();
  }

  stop(): void {
    this.state = 'stopped';
    for (const end of this.pulls) end();
  }

  /** Slots that come free in one turn of the event loop share one pull. */
  private release(slots: number): void {
    this.free += slots;
    if (this.state !== 'idle' || this.free === 0) return;
    this.state = 'due';
    setImmediate(() => {
      if (this.state !== 'due') return;
      this.state = 'idle';
      this.pull();
    });
  }

  private pull(): void {
    const batch = this.free;
    let owed = batch;
    this.free = 0;

    const end = (): void => {
      if (!this.pulls.delete(end)) return;
      clearTimeout(unanswered);
      subscription.unsubscribe();
      this.release(owed);
    };
    const unanswered = setTimeout(() => {
      this.mend();
    }, PULL_MS + RETRY_MS);
    const inbox = createInbox();
    const subscription = this.connection.subscribe(inbox, {
      callback: (error, message) => {
        if (!error && message.subject !== inbox) {
          if (--owed === 0) end();
          void this.handle(message);
        } else if (!error && message.headers?.code === EXPIRED) end();
        else this.mend();
      },
    });
    this.pulls.add(end);
    this.connection.publish(
      `$JS.API.CONSUMER.MSG.NEXT.${this.topology.actionStream}.${this.queue}`,
      JSON.stringify({ batch, expires: nanos(PULL_MS) }),
      { reply: inbox },
    );
  }

  private async handle(message: Msg): Promise<void> {
    const acknowledge = (): void => {
      if (!this.connection.isClosed()) message.respond('+ACK');
    };
    // A failure leaves the message unacknowledged, so it comes again.
    await (async () => this.handler(message.json(), acknowledge))().catch(() => undefined);
    this.release(1);
  }
}
