import { EventEmitter } from 'node:events';
import { Events, headers } from 'nats';
import type { JetStreamClient, Msg, MsgHdrs, NatsConnection } from 'nats';
import { firstType, KIB, messageOf, MIB } from '#contracts';
import type { HooklineEvent } from '#contracts';
import { Bus, NoAnswer } from '../bus.js';
import type { NatsOptions, Publication, Responder, Signal, Signals, Stop } from '../bus.js';
import { connectToNats } from './connection.js';
import { EventStream } from './event-stream.js';
import { StreamKeeper } from './stream-keeper.js';

const PREVIOUS_HEADER = 'Hookline-Previous';
/** JetStream does not answer for a stream whose node is down, and `status` and readiness probes wait for this. */
const API_TIMEOUT_MS = 2000;

/** Only `publish` uses JetStream. Signals and requests are plain NATS, so hooks run while any one node is up. */
export class JetStreamBus extends Bus {
  readonly kind = 'nats';
  connected = true;
  private readonly jetstream: JetStreamClient;
  /** The stream's sequence number for the last event that this process has stored. */
  private lastSequence?: number;
  private readonly signals = new EventEmitter().setMaxListeners(0);
  private readonly subscribed = new Set<Signal>();
  private readonly unanswered = new Set<(error: Error) => void>();

  private constructor(
    private readonly connection: NatsConnection,
    private readonly namespace: string,
    private readonly keeper: StreamKeeper,
    private readonly warn: (message: string) => void,
  ) {
    super();
    this.jetstream = connection.jetstream();
    void this.followConnection();
  }

  static async connect(
    urls: string,
    namespace: string,
    warn: (message: string) => void,
    options: NatsOptions,
  ): Promise<JetStreamBus> {
    const connection = await connectToNats(urls, options);
    const manager = await connection.jetstreamManager({ checkAPI: false, timeout: API_TIMEOUT_MS });
    const keeper = new StreamKeeper(new EventStream(manager, namespace, options), warn);
    return new JetStreamBus(connection, namespace, keeper, warn);
  }

  get maxMessageBytes(): number {
    return this.connection.info?.max_payload ?? MIB;
  }

  async outages(): Promise<string[]> {
    if (!this.connected) return ['NATS'];
    return this.keeper.isActive && (await this.keeper.problem())?.isOutage ? ['JetStream'] : [];
  }

  keepStream(): Promise<void> {
    return this.keeper.start();
  }

  async streamProblem(): Promise<string | undefined> {
    return (await this.keeper.problem())?.text;
  }

  async publish(event: HooklineEvent, previous: number): Promise<void> {
    const { subject, payload, header } = this.encode(event, previous);
    if (!this.fits(payload)) {
      this.warn(`event ${event.position} is over NATS's max_payload; it is in the store, but not on the bus`);
      return;
    }
    if (!this.connected) throw new Error('NATS is not connected');
    const stored = withoutStackTraces(() => this.jetstream.publish(subject, payload, { headers: header }));
    await this.keeper.stored(stored);
    const { seq, duplicate } = await stored;
    this.lastSequence = duplicate ? undefined : seq;
  }

  /** The stream has taken them all if the last one's sequence number is that many further on. */
  async publishAtOnce(events: Publication[]): Promise<boolean> {
    const [before, last] = [this.lastSequence, events.at(-1)];
    if (before === undefined || !last || !this.connected) return false;
    const others = events.slice(0, -1).map((each) => this.encode(...each));
    if (!others.every(({ payload }) => this.fits(payload))) return false;
    this.lastSequence = undefined;
    try {
      for (const { subject, payload, header } of others)
        this.connection.publish(subject, payload, { headers: header });
      await this.publish(...last);
    } catch {
      return false;
    }
    return (this.lastSequence as number | undefined) === before + events.length;
  }

  signal<Name extends Signal>(name: Name, value: Signals[Name]): void {
    try {
      this.connection.publish(this.subject('signals', name), JSON.stringify(value));
    } catch (error) {
      if (!this.connection.isClosed()) this.warn(`could not send the signal ${name}: ${messageOf(error)}`);
    }
  }

