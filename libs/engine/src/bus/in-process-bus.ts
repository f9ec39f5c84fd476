import { EventEmitter } from 'node:events';
import { MIB } from '#contracts';
import { Bus, NoAnswer } from './bus.js';
import type { Responder, Signal, Signals, Stop } from './bus.js';

/** Messages pass through JSON, as they do over NATS, so that no service can come to rely on sharing an object. */
export class InProcessBus extends Bus {
  readonly kind = 'in-process';
  readonly connected = true;
  /** NATS's default, so that both modes cut the same results. */
  readonly maxMessageBytes = MIB;
  private readonly topics = new EventEmitter().setMaxListeners(0);

  outages(): Promise<string[]> {
    return Promise.resolve([]);
  }

  /** No outsider can reach this bus, so it has no stream. */
  keepStream(): Promise<void> {
    return Promise.resolve();
  }

  streamProblem(): Promise<undefined> {
    return Promise.resolve(undefined);
  }

  publish(): Promise<void> {
    return Promise.resolve();
  }

  publishAtOnce(): Promise<boolean> {
    return Promise.resolve(true);
  }

  signal<Name extends Signal>(name: Name, value: Signals[Name]): void {
    this.topics.emit(`signal ${name}`, copy(value));
  }

  onSignal<Name extends Signal>(name: Name, handler: (value: Signals[Name]) => void): Stop {
    return this.listen(`signal ${name}`, handler);
  }

  request(name: string, request: unknown, timeoutMs: number): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const giveUp = (): void => {
        clearTimeout(timer);
        reject(new NoAnswer(`no answer to ${name}`));
      };
      const timer = setTimeout(giveUp, timeoutMs);
      const responders = this.topics.listeners(`request ${name}`) as Responder[];
      const asking = responders.map(async (responder) => {
        const answer = await responder(copy(request));
        if (answer !== undefined) resolve(copy(answer));
      });
      void Promise.allSettled(asking).then(giveUp);
    });
  }

  respond(name: string, responder: Responder): Stop {
    return this.listen(`request ${name}`, responder);
  }

  ingest(): Stop {
    return () => undefined;
  }

  close(): Promise<void> {
    this.topics.removeAllListeners();
    return Promise.resolve();
  }

  private listen(topic: string, listener: (...values: never[]) => unknown): Stop {
    const handler = listener as (...values: unknown[]) => void;
    this.topics.on(topic, handler);
    return () => this.topics.off(topic, handler);
  }
}

function copy<T>(value: T): T {
  return JSON.parse(JSON.stringify(value)) as T;
}
