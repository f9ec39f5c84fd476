import { EventEmitter } from 'node:events';
import { connect, Events, headers } from 'nats';
import type { JetStreamClient, Msg, NatsConnection } from 'nats';
import { hasCode, HooklineError, KIB, messageOf, MIB } from '#contracts';
import type { HooklineEvent } from '#contracts';
import { Bus, NoAnswer } from '../bus.js';
import type { Responder, Signal, Signals, Stop } from '../bus.js';
import { Topology } from './topology.js';

const PREVIOUS = 'Hookline-Previous';
const NO_STREAM = '503';

export class JetStreamBus extends Bus {
  readonly kind = 'nats';
  connected = true;
  private readonly jetstream: JetStreamClient;
  private readonly signals = new EventEmitter().setMaxListeners(0);
  private readonly subscribed = new Set<Signal>();

  private constructor(
    private readonly connection: NatsConnection,
    private readonly topology: Topology,
    private readonly warn: (message: string) => void,
  ) {
    super();
    this.jetstream = connection.jetstream();
    void this.followConnection();
  }

  /** `urls` is one URL or several with commas; the first may carry `user:password@` or `token@`. */
  static async connect(
    urls: string,
    namespace: string,
    warn: (message: string) => void,
  ): Promise<JetStreamBus> {
    let connection: NatsConnection | undefined;
    try {
      const servers = urls.split(',').map((url) => new URL(url.trim()));
      const [user, pass] = [servers[0]?.username, servers[0]?.password].map((part) =>
        decodeURIComponent(part ?? ''),
      );
      connection = await connect({
        name: 'hookline',
        servers: servers.map(({ host }) => host),
        ...(pass ? { user, pass } : user ? { token: user } : {}),
        ...(servers[0]?.protocol === 'tls:' ? { tls: {} } : {}),
        maxReconnectAttempts: -1,
        reconnectTimeWait: 500,
        ignoreAuthErrorAbort: true,
        pingInterval: 2000,
        noAsyncTraces: true,
      });
      const topology = new Topology(await connection.jetstreamManager(), namespace);
      await Promise.all([topology.ensureStream(), topology.removeActionStream()]);
      return new JetStreamBus(connection, topology, warn);
    } catch (error) {
      await connection?.close();
      const cause = hasCode(error, NO_STREAM)
        ? 'JetStream is off; start nats-server with -js'
        : messageOf(error);
      throw new HooklineError('unavailable', `cannot use NATS at HOOKLINE_NATS_URL: ${cause}`);
    }
  }

  get maxMessageBytes(): number {
    return this.connection.info?.max_payload ?? MIB;
  }

  async publish(event: HooklineEvent, previous: number): Promise<void> {
    const payload = Buffer.from(JSON.stringify(event));
    if (payload.length + KIB > this.maxMessageBytes) {
      this.warn(`event ${event.position} is over NATS's max_payload; it is in the store, but not on the bus`);
      return;
    }
    const header = headers();
    header.set('Content-Type', 'application/cloudevents+json');
    header.set(PREVIOUS, String(previous));
    const options = { headers: header, msgID: `${event.position}-${event.time}` };
    if (!this.connected) throw new Error('NATS is not connected');
    try {
      await untraced(() =>
        this.jetstream.publish(this.topology.subject('events', event.type), payload, options),
      );
    } catch (error) {
      if (hasCode(error, NO_STREAM, 'TIMEOUT')) await this.topology.ensureStream();
      throw error;
    }
  }

  signal<Name extends Signal>(name: Name, value: Signals[Name]): void {
    try {
      this.connection.publish(this.topology.subject('signals', name), JSON.stringify(value));
    } catch (error) {
      if (!this.connection.isClosed()) this.warn(`could not send the signal ${name}: ${messageOf(error)}`);
    }
  }

  /** The process subscribes once to each signal, so that a message is received and parsed once. */
  onSignal<Name extends Signal>(name: Name, handler: (value: Signals[Name]) => void): Stop {
    if (!this.subscribed.has(name))
      this.listen(this.topology.subject('signals', name), (message) =>
        this.signals.emit(name, message.json()),
      );
    this.subscribed.add(name);
    this.signals.on(name, handler);
    return () => this.signals.off(name, handler);
  }

  async request(name: string, request: unknown, timeout: number): Promise<unknown> {
    try {
      const subject = this.topology.subject('requests', name);
      return (
        await untraced(() => this.connection.request(subject, JSON.stringify(request), { timeout }))
      ).json();
    } catch (error) {
      throw new NoAnswer(`no answer to ${name}: ${messageOf(error)}`);
    }
  }

  respond(name: string, responder: Responder): Stop {
    return this.serve(this.topology.subject('requests', name), (message) => responder(message.json()));
  }

  ingest(take: (body: Uint8Array) => Promise<object>): Stop {
    return this.serve(this.topology.ingestSubject, ({ data }) => take(data), 'orchestrators');
  }

  close(): Promise<void> {
    return this.connection.close();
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
      if (type === Events.Disconnect) {
        this.connected = false;
        this.warn('lost the connection to NATS; reconnecting');
      } else if (type === Events.Reconnect) {
        this.connected = true;
        this.warn('connected to NATS again');
        // The server may have come back empty. If this fails, the next publish tries again.
        this.topology.ensureStream().catch(() => undefined);
      }
    }
  }
}

/**
 * Runs `call` without stack traces. The NATS client creates a timeout error for every request, and its trace costs
 * more than the request.
 */
function untraced<Result>(call: () => Result): Result {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return call();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}