  /** The process subscribes once to each signal, so that a message is received and parsed once. */
  onSignal<Name extends Signal>(name: Name, handler: (value: Signals[Name]) => void): Stop {
    if (!this.subscribed.has(name))
      this.listen(this.subject('signals', name), (message) => this.signals.emit(name, message.json()));
    this.subscribed.add(name);
    this.signals.on(name, handler);
    return () => this.signals.off(name, handler);
  }

  async request(name: string, request: unknown, timeout: number): Promise<unknown> {
    try {
      const subject = this.subject('requests', name);
      const answer = await new Promise<Msg>((resolve, reject) => {
        this.unanswered.add(reject);
        void withoutStackTraces(() => this.connection.request(subject, JSON.stringify(request), { timeout }))
          .then(resolve, reject)
          .finally(() => this.unanswered.delete(reject));
      });
      return answer.json();
    } catch (error) {
      throw new NoAnswer(`no answer to ${name}: ${messageOf(error)}`);
    }
  }

  respond(name: string, responder: Responder): Stop {
    return this.serve(this.subject('requests', name), (message) => responder(message.json()));
  }

  ingest(take: (body: Uint8Array) => Promise<object>): Stop {
    return this.serve(`${this.namespace}.ingest`, ({ data }) => take(data), 'orchestrators');
  }

  close(): Promise<void> {
    this.keeper.stop();
    return this.connection.close();
  }

  private encode(
    event: HooklineEvent,
    previous: number,
  ): { subject: string; payload: Buffer; header: MsgHdrs } {
    const header = headers();
    header.set('Content-Type', 'application/cloudevents+json');
    header.set(PREVIOUS_HEADER, String(previous));
    header.set('Nats-Msg-Id', `${event.position}-${event.time}`);
    return {
      subject: this.subject('events', firstType(event.type)),
      payload: Buffer.from(JSON.stringify(event)),
      header,
    };
  }

  private fits(payload: Buffer): boolean {
    return payload.length + KIB <= this.maxMessageBytes;
  }

  private subject(area: 'events' | 'signals' | 'requests', name: string): string {
    return `${this.namespace}.${area}.${name.replaceAll(':', '.')}`;
  }

  private serve(subject: string, answer: (message: Msg) => Promise<unknown>, group?: string): Stop {
    const respond = (message: Msg): void => {
      answer(message)
        .then((result) => result !== undefined && message.respond(JSON.stringify(result)))
        .catch((error: unknown) => {
          this.warn(`could not answer on ${subject}: ${messageOf(error)}`);
        });
    };
    return this.listen(subject, respond, group);
  }

  private listen(subject: string, handler: (message: Msg) => void, queue?: string): Stop {
    const subscription = this.connection.subscribe(subject, {
      queue,
      callback: (error, message) => {
        try {
          if (error) throw error;
          handler(message);
        } catch (failure) {
          this.warn(`dropped a message on ${subject}: ${messageOf(failure)}`);
        }
      },
    });
    return () => {
      subscription.unsubscribe();
    };
  }

  private async followConnection(): Promise<void> {
    for await (const { type } of this.connection.status()) {
      // What was on the old connection, or was written while there was none, is lost. A worker that waited for the
      // timeout would be silent for that long.
      if (type === Events.Disconnect || type === Events.Reconnect)
        for (const fail of this.unanswered) fail(new Error('the connection was lost'));
      if (type === Events.Disconnect) {
        this.connected = false;
        this.warn('lost the connection to NATS; reconnecting');
      } else if (type === Events.Reconnect) {
        this.connected = true;
        this.warn('connected to NATS again');
        this.keeper.reconnected();
      }
    }
  }
}

/** The NATS client creates a timeout error for every request, and its stack trace costs more than the request. */
function withoutStackTraces<Result>(call: () => Result): Result {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return call();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}
