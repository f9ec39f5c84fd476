import { EventEmitter } from 'node:events';
import type { HooklineEvent } from '#contracts';
import { Bus, NoAnswer } from './bus.js';
import type { QueueHandler, Responder, Stop } from './bus.js';

interface Consumer {
  free: number;
  handler: QueueHandler;
}

/** Sets keep their order, and unlike arrays give up their first item cheaply. */
interface Queue {
  messages: Set<{ text: string }>;
  consumers: Set<Consumer>;
  unacknowledged: number;
}

const REDELIVER_MS = 1000;

/** Messages pass through JSON, as they do over NATS, so that no service can come to rely on sharing an object. */
export class InProcessBus extends Bus {
  readonly kind = 'in-process';
  readonly connected = true;
  private readonly topics = new EventEmitter().setMaxListeners(0);
  private readonly queues = new Map<string, Queue>();

  publish(event: HooklineEvent, previous: number): Promise<void> {
    this.topics.emit('event', copy(event), previous);
    return Promise.resolve();
  }

  subscribe(handler: (event: HooklineEvent, previous: number) => void): Stop {
    return this.listen('event', handler);
  }

  signal(name: string): void {
    this.topics.emit(`signal ${name}`);
  }

  onSignal(name: string, handler: () => void): Stop {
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

  /** No outsider can reach this bus. */
  ingest(): Stop {
    return () => undefined;
  }

  enqueue(name: string, message: unknown): Promise<void> {
    const queue = this.queue(name);
    queue.messages.add({ text: JSON.stringify(message) });
    queue.unacknowledged++;
    this.deliver(queue);
    return Promise.resolve();
  }

  consume(name: string, slots: number, handler: QueueHandler): Promise<Stop> {
    const queue = this.queue(name);
    const consumer = { free: slots, handler };
    queue.consumers.add(consumer);
    this.deliver(queue);
    return Promise.resolve(() => queue.consumers.delete(consumer));
  }

  depth(name: string): Promise<number> {
    return Promise.resolve(this.queue(name).unacknowledged);
  }

  close(): Promise<void> {
    this.topics.removeAllListeners();
    for (const { consumers } of this.queues.values()) consumers.clear();
    return Promise.resolve();
  }

  private listen(topic: string, listener: (...values: never[]) => unknown): Stop {
    const handler = listener as (...values: unknown[]) => void;
    this.topics.on(topic, handler);
    return () => this.topics.off(topic, handler);
  }

  private queue(name: string): Queue {
    const queue = this.queues.get(name) ?? { messages: new Set(), consumers: new Set(), unacknowledged: 0 };
    this.queues.set(name, queue);
    return queue;
  }

  private deliver(queue: Queue): void {
    for (const message of queue.messages) {
      const [consumer] = [...queue.consumers].sort((a, b) => b.free - a.free);
      if (!consumer?.free) return;
      queue.messages.delete(message);
      void this.handle(queue, consumer, message);
    }
  }

  private async handle(queue: Queue, consumer: Consumer, message: { text: string }): Promise<void> {
    const delivery = { acknowledged: false };
    consumer.free--;
    await Promise.allSettled([
      consumer.handler(JSON.parse(message.text), () => {
        if (!delivery.acknowledged) queue.unacknowledged--;
        delivery.acknowledged = true;
      }),
    ]);
    consumer.free++;
    this.deliver(queue);
    if (delivery.acknowledged) return;
    setTimeout(() => {
      queue.messages.add(message);
      this.deliver(queue);
    }, REDELIVER_MS).unref();
  }
}

function copy<T>(value: T): T {
  return JSON.parse(JSON.stringify(value)) as T;
}
