import type { Bus } from '#bus';
import { isHandlerQueue, messageOf } from '#contracts';
import type { Offer } from '#contracts';
import { Counter } from './counter.js';
import type { Due } from './jobs/job.js';

interface Open {
  offer: Offer;
  queue: string;
  state: 'unsent' | 'sent' | 'failed';
  /** Holds it back until a retry is due. */
  timer?: NodeJS.Timeout;
}

const SENDS_AT_ONCE = 500;

/** Keeps a message on its queue for every attempt that is ready to be claimed, whatever the bus loses. */
export class Offers {
  private readonly open = new Map<string, Open>();
  private readonly unsent = new Set<Open>();
  readonly counter = new Counter();
  private senders = 0;
  private sweeping = false;
  /** Until the first sweep, the last dispatcher's messages are taken to be there still. */
  private inherited = true;

  constructor(
    private readonly bus: Bus,
    private readonly warn: (message: string) => void,
  ) {}

  /** Says which attempt of a job, if any, is now to be had. */
  set(job: string, due: Due | undefined): void {
    const old = this.open.get(job);
    if (
      old &&
      old.queue === due?.queue &&
      old.offer.action === due.offer.action &&
      old.offer.attempt === due.offer.attempt
    )
      return;
    if (old) this.withdraw(old);
    if (!due) return;

    const entry: Open = { offer: due.offer, queue: due.queue, state: 'unsent' };
    this.open.set(job, entry);
    const delay = (due.notBefore ?? 0) - Date.now();
    if (delay > 0) entry.timer = setTimeout(this.send.bind(this, entry), delay);
    else if (this.inherited && !isHandlerQueue(due.queue)) entry.state = 'sent';
    else this.send(entry);
  }

  /**
   * A message is acknowledged only after its claim is answered, so a queue that is shorter than its open offers
   * has lost some. There is no telling which, and a second copy is harmless, so all are sent again.
   */
  async sweep(): Promise<void> {
    this.inherited = false;
    if (this.sweeping || !this.bus.connected) return;
    this.sweeping = true;
    const sent = new Map<string, Open[]>();
    for (const entry of this.open.values()) {
      if (entry.state === 'failed') this.send(entry);
      if (entry.state === 'sent' && !sent.get(entry.queue)?.push(entry)) sent.set(entry.queue, [entry]);
    }
    try {
      for (const [queue, entries] of sent) {
        const depth = await this.bus.depth(queue);
        const unclaimed = entries.filter((entry) => this.open.get(entry.offer.job) === entry);
        if (depth < unclaimed.length) for (const entry of unclaimed) this.send(entry);
      }
    } catch (error) {
      this.warn(`cannot read the queues: ${messageOf(error)}`);
    }
    this.sweeping = false;
  }

  close(): void {
    for (const entry of this.open.values()) this.withdraw(entry);
  }

  private withdraw(entry: Open): void {
    clearTimeout(entry.timer);
    this.open.delete(entry.offer.job);
    this.unsent.delete(entry);
    this.counter.remove(entry.queue, entry.offer);
  }

  private send(entry: Open): void {
    if (isHandlerQueue(entry.queue)) {
      this.counter.add(entry.queue, entry.offer);
      this.bus.signal('offered');
      return;
    }
    entry.state = 'unsent';
    this.unsent.add(entry);
    if (this.senders < SENDS_AT_ONCE) void this.sendUnsent();
  }

  private async sendUnsent(): Promise<void> {
    this.senders++;
    for (const entry of this.unsent) {
      this.unsent.delete(entry);
      try {
        await this.bus.enqueue(entry.queue, entry.offer);
        entry.state = 'sent';
      } catch (error) {
        entry.state = 'failed';
        this.warn(`cannot queue actions, which will wait: ${messageOf(error)}`);
      }
    }
    this.senders--;
  }
}
